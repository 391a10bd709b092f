/* One line for each event, with tabs between its members. */
#include "model/digest.h"

#include "model/words.h"

#include <inttypes.h>
#include <string.h>

enum { EVENTS_MAX = 48, TEXT_MAX_CHARS = 200 };
enum { KIND, ACTOR, REPLICA, LABEL, DETAIL, PEER, WITNESS, NUMBER, OUTCOME, AGAIN, MEMBER_COUNT };

static void append_text(GString *digest, const char *text)
{
    g_autofree char *line = text ? text_excerpt(text, strlen(text), TEXT_MAX_CHARS) : NULL;
    g_string_append_c(g_string_append(digest, line ? line : ""), '\t');
}

static void append_event(GString *digest, const struct history_event *event)
{
    bool step = event->kind == EVENT_STEP;
    g_string_append_printf(digest, "%s\t%s\t%u\t",
                           step ? step_kind_names[event->step] : event_kind_names[event->kind],
                           event->actor, event->replica);
    append_text(digest, event->label);
    append_text(digest, event->detail);
    append_text(digest, event->peer);
    append_text(digest, event->witness);
    g_string_append_printf(digest, "%" PRId64 "\t%d\t%d\n", step ? event->n : event->jump_us,
                           event->outcome, event->again);
}

char *digest_of(const struct history *history, const struct schedule *schedule)
{
    if (schedule->faults->len != 1)
        return NULL;
    const struct window *window = &((struct fault *)schedule->faults->pdata[0])->window;
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    EACH (struct history_event, event, history->events) {
        bool at_window = event_is_like(event, window);
        bool begun = kept->len > 0 || at_window || event->kind == EVENT_WORKLOAD;
        if (begun && (at_window || !event_is_minor(event)))
            g_ptr_array_add(kept, event);
    }
    if (kept->len == 0 || kept->len > EVENTS_MAX)
        return NULL;
    g_autoptr(GString) digest = g_string_new(NULL);
    EACH (const struct history_event, event, kept)
        append_event(digest, event);
    return g_strndup(digest->str, digest->len - 1);
}

static bool add_event(struct history *history, const char *line)
{
    g_auto(GStrv) members = g_strsplit(line, "\t", -1);
    guint64 outcome;
    if (g_strv_length(members) != MEMBER_COUNT ||
        !g_ascii_string_to_unsigned(members[OUTCOME], 10, 0, OUTCOME_COUNT - 1, &outcome, NULL))
        return false;
    int step = words_index(step_kind_names, STEP_KIND_COUNT, members[KIND]);
    int kind =
        step >= 0 ? EVENT_STEP : words_index(event_kind_names, EVENT_KIND_COUNT, members[KIND]);
    if (kind < 0)
        return false;
    struct history_event *event =
        history_add(history, kind, 0, members[ACTOR], members[LABEL], members[DETAIL]);
    int64_t number = g_ascii_strtoll(members[NUMBER], NULL, 10);
    event->replica = (unsigned)g_ascii_strtoull(members[REPLICA], NULL, 10);
    event->step = MAX(step, 0);
    event->n = kind == EVENT_STEP ? (unsigned)number : 0;
    event->jump_us = kind == EVENT_JUMP ? number : 0;
    event->peer = *members[PEER] ? g_strdup(members[PEER]) : NULL;
    event->witness = *members[WITNESS] ? g_strdup(members[WITNESS]) : NULL;
    event->outcome = outcome;
    event->again = *members[AGAIN] == '1';
    return true;
}

struct history *digest_history(const char *digest)
{
    g_autoptr(History) history = history_new();
    g_auto(GStrv) lines = g_strsplit(digest, "\n", -1);
    for (char **line = lines; *line; line++)
        if (!add_event(history, *line))
            return NULL;
    return g_steal_pointer(&history);
}
