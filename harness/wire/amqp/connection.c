/* One AMQP 0-9-1 connection, a command at a time. A transaction is one step, at its commit.
 *
 * A step is over when the broker has dealt with it. An ack, or a publish without confirms, has no
 * answer that would tell, so the proxy follows it with a question of its own on the same channel.
 */
#include "wire/amqp/channel.h"
#include "wire/amqp/pulse.h"

/* No queue or exchange has this name. */
#define NOWHERE "amq.crashwindow.nowhere"

enum stage {
    STAGE_GREET, /* The protocol's header is next. */
    STAGE_IDLE,
    STAGE_SEND,  /* The step's command is next. */
    STAGE_WAIT,  /* For the broker to deal with it. */
    STAGE_OFFER, /* A delivery has been announced. */
};

enum proof { PROOF_CONFIRM, PROOF_OWN_ANSWER, PROOF_OUR_QUESTION };

struct connection {
    struct decoder decoder;
    enum stage stage;
    GPtrArray *service_partials, *peer_partials;
    GHashTable *channels; /* By number. */
    struct amqp_pulse pulse;

    struct amqp_command *command; /* The step's. */
    enum proof proof;
    bool refused;
    GQueue said;    /* By the broker, to the step. It overtakes deliveries that came meanwhile. */
    GQueue arrived; /* From the broker, and not passed on yet. */
};

static struct amqp_channel *channel_of(struct connection *connection, amqp_channel_t number)
{
    struct amqp_channel *channel =
        g_hash_table_lookup(connection->channels, GUINT_TO_POINTER(number));
    if (!channel)
        g_hash_table_insert(connection->channels, GUINT_TO_POINTER(number),
                            channel = amqp_channel_new(connection->decoder.shared));
    return channel;
}

static void stir(struct decoder *decoder)
{
    ((struct amqp_shared *)decoder->shared)->stirred = true;
}

static bool is_ignored(struct connection *connection, amqp_channel_t number)
{
    return connection->decoder.dropped || channel_of(connection, 0)->closing ||
           channel_of(connection, number)->closing;
}

static bool is_close(const struct amqp_command *command)
{
    return command->method == AMQP_CHANNEL_CLOSE_METHOD ||
           command->method == AMQP_CONNECTION_CLOSE_METHOD;
}

static void pass_to_peer(struct connection *connection, const struct amqp_command *command)
{
    struct amqp_channel *channel = channel_of(connection, command->channel);
    channel->questions +=
        amqp_command_is_question(command) && !is_ignored(connection, command->channel);
    channel->closing |= is_close(command);
    stir(&connection->decoder);
    amqp_command_pass(command, connection->decoder.to_peer);
}

/* It changes nothing. If there is no such exchange, the broker closes the channel. */
static void ask_for_exchange(struct connection *connection, const char *name)
{
    struct amqp_command *command = connection->command;
    amqp_command_rewrite(command, AMQP_EXCHANGE_DECLARE_METHOD,
                         &(amqp_exchange_declare_t){.exchange = amqp_cstring_bytes(name),
                                                    .type = amqp_cstring_bytes("direct"),
                                                    .passive = true});
    amqp_command_pass(command, connection->decoder.to_peer);
    channel_of(connection, command->channel)->questions++;
}

/* Confirms are numbered, so the broker must get a message in the place of one that is refused. */
static void publish_nothing(struct connection *connection)
{
    static const char no_content[14] = {0, AMQP_BASIC_CLASS};
    struct amqp_command *command = connection->command;
    amqp_command_rewrite(command, AMQP_BASIC_PUBLISH_METHOD,
                         &(amqp_basic_publish_t){.exchange = amqp_cstring_bytes(""),
                                                 .routing_key = amqp_cstring_bytes(NOWHERE)});
    amqp_write_frame(command->frames, AMQP_FRAME_HEADER, command->channel,
                     (struct cursor){no_content, sizeof no_content});
    amqp_command_pass(command, connection->decoder.to_peer);
}

static enum decode end_step(struct connection *connection, bool did_nothing)
{
    struct step *step = connection->decoder.step;
    step->did_nothing |= did_nothing;
    size_t index;
    json_t *row;
    json_array_foreach (step->rows, index, row) {
        const char *event = json_string_value(json_object_get(row, "event"));
        if (step->did_nothing || connection->refused || g_str_equal(event, "requeue"))
            continue;
        (g_str_equal(event, "publish") ? amqp_note_published
                                       : amqp_note_settled)(connection->decoder.shared, row);
    }
    connection->stage = STAGE_IDLE;
    return DECODE_AFTER;
}

/* A full queue refuses with a nack, by closing a transaction's channel, or else in silence. */
static enum decode send_step(struct connection *connection)
{
    const struct amqp_command *command = connection->command;
    if (is_ignored(connection, command->channel))
        return end_step(connection, true);
    bool confirmed = command->method == AMQP_BASIC_PUBLISH_METHOD &&
                     channel_of(connection, command->channel)->confirms;
    connection->proof = confirmed                                  ? PROOF_CONFIRM
                        : command->method == AMQP_TX_COMMIT_METHOD ? PROOF_OWN_ANSWER
                                                                   : PROOF_OUR_QUESTION;
    if (!connection->refused)
        pass_to_peer(connection, command);
    else if (connection->proof == PROOF_CONFIRM)
        publish_nothing(connection);
    else if (connection->proof == PROOF_OWN_ANSWER)
        ask_for_exchange(connection, NOWHERE);
    if (connection->proof == PROOF_OUR_QUESTION)
        ask_for_exchange(connection, "amq.direct");
    connection->stage = STAGE_WAIT;
    return DECODE_NEED_MORE;
}

static void turn_into_refusal(struct amqp_command *answer)
{
    if (answer->method == AMQP_BASIC_ACK_METHOD) {
        const amqp_basic_ack_t *ack = answer->fields;
        amqp_command_rewrite(answer, AMQP_BASIC_NACK_METHOD,
                             &(amqp_basic_nack_t){ack->delivery_tag, ack->multiple, false});
    } else if (answer->method == AMQP_CHANNEL_CLOSE_METHOD) {
        amqp_command_rewrite(answer, answer->method,
                             &(amqp_channel_close_t){
                                 AMQP_PRECONDITION_FAILED,
                                 amqp_cstring_bytes("PRECONDITION_FAILED - partial tx completion"),
                                 AMQP_TX_COMMIT_METHOD >> 16, AMQP_TX_COMMIT_METHOD & 0xffff});
    }
}

/* Takes a command that came on the step's channel, or that closes the connection. */
static enum decode hear_of_step(struct connection *connection, struct amqp_command *command)
{
    bool is_confirm =
        command->method == AMQP_BASIC_ACK_METHOD || command->method == AMQP_BASIC_NACK_METHOD;
    bool is_proof = connection->proof == PROOF_CONFIRM
                        ? is_confirm
                        : amqp_command_is_answer(command) &&
                              channel_of(connection, command->channel)->questions == 0;
    if (connection->refused && connection->proof != PROOF_OUR_QUESTION)
        turn_into_refusal(command);
    if (is_close(command)) {
        g_queue_push_tail(&connection->arrived, command);
        return end_step(connection, true);
    }
    bool is_return = command->method == AMQP_BASIC_RETURN_METHOD;
    connection->decoder.step->did_nothing |= command->method == AMQP_BASIC_NACK_METHOD ||
                                             (is_return && connection->proof != PROOF_OWN_ANSWER);
    if (is_proof && connection->proof == PROOF_OUR_QUESTION)
        amqp_command_free(command);
    else
        g_queue_push_tail(is_proof || is_return ? &connection->said : &connection->arrived,
                          command);
    return is_proof ? end_step(connection, false) : DECODE_NEED_MORE;
}

/* Reads on until a step ends. */
static enum decode hear_peer(struct connection *connection)
{
    struct amqp_command *command;
    enum amqp_read result;
    while ((result = amqp_command_take(connection->decoder.from_peer, connection->peer_partials,
                                       &command)) == AMQP_READ_COMMAND) {
        stir(&connection->decoder);
        struct amqp_channel *channel = channel_of(connection, command->channel);
        channel->questions -= channel->questions > 0 && amqp_command_is_answer(command);
        if (is_close(command)) {
            channel->closing = true;
            channel->questions = 0;
        }
        if (connection->stage != STAGE_WAIT || !(command->channel == connection->command->channel ||
                                                 command->method == AMQP_CONNECTION_CLOSE_METHOD))
            g_queue_push_tail(&connection->arrived, command);
        else if (hear_of_step(connection, command) == DECODE_AFTER)
            return DECODE_AFTER;
    }
    if (result == AMQP_READ_MALFORMED)
        return DECODE_MALFORMED;
    return connection->stage == STAGE_WAIT && connection->decoder.dropped
               ? end_step(connection, false)
               : DECODE_NEED_MORE;
}

/* The broker has one user, whose password only the proxy knows. */
static void log_in(struct connection *connection, struct amqp_command *start_ok)
{
    const struct amqp_shared *shared = connection->decoder.shared;
    g_autoptr(GString) response = g_string_new("");
    g_string_printf(response, "%c" AMQP_USER "%c%s", 0, 0, shared->password);
    amqp_connection_start_ok_t fields = *(amqp_connection_start_ok_t *)start_ok->fields;
    fields.mechanism = amqp_cstring_bytes("PLAIN");
    fields.response = (amqp_bytes_t){response->len, response->str};
    amqp_command_rewrite(start_ok, start_ok->method, &fields);
}

/* True if it is a step, which is then under way. Takes the command in that case. */
static bool announce(struct connection *connection, struct step *step,
                     struct amqp_command **command, enum stage stage)
{
    if (!step)
        return false;
    step_free(connection->decoder.step);
    connection->decoder.step = step;
    amqp_command_free(connection->command);
    connection->command = g_steal_pointer(command);
    connection->refused = false;
    connection->stage = stage;
    return true;
}

static enum decode hear_service(struct connection *connection)
{
    for (;;) {
        g_autoptr(AmqpCommand) command = NULL;
        enum amqp_read result = amqp_command_take(connection->decoder.from_service,
                                                  connection->service_partials, &command);
        if (result != AMQP_READ_COMMAND)
            return result == AMQP_READ_PARTIAL ? DECODE_NEED_MORE : DECODE_MALFORMED;
        connection->pulse.took_command = true;
        if (command->method == 0)
            continue;
        if (command->method == AMQP_CONNECTION_START_OK_METHOD)
            log_in(connection, command);
        else if (command->method == AMQP_CONNECTION_TUNE_OK_METHOD)
            amqp_pulse_take_over(&connection->pulse, &connection->decoder, command);
        else if (command->method == AMQP_CHANNEL_OPEN_METHOD)
            g_hash_table_remove(connection->channels, GUINT_TO_POINTER(command->channel));
        if (!is_ignored(connection, command->channel) &&
            announce(connection,
                     amqp_channel_send(channel_of(connection, command->channel), command), &command,
                     STAGE_SEND))
            return DECODE_BEFORE;
        pass_to_peer(connection, command);
    }
}

static bool pass_to_service(struct connection *connection, GQueue *commands)
{
    while (commands->length > 0) {
        g_autoptr(AmqpCommand) command = g_queue_pop_head(commands);
        if (announce(connection,
                     amqp_channel_receive(channel_of(connection, command->channel), command),
                     &command, STAGE_OFFER))
            return true;
        amqp_command_pass(command, connection->decoder.to_service);
    }
    return false;
}

/* The second is how clients named 0-9-1 before it had a header of its own. */
static enum decode greet(struct connection *connection)
{
    static const char headers[][8] = {{'A', 'M', 'Q', 'P', 0, 0, 9, 1},
                                      {'A', 'M', 'Q', 'P', 1, 1, 0, 9}};
    struct decoder *decoder = &connection->decoder;
    struct cursor header = buffer_peek(decoder->from_service, sizeof *headers);
    if (memcmp(header.at, headers[0], header.size) != 0 &&
        memcmp(header.at, headers[1], header.size) != 0)
        return DECODE_MALFORMED;
    if (header.size == sizeof *headers) {
        evbuffer_remove_buffer(decoder->from_service, decoder->to_peer, header.size);
        channel_of(connection, 0)->questions++;
        connection->stage = STAGE_IDLE;
    }
    return DECODE_NEED_MORE;
}

static enum decode advance(struct connection *connection)
{
    enum decode edge = connection->stage == STAGE_GREET ? greet(connection) : hear_peer(connection);
    if (edge != DECODE_NEED_MORE)
        return edge;
    switch (connection->stage) {
    case STAGE_SEND:
        return send_step(connection);
    case STAGE_OFFER:
        amqp_command_pass(connection->command, connection->decoder.to_service);
        connection->stage = STAGE_IDLE;
        return DECODE_AFTER;
    case STAGE_IDLE:
        return pass_to_service(connection, &connection->said) ||
                       pass_to_service(connection, &connection->arrived)
                   ? DECODE_BEFORE
                   : hear_service(connection);
    default:
        return DECODE_NEED_MORE;
    }
}

static gboolean has_questions(void *number, void *channel, void *connection)
{
    return ((struct amqp_channel *)channel)->questions > 0 &&
           (!number || !channel_of(connection, 0)->closing);
}

static enum decode next(struct decoder *decoder)
{
    struct connection *connection = (struct connection *)decoder;
    enum decode edge = advance(connection);
    bool waits = connection->stage == STAGE_WAIT;
    decoder->owes_peer = waits;
    decoder->awaits_peer =
        !decoder->dropped &&
        (waits || g_hash_table_find(connection->channels, has_questions, connection));
    return edge;
}

static void refuse(struct decoder *decoder)
{
    ((struct connection *)decoder)->refused = true;
}

static void tick(struct decoder *decoder, int64_t now_us, bool paused)
{
    amqp_pulse_tick(&((struct connection *)decoder)->pulse, decoder, now_us, paused);
    if (decoder->dropped)
        stir(decoder);
}

static void connection_open(struct decoder *decoder)
{
    struct connection *connection = (struct connection *)decoder;
    connection->service_partials = amqp_partials_new();
    connection->peer_partials = amqp_partials_new();
    connection->channels =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)amqp_channel_free);
}

static void connection_close(struct decoder *decoder)
{
    struct connection *connection = (struct connection *)decoder;
    stir(decoder);
    g_ptr_array_unref(connection->service_partials);
    g_ptr_array_unref(connection->peer_partials);
    g_hash_table_unref(connection->channels);
    amqp_command_free(connection->command);
    g_queue_clear_full(&connection->said, (GDestroyNotify)amqp_command_free);
    g_queue_clear_full(&connection->arrived, (GDestroyNotify)amqp_command_free);
}

const struct protocol amqp_protocol = {
    .size = sizeof(struct connection),
    .open = connection_open,
    .next = next,
    .refuse = refuse,
    .close = connection_close,
    .tick = tick,
};
