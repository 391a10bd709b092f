#include "wire/amqp/command.h"

/* A frame is a type (1 byte), a channel (2), a size (4), the payload and an end mark (1). */
enum { FRAME_HEAD_BYTES = 7, POOL_PAGE_BYTES = 1024 };

static GString *append(GString *to, struct cursor bytes)
{
    return g_string_append_len(to, bytes.at, (gssize)bytes.size);
}

void amqp_command_free(struct amqp_command *command)
{
    if (!command)
        return;
    g_string_free(command->frames, true);
    if (command->body)
        g_string_free(command->body, true);
    empty_amqp_pool(&command->pool);
    g_free(command);
}

GPtrArray *amqp_partials_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)amqp_command_free);
}

/* Decoded fields point into the bytes that they came from. */
static amqp_bytes_t keep(struct amqp_command *command, struct cursor bytes)
{
    amqp_bytes_t kept;
    amqp_pool_alloc_bytes(&command->pool, bytes.size + 1, &kept);
    memcpy(kept.bytes, bytes.at, kept.len = bytes.size);
    return kept;
}

static bool read_method(struct amqp_command *command, struct cursor payload)
{
    uint64_t method;
    if (!cursor_number(&payload, 4, &method) || method == 0)
        return false;
    command->method = (amqp_method_number_t)method;
    int status = amqp_decode_method(command->method, &command->pool, keep(command, payload),
                                    &command->fields);
    if (status != AMQP_STATUS_OK)
        command->fields = NULL;
    return status == AMQP_STATUS_OK || status == AMQP_STATUS_UNKNOWN_METHOD;
}

static bool read_content_header(struct amqp_command *command, struct cursor payload)
{
    enum { CLASS_AND_WEIGHT_BYTES = 4 };
    if (command->body || !cursor_take(&payload, CLASS_AND_WEIGHT_BYTES, NULL) ||
        !cursor_number(&payload, 8, &command->body_size) || command->body_size > MAX_FRAME_BYTES)
        return false;
    command->properties = (struct cursor){keep(command, payload).bytes, payload.size};
    command->body = g_string_new("");
    return true;
}

static bool read_frame(struct amqp_command *command, uint64_t type, struct cursor payload)
{
    if (command->frames->len == 0)
        return type == AMQP_FRAME_METHOD ? read_method(command, payload)
                                         : type == AMQP_FRAME_HEARTBEAT && command->channel == 0;
    if (type == AMQP_FRAME_HEADER)
        return read_content_header(command, payload);
    return type == AMQP_FRAME_BODY && command->body &&
           append(command->body, payload)->len <= command->body_size;
}

static bool is_whole(const struct amqp_command *command)
{
    return !amqp_method_has_content(command->method) ||
           (command->body && command->body->len == command->body_size);
}

static guint place_of(GPtrArray *partials, amqp_channel_t channel)
{
    EACH (struct amqp_command, partial, partials)
        if (partial->channel == channel)
            return partial_index;
    struct amqp_command *command = g_new0(struct amqp_command, 1);
    *command = (struct amqp_command){.channel = channel, .frames = g_string_new("")};
    init_amqp_pool(&command->pool, POOL_PAGE_BYTES);
    g_ptr_array_add(partials, command);
    return partials->len - 1;
}

enum amqp_read amqp_command_take(struct evbuffer *input, GPtrArray *partials,
                                 struct amqp_command **command)
{
    for (;;) {
        struct cursor head = buffer_peek(input, FRAME_HEAD_BYTES);
        uint64_t type, channel, size;
        if (!cursor_number(&head, 1, &type) || !cursor_number(&head, 2, &channel) ||
            !cursor_number(&head, 4, &size))
            return AMQP_READ_PARTIAL;
        if (type > AMQP_FRAME_HEARTBEAT || size > MAX_FRAME_BYTES)
            return AMQP_READ_MALFORMED;
        if (evbuffer_get_length(input) <= FRAME_HEAD_BYTES + size)
            return AMQP_READ_PARTIAL;
        struct cursor frame = buffer_peek(input, FRAME_HEAD_BYTES + size + 1);
        guint place = place_of(partials, (amqp_channel_t)channel);
        struct amqp_command *partial = partials->pdata[place];
        if ((uint8_t)frame.at[frame.size - 1] != AMQP_FRAME_END ||
            !read_frame(partial, type, (struct cursor){frame.at + FRAME_HEAD_BYTES, size}))
            return AMQP_READ_MALFORMED;
        append(partial->frames, frame);
        evbuffer_drain(input, frame.size);
        if (is_whole(partial)) {
            *command = g_ptr_array_steal_index(partials, place);
            return AMQP_READ_COMMAND;
        }
    }
}

void amqp_command_pass(const struct amqp_command *command, struct evbuffer *to)
{
    evbuffer_add(to, command->frames->str, command->frames->len);
}

#define WAITS(name) !((const amqp_##name##_t *)command->fields)->nowait

bool amqp_command_is_question(const struct amqp_command *command)
{
    switch (command->fields ? command->method : 0) {
    case 0:
    case AMQP_CONNECTION_TUNE_OK_METHOD:
    case AMQP_CONNECTION_CLOSE_OK_METHOD:
    case AMQP_CHANNEL_CLOSE_OK_METHOD:
    case AMQP_CHANNEL_FLOW_OK_METHOD:
    case AMQP_BASIC_CANCEL_OK_METHOD:
    case AMQP_BASIC_PUBLISH_METHOD:
    case AMQP_BASIC_ACK_METHOD:
    case AMQP_BASIC_NACK_METHOD:
    case AMQP_BASIC_REJECT_METHOD:
    case AMQP_BASIC_RECOVER_ASYNC_METHOD:
        return false;
    case AMQP_EXCHANGE_DECLARE_METHOD:
        return WAITS(exchange_declare);
    case AMQP_EXCHANGE_DELETE_METHOD:
        return WAITS(exchange_delete);
    case AMQP_EXCHANGE_BIND_METHOD:
        return WAITS(exchange_bind);
    case AMQP_EXCHANGE_UNBIND_METHOD:
        return WAITS(exchange_unbind);
    case AMQP_QUEUE_DECLARE_METHOD:
        return WAITS(queue_declare);
    case AMQP_QUEUE_BIND_METHOD:
        return WAITS(queue_bind);
    case AMQP_QUEUE_PURGE_METHOD:
        return WAITS(queue_purge);
    case AMQP_QUEUE_DELETE_METHOD:
        return WAITS(queue_delete);
    case AMQP_BASIC_CONSUME_METHOD:
        return WAITS(basic_consume);
    case AMQP_BASIC_CANCEL_METHOD:
        return WAITS(basic_cancel);
    case AMQP_CONFIRM_SELECT_METHOD:
        return WAITS(confirm_select);
    default:
        return true;
    }
}

bool amqp_command_is_answer(const struct amqp_command *command)
{
    switch (command->fields ? command->method : 0) {
    case 0:
    case AMQP_CONNECTION_BLOCKED_METHOD:
    case AMQP_CONNECTION_UNBLOCKED_METHOD:
    case AMQP_CHANNEL_FLOW_METHOD:
    case AMQP_BASIC_CANCEL_METHOD:
    case AMQP_BASIC_DELIVER_METHOD:
    case AMQP_BASIC_RETURN_METHOD:
    case AMQP_BASIC_ACK_METHOD:
    case AMQP_BASIC_NACK_METHOD:
        return false;
    default:
        return true;
    }
}

void amqp_write_frame(GString *frames, uint8_t type, amqp_channel_t channel, struct cursor payload)
{
    guint16 channel_bytes = GUINT16_TO_BE(channel);
    guint32 size_bytes = GUINT32_TO_BE(payload.size);
    g_string_append_c(frames, (char)type);
    append(frames, (struct cursor){(const char *)&channel_bytes, sizeof channel_bytes});
    append(frames, (struct cursor){(const char *)&size_bytes, sizeof size_bytes});
    g_string_append_c(append(frames, payload), (char)AMQP_FRAME_END);
}

void amqp_write_method(GString *frames, amqp_channel_t channel, amqp_method_number_t method,
                       void *fields)
{
    /* The fields may be those of a command in `frames`, with a little more. */
    size_t room = frames->allocated_len + AMQP_FRAME_MIN_SIZE;
    guint32 id = GUINT32_TO_BE(method);
    g_autofree char *payload = memcpy(g_malloc(sizeof id + room), &id, sizeof id);
    int size = amqp_encode_method(method, fields, (amqp_bytes_t){room, payload + sizeof id});
    g_assert(size >= 0);
    amqp_write_frame(frames, AMQP_FRAME_METHOD, channel,
                     (struct cursor){payload, sizeof id + size});
}

void amqp_command_rewrite(struct amqp_command *command, amqp_method_number_t method, void *fields)
{
    amqp_write_method(g_string_truncate(command->frames, 0), command->channel, method, fields);
}
