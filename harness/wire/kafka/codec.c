#include "wire/kafka/codec.h"

enum { UUID_BYTES = 16, MAX_VARINT_BITS = 64 };

struct field {
    struct cursor name;
    bool present, nullable;
    const char *type;
};

static const char *skip_type(const char *type)
{
    type += *type == '*';
    for (int depth = 0; (depth += (*type == '{') - (*type == '}')) > 0;)
        type++;
    return type + 1;
}

static bool next_field(const char **layout, int version, struct field *field)
{
    const char *name = *layout + (**layout == ' ');
    if (!*name || *name == '}')
        return false;
    char *at = (char *)name + strcspn(name, "@?:");
    *field = (struct field){.name = {name, (size_t)(at - name)}, .present = true};
    if (*at == '@')
        field->present = version >= strtol(at + 1, &at, 10);
    if (*at == '-')
        field->present &= version <= strtol(at + 1, &at, 10);
    field->nullable = *at == '?';
    field->type = at + field->nullable + 1;
    *layout = skip_type(field->type);
    return true;
}

bool kafka_read_varint(struct cursor *input, uint64_t *number)
{
    uint64_t byte = 0x80;
    *number = 0;
    for (unsigned shift = 0; byte & 0x80; shift += 7) {
        if (shift >= MAX_VARINT_BITS || !cursor_number(input, 1, &byte))
            return false;
        *number |= (byte & 0x7f) << shift;
    }
    return true;
}

bool kafka_read_signed(struct cursor *input, size_t size, int64_t *number)
{
    uint64_t bits, sign = (uint64_t)1 << (8 * size - 1);
    if (!cursor_number(input, size, &bits))
        return false;
    *number = (int64_t)((bits ^ sign) - sign);
    return true;
}

bool kafka_skip_tags(struct cursor *input)
{
    uint64_t count, tag, size;
    if (!kafka_read_varint(input, &count))
        return false;
    for (; count > 0; count--)
        if (!kafka_read_varint(input, &tag) || !kafka_read_varint(input, &size) ||
            !cursor_take(input, size, NULL))
            return false;
    return true;
}

static size_t length_bytes(char type)
{
    return type == 's' ? 2 : 4;
}

/* Negative for null. No list has more items than there are bytes left. */
static bool read_length(struct kafka_format format, struct cursor *input, int64_t *length)
{
    uint64_t plus_one = 0;
    if (!(format.flexible ? kafka_read_varint(input, &plus_one)
                          : kafka_read_signed(input, length_bytes(*format.layout), length)))
        return false;
    if (format.flexible)
        *length = (int64_t)(plus_one - 1);
    return *length <= (int64_t)input->size;
}

static struct kafka_format with_layout(struct kafka_format format, const char *layout)
{
    format.layout = layout;
    return format;
}

static json_t *decode_uuid(struct cursor *input)
{
    uint64_t high, low;
    if (!cursor_number(input, UUID_BYTES / 2, &high) || !cursor_number(input, UUID_BYTES / 2, &low))
        return NULL;
    return json_sprintf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", high, low);
}

static json_t *decode_value(struct kafka_format format, struct cursor *input)
{
    char type = *format.layout;
    struct kafka_format inner = with_layout(format, format.layout + 1);
    int64_t number;
    if (type >= '1' && type <= '8')
        return kafka_read_signed(input, (size_t)(type - '0'), &number) ? json_integer(number)
                                                                       : NULL;
    if (type == 'u')
        return decode_uuid(input);
    if (type == '{') {
        g_autoptr(json_t) fields = kafka_decode(inner, input);
        return fields && (!format.flexible || kafka_skip_tags(input)) ? g_steal_pointer(&fields)
                                                                      : NULL;
    }
    if (!read_length(format, input, &number))
        return NULL;
    if (number < 0)
        return json_null();
    struct cursor bytes;
    if (type != '*')
        return cursor_take(input, (size_t)number, &bytes)
                   ? json_stringn_nocheck(bytes.at, bytes.size)
                   : NULL;
    g_autoptr(json_t) list = json_array();
    for (; number > 0; number--)
        if (json_array_append_new(list, decode_value(inner, input)) != 0)
            return NULL;
    return g_steal_pointer(&list);
}

json_t *kafka_decode(struct kafka_format format, struct cursor *input)
{
    g_autoptr(json_t) message = json_object();
    for (struct field field; next_field(&format.layout, format.version, &field);)
        if (field.present &&
            json_object_setn_new_nocheck(message, field.name.at, field.name.size,
                                         decode_value(with_layout(format, field.type), input)) != 0)
            return NULL;
    return g_steal_pointer(&message);
}

void kafka_write_varint(GString *output, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        g_string_append_c(output, (char)(number | 0x80));
    g_string_append_c(output, (char)number);
}

void kafka_overwrite_number(char *at, size_t size, int64_t number)
{
    for (size_t i = 0; i < size; i++)
        at[i] = (char)((uint64_t)number >> 8 * (size - 1 - i));
}

void kafka_write_number(GString *output, size_t size, int64_t number)
{
    g_string_set_size(output, output->len + size);
    kafka_overwrite_number(output->str + output->len - size, size, number);
}

static void encode_uuid(const json_t *value, GString *output)
{
    const char *digits = json_string_value(value);
    for (size_t i = 0; i < UUID_BYTES; i++)
        kafka_write_number(output, 1,
                           digits ? g_ascii_xdigit_value(digits[2 * i]) * 16 +
                                        g_ascii_xdigit_value(digits[2 * i + 1])
                                  : 0);
}

static void encode_value(struct kafka_format format, const json_t *value, GString *output)
{
    char type = *format.layout;
    struct kafka_format inner = with_layout(format, format.layout + 1);
    if (g_ascii_isdigit(type)) {
        kafka_write_number(output, (size_t)(type - '0'), json_integer_value(value));
    } else if (type == 'u') {
        encode_uuid(value, output);
    } else if (type == '{') {
        kafka_encode(inner, value, output);
    } else {
        size_t size = type == '*' ? json_array_size(value) : json_string_length(value);
        int64_t length = json_is_null(value) ? -1 : (int64_t)size;
        if (format.flexible)
            kafka_write_varint(output, (uint64_t)(length + 1));
        else
            kafka_write_number(output, length_bytes(type), length);
        if (type != '*')
            g_string_append_len(output, json_string_value(value), (gssize)size);
        for (size_t i = 0; i < json_array_size(value); i++)
            encode_value(inner, json_array_get(value, i), output);
    }
}

void kafka_encode(struct kafka_format format, const json_t *message, GString *output)
{
    for (struct field field; next_field(&format.layout, format.version, &field);) {
        const json_t *value = json_object_getn(message, field.name.at, field.name.size);
        if (field.present)
            encode_value(with_layout(format, field.type),
                         !value && field.nullable ? json_null() : value, output);
    }
    if (format.flexible)
        kafka_write_varint(output, 0);
}

int64_t kafka_number(const json_t *message, const char *name)
{
    return json_integer_value(json_object_get(message, name));
}

const char *kafka_text(const json_t *message, const char *name)
{
    return kafka_bytes(message, name).at;
}

struct cursor kafka_bytes(const json_t *message, const char *name)
{
    const json_t *member = json_object_get(message, name);
    return (struct cursor){json_is_string(member) ? json_string_value(member) : "",
                           json_string_length(member)};
}
