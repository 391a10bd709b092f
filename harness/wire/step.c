#include "wire/step.h"

#include "model/secrets.h"

enum { MAX_LABEL_BYTES = 200, MAX_DETAIL_CHARS = 72 };

/* A UUID, a hash or a long number, but not "v2", "utf8" or "decade". */
static char *without_generated_ids(const char *label)
{
    static GRegex *generated;
    if (!strpbrk(label, "0123456789"))
        return g_strndup(label, MAX_LABEL_BYTES);
    if (!generated)
        generated = g_regex_new("[[:xdigit:]]{8}([-_][[:xdigit:]]{4}){3}[-_][[:xdigit:]]{12}|"
                                "(?<![[:alnum:]])(?=[a-fA-F]*[0-9])[[:xdigit:]]{8,}|[0-9]{5,}|"
                                "(?=([[:alpha:]]*[0-9]){3})[[:alnum:]]{20,}",
                                G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(generated, label, (gssize)strnlen(label, MAX_LABEL_BYTES), 0,
                                   "_", 0, NULL);
}

char *step_label(const char *name)
{
    g_autofree char *shown = secrets_hide_in_label(name);
    g_autofree char *stable = without_generated_ids(shown);
    return g_utf8_make_valid(stable, -1);
}

struct step *step_new(enum step_kind kind, const char *label, const char *detail)
{
    struct step *step = g_new0(struct step, 1);
    step->kind = kind;
    step->label = step_label(label);
    step->detail = text_excerpt(detail, strlen(detail), MAX_DETAIL_CHARS);
    step->rows = json_array();
    return step;
}

void step_free(struct step *step)
{
    if (!step)
        return;
    g_free(step->label);
    g_free(step->detail);
    json_decref(step->rows);
    g_free(step);
}

/* The text goes to PostgreSQL as it came, which keeps numbers that a double would round. */
json_t *ledger_json(struct cursor bytes)
{
    if (bytes.size == 0)
        return json_null();
    g_autoptr(json_t) parsed =
        json_loadb(bytes.at, bytes.size, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    if (parsed && !memchr(bytes.at, 0, bytes.size)) /* Jansson lets one follow a number. */
        return json_stringn(bytes.at, bytes.size);
    g_autoptr(json_t) text = json_text(bytes.at, bytes.size);
    g_autofree char *quoted = json_dumps(text, JSON_ENCODE_ANY);
    return json_string(quoted);
}

json_t *ledger_bytes(struct cursor bytes)
{
    g_autofree char *base64 = g_base64_encode((const guchar *)bytes.at, bytes.size);
    return json_string_nocheck(base64);
}

json_t *ledger_set_content(json_t *row, const char *name, struct cursor body, struct cursor raw)
{
    json_t *text = ledger_json(body);
    if (raw.size == 0 || json_string_length(text) != raw.size ||
        memcmp(json_string_value(text), raw.at, raw.size) != 0)
        json_object_set_new(row, "raw", ledger_bytes(raw));
    json_object_set_new(row, name, text);
    return row;
}

char *ledger_raw(const json_t *row, size_t *size)
{
    const json_t *body = json_object_get(row, "body"), *raw = json_object_get(row, "raw");
    if (raw)
        return (char *)g_base64_decode(json_string_value(raw), size);
    return g_memdup2(json_string_value(body), *size = json_string_length(body));
}

/* Which members there are and which lists are empty, but no values: a heartbeat's change too. */
static unsigned json_shape(json_t *value)
{
    unsigned shape = json_is_array(value) ? 1 : 0;
    if (json_array_size(value) > 0)
        shape = 2 + 31 * json_shape(json_array_get(value, 0));
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        shape += (strpbrk(key, "0123456789") ? 3 : g_str_hash(key)) * (1 + 2 * json_shape(member));
    return shape;
}

json_t *step_add_row(struct step *step, struct cursor body, struct cursor raw)
{
    /* A sender that flushes an empty batch when idle must not hide its full ones. */
    if (json_array_size(step->rows) == 0 && body.size > 0) {
        g_autoptr(json_t) parsed = json_loadb(body.at, body.size, JSON_DECODE_INT_AS_REAL, NULL);
        step->shape += 1 + json_shape(parsed);
    }
    if (!*step->detail) {
        g_free(step->detail);
        step->detail = text_excerpt(body.size ? body.at : "", body.size, MAX_DETAIL_CHARS);
    }
    json_t *row = ledger_set_content(json_object(), "body", body, raw);
    json_array_append_new(step->rows, row);
    return row;
}

json_t *step_add_fields(struct step *step, json_t *fields, struct cursor raw)
{
    g_autofree char *body = json_dumps(fields, JSON_COMPACT);
    json_decref(fields);
    return step_add_row(step, (struct cursor){body, strlen(body)}, raw);
}
