#include "wire/redis/resp.h"

#include "wire/decoder.h"

enum { MAX_NESTING = 128 };

static bool read_line(struct cursor *input, struct cursor *line)
{
    const char *end = memmem(input->at, input->size, "\r\n", 2);
    return end && cursor_take(input, (size_t)(end - input->at), line) &&
           cursor_take(input, 2, NULL);
}

static bool read_length(struct cursor digits, size_t *length)
{
    *length = 0;
    for (size_t i = 0; i < digits.size; i++) {
        if (!g_ascii_isdigit(digits.at[i]) || *length > MAX_FRAME_BYTES)
            return false;
        *length = *length * 10 + (size_t)(digits.at[i] - '0');
    }
    return digits.size > 0 && *length <= MAX_FRAME_BYTES;
}

static enum resp_read read_value(struct cursor *input, struct resp *value, unsigned depth);

static enum resp_read read_members(struct cursor *input, struct resp *value, unsigned depth)
{
    const char *start = input->at;
    for (size_t i = 0; i < value->count; i++) {
        struct resp member;
        enum resp_read result = read_value(input, &member, depth + 1);
        if (result != RESP_VALUE)
            return result;
    }
    value->text = (struct cursor){start, (size_t)(input->at - start)};
    return value->type == '|' ? read_value(input, value, depth + 1) : RESP_VALUE;
}

static enum resp_read read_value(struct cursor *input, struct resp *value, unsigned depth)
{
    if (input->size == 0)
        return RESP_PARTIAL;
    *value = (struct resp){.type = *input->at};
    if (depth > MAX_NESTING || !value->type || !strchr("+-:_,#($!=*~>%|", value->type))
        return RESP_MALFORMED;
    if (!cursor_take(input, 1, NULL) || !read_line(input, &value->text))
        return RESP_PARTIAL;
    if (strchr("+-:_,#(", value->type))
        return RESP_VALUE;
    if (resp_is(value, "-1")) {
        *value = (struct resp){.type = '_', .text = {"", 0}};
        return RESP_VALUE;
    }
    size_t length;
    if (!read_length(value->text, &length))
        return RESP_MALFORMED;
    if (strchr("$!=", value->type))
        return cursor_take(input, length, &value->text) && cursor_take(input, 2, NULL)
                   ? RESP_VALUE
                   : RESP_PARTIAL;
    value->count = strchr("%|", value->type) ? 2 * length : length;
    return read_members(input, value, depth);
}

enum resp_read resp_read(struct cursor *input, struct resp *value)
{
    struct cursor peek = *input;
    enum resp_read result = read_value(&peek, value, 0);
    if (result == RESP_VALUE)
        cursor_take(input, input->size - peek.size, &value->whole);
    return result;
}

bool resp_next(struct cursor *members, struct resp *member)
{
    return resp_read(members, member) == RESP_VALUE;
}

struct resp resp_member(const struct resp *aggregate, size_t index)
{
    struct resp member = {.type = '_', .text = {"", 0}};
    struct cursor members = aggregate->text;
    for (size_t i = 0; index < aggregate->count && i <= index; i++)
        resp_next(&members, &member);
    return member;
}

bool resp_is(const struct resp *value, const char *word)
{
    return value->count == 0 && value->text.size == strlen(word) &&
           g_ascii_strncasecmp(value->text.at, word, value->text.size) == 0;
}

bool resp_is_error(const struct resp *value)
{
    return value->type == '-' || value->type == '!';
}

bool resp_is_empty(const struct resp *value)
{
    if (!strchr("*~%", value->type))
        return value->type == '_' || (value->type == ':' && resp_is(value, "0")) ||
               (value->type == '#' && resp_is(value, "f"));
    struct resp member;
    for (struct cursor members = value->text; resp_next(&members, &member);)
        if (!resp_is_empty(&member))
            return false;
    return true;
}

char *resp_string(const struct resp *value)
{
    return value->count ? g_strdup("")
                        : g_utf8_make_valid(value->text.at, (gssize)value->text.size);
}
