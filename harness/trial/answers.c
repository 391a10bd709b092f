/* Fills a workload entry's references, and decides what a missing value means. */
#include "trial/answers.h"

#include <string.h>

struct kept {
    int status;
    char body[];
};

struct filling {
    struct trial *trial;
    const struct kept *source; /* The last one that was asked for. */
    GError *error;
};

void answers_keep(struct trial *trial, const char *name, const struct http_message *answer)
{
    if (!scenario_quotes(trial->scenario, name))
        return;
    g_hash_table_remove(trial->answers, name);
    if (!answer)
        return;
    struct cursor body = http_message_body(answer);
    struct kept *kept = g_malloc0(sizeof *kept + body.size + 1);
    kept->status = answer->status;
    if (body.size > 0)
        memcpy(kept->body, body.at, body.size);
    g_hash_table_insert(trial->answers, g_strdup(name), kept);
}

static char *find_address(const char *name, const char *part, void *filling)
{
    return replica_address(name, part, ((struct filling *)filling)->trial->rig->client);
}

static const char *find_answer(const char *name, void *context)
{
    struct filling *filling = context;
    filling->source = g_hash_table_lookup(filling->trial->answers, name);
    return filling->source ? filling->source->body : NULL;
}

/* After an error it gives empty text, so that the caller need only look once. */
static char *fill(struct filling *filling, const char *text, enum landing landing)
{
    struct sources sources = {find_address, find_answer, filling};
    char *filled = filling->error ? NULL
                                  : scenario_fill(filling->trial->scenario, text, landing, &sources,
                                                  &filling->error);
    return filled ? filled : g_strdup("");
}

static void give_up(struct filling *filling, const struct entry *entry, const char *name)
{
    struct trial *trial = filling->trial;
    g_autoptr(GError) error = filling->error;
    const struct kept *source = filling->source;
    if (source)
        g_prefix_error(&error, "after status %d, ", source->status);
    rig_locate(trial->rig, entry->line, &error);
    if (source && trial->result->faults_struck == 0 && !trial->abandoned) {
        if (!trial->error)
            trial->error = g_steal_pointer(&error);
        return;
    }
    /* A success without its value may be the service's bug, which skipping must not hide. */
    if (source && source->status / 100 == 2 && !trial->abandoned)
        lines_add(trial->result->reasons, "%s", error->message);
    trial_record(trial, EVENT_WORKLOAD, NULL, "abandon", name);
    trial->abandoned = true;
}

struct http_message *answers_fill_request(struct trial *trial, const struct entry *entry)
{
    const struct request_spec *spec = &entry->request;
    struct filling filling = {.trial = trial};
    g_autofree char *body = fill(&filling, spec->body ? spec->body : "", spec->body_landing);
    g_autoptr(HttpMessage) message = http_message_new(body, strlen(body));
    message->method = g_strdup(spec->method);
    message->path = fill(&filling, spec->path, LANDING_URL);
    EACH (struct pair, header, spec->headers) {
        g_autofree char *value = fill(&filling, header->value, LANDING_HEADER);
        http_message_add_header(message, header->name, value);
    }
    if (!filling.error)
        return g_steal_pointer(&message);
    give_up(&filling, entry, spec->name);
    answers_keep(trial, spec->name, NULL);
    return NULL;
}

char *answers_fill_publish(struct trial *trial, const struct entry *entry)
{
    struct filling filling = {.trial = trial};
    g_autofree char *text = fill(&filling, entry->publish.json, LANDING_JSON);
    if (!filling.error)
        return g_steal_pointer(&text);
    give_up(&filling, entry, entry->publish.topic);
    return NULL;
}
