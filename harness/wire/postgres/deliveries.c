/* What PostgreSQL delivers unasked: notifications, and the changes of a replication stream, which a
 * standby status acknowledges. */
#include "wire/postgres/session.h"

struct replication {
    bool pgoutput;         /* Other plugins' formats are passed on unread, a step a message. */
    GHashTable *relations; /* By OID: a GStrv of the table's name, then its columns. */
    GQueue unacknowledged; /* struct change, oldest first. */
    uint64_t commit;       /* Where the transaction under way commits; 0 if that is not known. */
    bool streaming;        /* It is sent before its commit, and each message begins with its id. */
};

struct change {
    uint64_t position;
    uint64_t passed_at; /* After a status with this position, the server never sends it again. */
    char *table;
};

static void passed_on(struct session *session)
{
    struct decoder *decoder = &session->decoder;
    bool delivers = decoder->step->kind == STEP_DELIVER;
    evbuffer_add_buffer(delivers ? decoder->to_service : decoder->to_peer, session->parked);
    session_stop_at(session, DECODE_AFTER, NULL);
}

static struct step *begin(struct session *session, enum step_kind kind, const char *label,
                          const struct message *message)
{
    message_copy(session->parked, message);
    session_stop_at(session, DECODE_BEFORE, passed_on);
    return decoder_begin_step(&session->decoder, kind, label, "");
}

static void name_row(json_t *row, const char *topic, const uint64_t *position)
{
    json_object_set_new(row, "topic", json_text(topic, strlen(topic)));
    if (position)
        json_object_set_new(
            row, "id", json_sprintf("%X/%X", (unsigned)(*position >> 32), (unsigned)*position));
}

void deliveries_notify(struct session *session)
{
    struct message message;
    message_peek(session->notifications, true, &message);
    struct cursor body = message.body;
    const char *channel = "", *payload = "";
    if (cursor_take(&body, 4, NULL) && cursor_string(&body, &channel))
        cursor_string(&body, &payload);
    struct cursor text = {payload, strlen(payload)};
    name_row(step_add_row(begin(session, STEP_DELIVER, channel, &message), text, text), channel,
             NULL);
    evbuffer_drain(session->notifications, message.whole.size);
}

static void change_free(void *change)
{
    g_free(((struct change *)change)->table);
    g_free(change);
}

struct replication *replication_new(const char *command)
{
    struct replication *replication = g_new0(struct replication, 1);
    replication->pgoutput = strstr(command, "publication_names") != NULL;
    replication->relations =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_strfreev);
    return replication;
}

void replication_free(struct replication *replication)
{
    g_hash_table_unref(replication->relations);
    g_queue_clear_full(&replication->unacknowledged, change_free);
    g_free(replication);
}

static void learn_relation(struct replication *replication, uint64_t oid, struct cursor body)
{
    const char *schema, *name;
    if (!cursor_string(&body, &schema) || !cursor_string(&body, &name))
        return;
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_strv_builder_add(names, name);
    cursor_take(&body, 3, NULL); /* Replica identity and the number of columns. */
    while (cursor_take(&body, 1, NULL) && cursor_string(&body, &name) &&
           cursor_take(&body, 8, NULL))
        g_strv_builder_add(names, name);
    g_hash_table_insert(replication->relations, g_memdup2(&oid, sizeof oid),
                        g_strv_builder_end(names));
}

/* An update may carry the old row first; the last tuple's values win. */
static json_t *read_tuples(char **columns, struct cursor body)
{
    json_t *fields = json_object();
    while (cursor_take(&body, 3, NULL)) { /* Which tuple it is, and the number of columns. */
        uint64_t kind, size;
        for (char **column = columns; *column && cursor_number(&body, 1, &kind); column++) {
            struct cursor value;
            bool present = (kind == 't' || kind == 'b') && cursor_number(&body, 4, &size) &&
                           cursor_take(&body, size, &value);
            json_object_set_new(fields, *column,
                                present ? json_text(value.at, value.size) : json_null());
        }
    }
    return fields;
}

static void remember(struct replication *replication, json_t *row, const char *table,
                     uint64_t position)
{
    name_row(row, table, &position);
    /* The server resumes by whole transactions, whose rows may lie before another's commit. */
    struct change change = {position, replication->commit ? replication->commit + 1 : position,
                            g_strdup(table)};
    g_queue_push_tail(&replication->unacknowledged, g_memdup2(&change, sizeof change));
}

/* Begin and Begin Prepare; Commit and Prepare; Stream Start and Stream Stop. */
static void follow_transaction(struct replication *replication, uint64_t kind, struct cursor body)
{
    if (kind == 'B' || kind == 'b')
        cursor_number(&body, 8, &replication->commit);
    else if (kind == 'C' || kind == 'P')
        replication->commit = 0;
    else if (kind == 'S' || kind == 'E')
        replication->streaming = kind == 'S';
}

bool replication_deliver(struct session *session, const struct message *message)
{
    struct replication *replication = session->replication;
    struct cursor body = message->body;
    uint64_t envelope, position, kind = 0, oid = 0;
    if (!cursor_number(&body, 1, &envelope) || envelope != 'w' ||
        !cursor_number(&body, 8, &position) || !cursor_take(&body, 16, NULL))
        return false;
    struct cursor raw = body;
    cursor_number(&body, 1, &kind);
    if (!replication->pgoutput || kind == 'M') {
        struct step *step = begin(session, STEP_DELIVER, "wal", message);
        remember(replication, step_add_row(step, raw, raw), "wal", position);
        return true;
    }
    follow_transaction(replication, kind, body);
    cursor_take(&body, replication->streaming ? 4 : 0, NULL);
    cursor_number(&body, 4, &oid);
    if (kind == 'R')
        learn_relation(replication, oid, body);
    char **names = g_hash_table_lookup(replication->relations, &oid);
    if (!names || (kind != 'I' && kind != 'U' && kind != 'D'))
        return false;
    struct step *step = begin(session, STEP_DELIVER, names[0], message);
    remember(replication, step_add_fields(step, read_tuples(names + 1, body), raw), names[0],
             position);
    return true;
}

bool replication_acknowledge(struct session *session, const struct message *message)
{
    GQueue *changes = &session->replication->unacknowledged;
    struct cursor body = message->body;
    uint64_t kind, flushed;
    if (!cursor_number(&body, 1, &kind) || kind != 'r' || !cursor_take(&body, 8, NULL) ||
        !cursor_number(&body, 8, &flushed))
        return false;
    struct step *step = NULL;
    for (struct change *change;
         (change = g_queue_peek_head(changes)) && change->passed_at <= flushed;
         change_free(g_queue_pop_head(changes))) {
        if (!step)
            step = begin(session, STEP_ACK, change->table, message);
        name_row(step_add_row(step, (struct cursor){0}, message->body), change->table,
                 &change->position);
    }
    return step != NULL;
}
