/* The size and the header around a message. */
#include "wire/kafka/apis.h"

/* The client's id keeps the old form of a string in every version. */
static const struct kafka_format request_header = {
    .layout = "Size:4 Key:2 Version:2 Correlation:4 ClientId?:s"};

bool kafka_read_call(struct cursor frame, struct kafka_call *call)
{
    g_autoptr(json_t) header = kafka_decode(request_header, &frame);
    *call =
        (struct kafka_call){(int)kafka_number(header, "Key"), (int)kafka_number(header, "Version"),
                            (int32_t)kafka_number(header, "Correlation")};
    return header != NULL;
}

/* Its layout is NULL if there is none. */
static struct kafka_format format_of(struct kafka_call call, bool answer)
{
    const struct kafka_api *api = kafka_api(call.key);
    if (!api || call.version < 0 || call.version > api->last_version)
        return (struct kafka_format){0};
    return (struct kafka_format){answer ? api->response : api->request, call.version,
                                 call.version >= api->first_flexible};
}

/* A client must be able to read this answer before it knows the broker's versions. */
static bool answer_header_has_tags(struct kafka_call call)
{
    return format_of(call, true).flexible && call.key != KAFKA_API_VERSIONS;
}

static json_t *read_message(struct kafka_format format, bool tagged, struct cursor frame,
                            struct cursor rest, size_t *body)
{
    if (!format.layout || (tagged && !kafka_skip_tags(&rest)))
        return NULL;
    if (body)
        *body = frame.size - rest.size;
    return kafka_decode(format, &rest);
}

json_t *kafka_read_request(struct kafka_call call, struct cursor frame, size_t *body)
{
    struct cursor rest = frame;
    struct kafka_format format = format_of(call, false);
    g_autoptr(json_t) header = kafka_decode(request_header, &rest);
    return header ? read_message(format, format.flexible, frame, rest, body) : NULL;
}

json_t *kafka_read_answer(struct kafka_call call, struct cursor frame, size_t *body)
{
    struct cursor rest = frame;
    if (!cursor_take(&rest, KAFKA_SIZE_BYTES + sizeof call.correlation, NULL))
        return NULL;
    return read_message(format_of(call, true), answer_header_has_tags(call), frame, rest, body);
}

static void write_message(struct kafka_format format, bool tagged, const json_t *message,
                          GString *output, size_t start)
{
    if (tagged)
        kafka_write_varint(output, 0);
    kafka_encode(format, message, output);
    kafka_overwrite_number(output->str + start, KAFKA_SIZE_BYTES,
                           (int64_t)(output->len - start - KAFKA_SIZE_BYTES));
}

void kafka_write_request(struct kafka_call call, const json_t *request, GString *output)
{
    size_t start = output->len;
    g_autoptr(json_t) header =
        json_pack("{s:i, s:i, s:i, s:s}", "Key", call.key, "Version", call.version, "Correlation",
                  call.correlation, "ClientId", "crashwindow");
    kafka_encode(request_header, header, output);
    struct kafka_format format = format_of(call, false);
    write_message(format, format.flexible, request, output, start);
}

void kafka_write_answer(struct kafka_call call, const json_t *answer, GString *output)
{
    size_t start = output->len;
    kafka_write_number(output, KAFKA_SIZE_BYTES, 0);
    kafka_write_number(output, sizeof call.correlation, call.correlation);
    write_message(format_of(call, true), answer_header_has_tags(call), answer, output, start);
}
