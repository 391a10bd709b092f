/* Writes and reads the brackets around streamed lists, and leaves every value to Jansson. */
#include "model/record_text.h"

#include <string.h>

enum { INDENT = 2, PRECISION = 9 };

static bool has_streams(const struct field *fields)
{
    EACH_FIELD (field, fields) {
        if (field->streamed)
            return true;
    }
    return false;
}

struct writer {
    GString *text;
    int indent;
};

static void break_line(const struct writer *writer)
{
    g_string_append_printf(writer->text, "\n%*s", writer->indent, "");
}

/* Jansson hands over each line break by itself. */
static int append_piece(const char *bytes, size_t size, void *context)
{
    const struct writer *writer = context;
    if (size == 1 && *bytes == '\n')
        break_line(writer);
    else
        g_string_append_len(writer->text, bytes, (gssize)size);
    return 0;
}

/* Takes the value. With no indent it stands on one line. */
static void write_value(struct writer *writer, json_t *value, int indent)
{
    json_dump_callback(value, append_piece, writer,
                       JSON_ENCODE_ANY | JSON_INDENT(indent) | JSON_REAL_PRECISION(PRECISION));
    json_decref(value);
}

static void begin_item(struct writer *writer, bool first)
{
    if (first)
        writer->indent += INDENT;
    else
        g_string_append_c(writer->text, ',');
    break_line(writer);
}

static void end_items(struct writer *writer, bool any, char bracket)
{
    if (any) {
        writer->indent -= INDENT;
        break_line(writer);
    }
    g_string_append_c(writer->text, bracket);
}

static void write_object(struct writer *writer, const struct field *fields, const void *owner);

static void write_stream(struct writer *writer, const struct field *fields, const GPtrArray *list)
{
    g_string_append_c(writer->text, '[');
    EACH (const void, member, list) {
        begin_item(writer, member_index == 0);
        if (has_streams(fields))
            write_object(writer, fields, member);
        else
            write_value(writer, record_to_json(fields, member), 0);
    }
    end_items(writer, list->len > 0, ']');
}

static void write_object(struct writer *writer, const struct field *fields, const void *owner)
{
    g_string_append_c(writer->text, '{');
    unsigned count = 0;
    EACH_FIELD (field, fields) {
        json_t *value = field->streamed ? NULL : field_to_json(field, owner);
        if (!value && !field->streamed)
            continue;
        begin_item(writer, count++ == 0);
        g_string_append_printf(writer->text, "\"%s\": ", field->name);
        if (value)
            write_value(writer, value, INDENT);
        else
            write_stream(writer, field->record->fields,
                         G_STRUCT_MEMBER(GPtrArray *, owner, field->offset));
    }
    end_items(writer, count > 0, '}');
}

char *record_to_text(const struct field *fields, const void *owner)
{
    struct writer writer = {g_string_new(NULL), 0};
    write_object(&writer, fields, owner);
    return g_string_free(g_string_append_c(writer.text, '\n'), false);
}

struct reader {
    const char *at, *end;
    GError **error;
};

static void skip_space(struct reader *reader)
{
    reader->at += strspn(reader->at, " \t\r\n");
}

static bool take(struct reader *reader, char mark)
{
    skip_space(reader);
    bool found = *reader->at == mark;
    reader->at += found;
    return found;
}

static bool expect(struct reader *reader, char mark)
{
    if (take(reader, mark))
        return true;
    return *reader->at ? FAIL(reader->error, "expected '%c'", mark)
                       : FAIL(reader->error, "the text ends too early");
}

static json_t *read_value(struct reader *reader)
{
    json_error_t outcome;
    json_t *value =
        json_loadb(reader->at, (size_t)(reader->end - reader->at),
                   JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &outcome);
    reader->at += outcome.position;
    if (!value)
        (void)FAIL(reader->error, "%s",
                   reader->at == reader->end ? "the text ends too early" : outcome.text);
    return value;
}

static bool read_object(struct reader *reader, const struct field *fields, void *owner);

static bool read_item(struct reader *reader, const struct field *fields, void *member)
{
    if (has_streams(fields))
        return read_object(reader, fields, member);
    g_autoptr(json_t) value = read_value(reader);
    return value && record_from_json(fields, value, member, reader->error);
}

static bool read_stream(struct reader *reader, const struct record *record, GPtrArray *list)
{
    if (!expect(reader, '['))
        return false;
    if (take(reader, ']'))
        return true;
    do {
        void *member = record_create(record);
        g_ptr_array_add(list, member);
        if (!read_item(reader, record->fields, member))
            return false;
    } while (take(reader, ','));
    return expect(reader, ']');
}

/* `seen` gets the member, with null in place of a streamed list. */
static bool read_member(struct reader *reader, const struct field *fields, void *owner,
                        json_t *seen)
{
    g_autoptr(json_t) key = read_value(reader);
    if (!key || !expect(reader, ':'))
        return false;
    const char *name = json_string_value(key);
    if (!name || json_object_get(seen, name))
        return FAIL(reader->error, "expected a key that has not come before");
    const struct field *field = fields;
    while (field->name && !g_str_equal(field->name, name))
        field++;
    json_t *value = field->streamed ? json_null() : read_value(reader);
    if (!value)
        return false;
    json_object_set_new(seen, name, value);
    if (field->streamed)
        return read_stream(reader, field->record,
                           G_STRUCT_MEMBER(GPtrArray *, owner, field->offset));
    return !field->name || field_from_json(field, value, owner, reader->error);
}

static bool read_object(struct reader *reader, const struct field *fields, void *owner)
{
    if (!expect(reader, '{'))
        return false;
    g_autoptr(json_t) seen = json_object();
    if (!take(reader, '}')) {
        do {
            if (!read_member(reader, fields, owner, seen))
                return false;
        } while (take(reader, ','));
        if (!expect(reader, '}'))
            return false;
    }
    return record_complete(fields, seen, owner, reader->error);
}

bool record_from_text(const struct field *fields, const char *text, void *owner, GError **error)
{
    struct reader reader = {text, text + strlen(text), error};
    if (read_object(&reader, fields, owner)) {
        skip_space(&reader);
        if (!*reader.at)
            return true;
        (void)FAIL(error, "more text follows the end");
    }
    unsigned line = 1;
    for (const char *c = text; c < reader.at; c++)
        line += *c == '\n';
    g_prefix_error(error, "%u: ", line);
    return false;
}
