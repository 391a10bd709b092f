/* Decides what the `outcome` check compares. The rules have a member for each table: its masks, or
 * null if it is left out. A table that they do not know is compared whole. */
#include "check/outcome/bookkeeping.h"
#include "check/outcome/fields.h"
#include "check/outcome/outcome.h"
#include "check/outcome/repeats.h"
#include "check/outcome/times.h"
#include "check/outcome/wording.h"
#include "check/rows.h"
#include "model/leaves.h"

#include <string.h>

enum topic { COMPARED, VARYING, BOOKKEEPING, REPEATABLE, BACKGROUND, IGNORED, UNSEEN, TOPIC_COUNT };

static const char *const headings[TOPIC_COUNT] = {
    [COMPARED] = "the messages change",
    [VARYING] = "left out, since they differ between clean runs",
    [BOOKKEEPING] = "left out, as records of tries",
    [REPEATABLE] = "may be published again, since receivers can drop a repeat by",
    [BACKGROUND] = "left out, since only background work writes them",
    [IGNORED] = "left out, as asked",
    [UNSEEN] = "not compared",
};

struct lesson {
    const struct check_spec *check;
    const struct rehearsals *runs;
    struct trial_result *result;
    json_t *rules;
    GPtrArray *lists[TOPIC_COUNT]; /* char */
    GHashTable *used_patterns;
};

static bool is_outside(const char *table)
{
    return bare_name(table) != table;
}

static void mention(struct lesson *lesson, enum topic topic, const char *table, const char *path)
{
    g_ptr_array_add(lesson->lists[topic], g_strjoin(".", table, path, NULL));
}

static char *value_key(const json_t *value)
{
    return json_is_null(value) ? g_strdup("") : g_strconcat("=", json_string_value(value), NULL);
}

static bool are_alike(const json_t *values, const json_t *others)
{
    g_autoptr(json_t) rest = rows_less(values, others, value_key);
    return json_array_size(rest) == 0 && json_array_size(values) == json_array_size(others);
}

static json_t *those_that(const json_t *values, bool (*qualifies)(const char *value))
{
    json_t *kept = json_array();
    for (size_t i = 0; i < json_array_size(values); i++)
        if (qualifies(row_value(values, i)))
            json_array_append(kept, json_array_get(values, i));
    return kept;
}

static bool is_null(const char *value)
{
    return !value;
}

static enum mask mask_between(const json_t *values, const json_t *others)
{
    if (are_alike(values, others))
        return MASK_NONE;
    g_autoptr(json_t) nulls = those_that(values, is_null);
    g_autoptr(json_t) other_nulls = those_that(others, is_null);
    if (json_array_size(values) != json_array_size(others) || !are_alike(nulls, other_nulls))
        return MASK_FIELD;
    if (times_are_near(values, others))
        return MASK_TIME;
    g_autoptr(json_t) numbers = those_that(values, is_small_number);
    g_autoptr(json_t) other_numbers = those_that(others, is_small_number);
    return json_array_size(numbers) > 0 && are_alike(numbers, other_numbers) ? MASK_BUT_NUMBERS
                                                                             : MASK_VALUE;
}

static json_t *varying_fields(const json_t *rows, const json_t *other_rows)
{
    json_t *masks = json_object();
    if (json_equal(rows, other_rows))
        return masks;
    g_autoptr(json_t) fields = fields_of_table(rows);
    g_autoptr(json_t) others = fields_of_table(other_rows);
    g_autoptr(json_t) both = json_copy(fields);
    json_object_update_missing(both, others);
    const char *path;
    json_t *unused;
    json_object_foreach (both, path, unused) {
        enum mask mask = mask_between(json_object_get(fields, path), json_object_get(others, path));
        if (mask != MASK_NONE)
            json_object_set_new(masks, path, json_integer(mask));
    }
    return masks;
}

static bool is_ignored(struct lesson *lesson, const char *table, const char *path)
{
    g_autofree char *name = g_strjoin(".", bare_name(table), path, NULL);
    bool ignored = false;
    EACH (char, pattern, lesson->check->ignore)
        if (g_pattern_match_simple(pattern, name)) {
            g_hash_table_add(lesson->used_patterns, pattern);
            ignored = true;
        }
    return ignored;
}

/* A pattern may name a JSON column, and so all that is inside it. */
static void mask_ignored(struct lesson *lesson, const char *table, json_t *masks)
{
    g_autoptr(json_t) fields = lesson->check->ignore->len
                                   ? fields_of_table(json_object_get(lesson->runs->clean, table))
                                   : NULL;
    const char *path;
    json_t *values;
    json_object_foreach (fields, path, values)
        for (size_t length = 0; length < strlen(path); length++) {
            length += strcspn(path + length, ".");
            g_autofree char *start = g_strndup(path, length);
            if (!is_ignored(lesson, table, start))
                continue;
            json_object_set_new(masks, start, json_integer(MASK_FIELD));
            lines_add(lesson->lists[IGNORED], "%s.%s", table, start);
            break;
        }
}

/* A label may spell a name with or without its schema. */
static bool is_among_labels(json_t *labels, const char *table)
{
    const char *label;
    json_t *unused;
    json_object_foreach (labels, label, unused)
        if (strstr(label, leaf_name(table)))
            return true;
    return false;
}

/* A start may seed a table that messages then change inside a procedure, where no label shows it.
 */
static bool is_background(const struct rehearsals *runs, const char *table, const json_t *masks)
{
    const json_t *idle = json_object_get(runs->idle, table);
    return !is_among_labels(runs->writes, table) &&
           tables_differ(idle, json_object_get(runs->seed, table), NULL) &&
           (is_among_labels(runs->housekeeping, table) ||
            !tables_differ(idle, json_object_get(runs->clean, table), masks));
}

static bool differs_from_clean(const struct lesson *lesson, const json_t *run, const char *table)
{
    const json_t *masks = json_object_get(lesson->rules, table);
    return !json_is_null(masks) &&
           tables_differ(json_object_get(run, table), json_object_get(lesson->runs->clean, table),
                         masks);
}

static void leave_out(struct lesson *lesson, enum topic topic, const char *table)
{
    json_object_set_new(lesson->rules, table, json_null());
    mention(lesson, topic, table, NULL);
}

static void learn_variation(struct lesson *lesson, const char *table, const json_t *rows)
{
    const struct rehearsals *runs = lesson->runs;
    if (is_ignored(lesson, table, NULL)) {
        leave_out(lesson, IGNORED, table);
        return;
    }
    if (json_is_null(rows)) {
        leave_out(lesson, UNSEEN, table);
        return;
    }
    json_t *masks = varying_fields(rows, json_object_get(runs->shifted, table));
    json_object_set_new(lesson->rules, table, masks);
    if (!lesson->check->text && is_background(runs, table, masks)) {
        leave_out(lesson, BACKGROUND, table);
        return;
    }
    const char *path;
    json_t *mask;
    json_object_foreach (masks, path, mask)
        mention(lesson, VARYING, table, path);
    mask_ignored(lesson, table, masks);
    if (g_str_has_prefix(table, PUBLISHES_TO)) /* They tell of the try, but for an id. */
        json_object_set_new(masks, "headers", json_integer(MASK_FIELD));
    if (!differs_from_clean(lesson, runs->shifted, table))
        return;
    lines_add(lesson->result->reasons,
              "%s: two clean runs left different rows in %s, so it cannot be compared; leave it "
              "out with `ignore`, or give `effects`",
              lesson->check->name, table);
    leave_out(lesson, UNSEEN, table);
}

static void learn_bookkeeping(struct lesson *lesson, const struct subject *table)
{
    if (table->acts_elsewhere && lesson->runs->twice && is_named_like_a_log(table->name) &&
        only_records_deliveries(table) &&
        differs_from_clean(lesson, lesson->runs->twice, table->name)) {
        leave_out(lesson, BOOKKEEPING, table->name);
        return;
    }
    g_autoptr(json_t) masks = json_object();
    mask_bookkeeping(table, masks);
    const char *path;
    json_t *mask;
    json_object_foreach (masks, path, mask)
        mention(lesson, BOOKKEEPING, table->name, path);
    json_object_update(json_object_get(lesson->rules, table->name), masks);
}

static void learn_repeats(struct lesson *lesson, const struct subject *topic)
{
    json_t *paths = ids_of_publishes(topic);
    for (size_t i = 0; i < json_array_size(paths); i++)
        mention(lesson, REPEATABLE, bare_name(topic->name), row_value(paths, i));
    json_object_set_new(json_object_get(lesson->rules, topic->name), REPEAT_IDS, paths);
}

static void list_changed(struct lesson *lesson)
{
    g_ptr_array_set_size(lesson->lists[COMPARED], 0);
    const char *table;
    json_t *rows;
    json_object_foreach (lesson->runs->clean, table, rows)
        if (differs_from_clean(lesson, lesson->runs->idle, table))
            mention(lesson, COMPARED, table, NULL);
}

static bool is_effect(const struct subject *table)
{
    return is_outside(table->name) || !only_records_deliveries(table);
}

static void learn_records(struct lesson *lesson)
{
    g_auto(Contents) contents = contents_of(lesson->runs->sent);
    const GPtrArray *changed = lesson->lists[COMPARED];
    g_autofree struct subject *tables = g_new0(struct subject, changed->len);
    unsigned effects = 0;
    EACH (const char, table, changed) {
        const json_t *rows = json_object_get(lesson->runs->clean, table);
        bool gained_rows =
            json_array_size(rows) > json_array_size(json_object_get(lesson->runs->idle, table));
        tables[table_index] =
            (struct subject){table, fields_of_table(rows), gained_rows, false, &contents};
        effects += is_effect(&tables[table_index]);
    }
    for (guint i = 0; i < changed->len; i++) {
        struct subject *table = &tables[i];
        table->acts_elsewhere = effects > is_effect(table);
        if (g_str_has_prefix(table->name, PUBLISHES_TO))
            learn_repeats(lesson, table);
        else if (!is_outside(table->name))
            learn_bookkeeping(lesson, table);
        json_decref(table->fields);
    }
    const char *name; // NOLINT(clang-analyzer-unix.Malloc): it overlooks g_autofree.
    json_t *value;
    json_object_foreach (lesson->runs->clean, name, value)
        if (json_array_size(value) == 0 && !is_outside(name) &&
            !is_among_labels(lesson->runs->writes, name) && is_named_like_an_error_log(name))
            leave_out(lesson, BOOKKEEPING, name);
    json_object_foreach (lesson->runs->writes, name, value)
        if (strstr(name, " to ") && !g_str_has_prefix(name, PUBLISHES_TO) &&
            !json_object_get(lesson->runs->clean, name))
            mention(lesson, UNSEEN, name, NULL);
    list_changed(lesson);
}

/* A consumer that ignores or rejects each message may still take note of it. */
static bool only_takes_note(const GPtrArray *changed)
{
    EACH (const char, table, changed)
        if (is_outside(table) ||
            !(is_named_like_an_inbox(table) || is_named_like_an_error_log(table)))
            return false;
    return true;
}

static void report(struct lesson *lesson)
{
    const struct check_spec *check = lesson->check;
    if (lesson->lists[COMPARED]->len == 0)
        lines_add(lesson->result->reasons,
                  "%s: the messages made no difference to %s, so there is no outcome to compare",
                  check->name,
                  check->text ? "what `effects` returns"
                              : "any table, sink or topic that is compared");
    else if (only_takes_note(lesson->lists[COMPARED]))
        lines_add(lesson->result->reasons,
                  "%s: the messages changed only records of their arrival or failure, such as %s; "
                  "if that is their effect, name it in `effects`",
                  check->name, (char *)lesson->lists[COMPARED]->pdata[0]);
    EACH (char, pattern, check->ignore)
        if (!g_hash_table_contains(lesson->used_patterns, pattern))
            lines_add(lesson->result->notes, "%s: `ignore: %s` matches nothing in the clean run",
                      check->name, pattern);
    for (enum topic topic = check->text ? VARYING : COMPARED; topic < TOPIC_COUNT; topic++) {
        g_ptr_array_add(lesson->lists[topic], NULL);
        g_autofree char *list = g_strjoinv(", ", (char **)lesson->lists[topic]->pdata);
        g_autofree char *line = text_excerpt(list, strlen(list), 2000);
        if (*line)
            lines_add(lesson->result->notes, "%s: %s: %s", check->name, headings[topic], line);
    }
}

bool outcome_suspects_log(json_t *snapshot)
{
    const char *table;
    json_t *rows;
    json_object_foreach (snapshot, table, rows)
        if (json_array_size(rows) > 0 && is_named_like_a_log(table))
            return true;
    return false;
}

json_t *outcome_learn(const struct check_spec *check, const struct rehearsals *runs,
                      struct trial_result *result)
{
    g_autoptr(GHashTable) used_patterns = g_hash_table_new(NULL, NULL);
    struct lesson lesson = {check, runs, result, json_object(), {0}, used_patterns};
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
        lesson.lists[topic] = g_ptr_array_new_with_free_func(g_free);
    const char *table;
    json_t *rows;
    json_object_foreach (runs->clean, table, rows)
        learn_variation(&lesson, table, rows);
    list_changed(&lesson);
    if (!check->text)
        learn_records(&lesson);
    report(&lesson);
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
        g_ptr_array_unref(lesson.lists[topic]);
    return lesson.rules;
}
