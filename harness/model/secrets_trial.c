/* Walks the tables that describe a result, so that a member added later is hidden unasked. */
#include "model/result_json.h"
#include "model/secret_syntax.h"
#include "model/secrets.h"

#include <string.h>

/* Names come from the scenario or from secrets_hide_in_label(). No report shows the baseline. */
static const char *const spared[] = {"schedule", "actor",    "peer", "label",
                                     "check",    "baseline", NULL};

static void hide_text(char **text)
{
    if (!*text || !**text)
        return;
    g_autofree char *exposed = *text;
    *text = secrets_hide(exposed);
}

/* Returns a new value: the old one may be shared with the baseline. */
static json_t *hidden_json(json_t *json)
{
    if (json_is_string(json)) {
        g_autofree char *text = secrets_hide(json_string_value(json));
        return json_text(text, strlen(text));
    }
    json_t *copy = json_copy(json), *member;
    for (size_t i = 0; i < json_array_size(json); i++)
        json_array_set_new(copy, i, hidden_json(json_array_get(json, i)));
    const char *key;
    json_object_foreach (json, key, member)
        json_object_set_new(copy, key,
                            secret_is_member(key) ? json_string(SECRET_MASK) : hidden_json(member));
    return copy;
}

static void hide_record(const struct field *fields, void *owner)
{
    EACH_FIELD (field, fields) {
        void *member = (char *)owner + field->offset;
        if (g_strv_contains(spared, field->name))
            continue;
        if (field->type == FIELD_TEXT || field->type == FIELD_OPTIONAL) {
            hide_text(member);
        } else if (field->type == FIELD_JSON) {
            g_autoptr(json_t) exposed = *(json_t **)member;
            *(json_t **)member = hidden_json(exposed);
        } else if (field->type == FIELD_LINES) {
            GPtrArray *lines = *(GPtrArray **)member;
            for (guint i = 0; i < lines->len; i++)
                hide_text((char **)&lines->pdata[i]);
        } else if (field->type == FIELD_RECORD && *(void **)member) {
            hide_record(field->record->fields, *(void **)member);
        } else if (field->type == FIELD_LIST) {
            EACH (void, item, *(GPtrArray **)member)
                hide_record(field->record->fields, item);
        }
    }
}

void secrets_hide_in_trial(struct trial_result *trial)
{
    hide_record(trial_fields, trial);
}
