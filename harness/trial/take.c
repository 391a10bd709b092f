/* Which messages of a long file a trial plays, and which of their steps have windows. */
#include "trial/take.h"

#include "model/words.h"

/* Every part of a date or time that a trial can run into must differ. */
#define SHIFT_US (25 * HOUR_US + MINUTE_US + SECOND_US)

#define DRAW_SERIALS                                                                               \
    "SELECT count(nextval(seqrelid)) FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid, "       \
    "generate_series(1, 101) WHERE relpersistence <> 't' AND seqmax::numeric - seqmin > 10000"

/* Of the steps of one kind: a message that takes a path of its own has windows there, and a worker
 * that handles a whole file in one go has not too many. */
enum { FIRST_STEPS = 2, STEPS_PER_ENTRY = 64 };

void take_prepare(struct trial *trial)
{
    struct take *take = trial->order->take;
    take->entry_starts = g_array_new(false, false, sizeof(guint));
    take->first_in_entry = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (trial->sightings && trial->scenario->outcome)
        take->seed = snapshot_take(trial, NULL);
    if (!take->shifted || !postgres_do(trial->rig->postgres, DRAW_SERIALS, &trial->error) ||
        on_real_time(trial))
        return;
    clock_jump(&trial->lane->clock, SHIFT_US);
    lane_wake_sleepers(trial->lane);
}

void take_clear(struct take *take)
{
    g_clear_pointer(&take->seed, json_decref);
    g_clear_pointer(&take->entry_starts, g_array_unref);
    g_clear_pointer(&take->first_in_entry, g_hash_table_unref);
}

static bool is_sampled(const struct trial *trial, const struct entry *entry)
{
    const json_t *extra = json_object_get(trial->order->take->selection, "extra");
    for (size_t i = 0; i < json_array_size(extra); i++)
        if (trial->scenario->workload->pdata[json_integer_value(json_array_get(extra, i))] == entry)
            return true;
    return !entry->message || entry->message->sampled;
}

GPtrArray *take_entries(const struct trial *trial)
{
    const json_t *selection = trial->order->take->selection;
    json_int_t through = json_integer_value(json_object_get(selection, "through"));
    GPtrArray *entries = g_ptr_array_new();
    EACH (struct entry, entry, trial->scenario->workload)
        if (!selection || entry_index <= through || is_sampled(trial, entry))
            g_ptr_array_add(entries, entry);
    return entries;
}

void take_begin_entry(struct trial *trial, const struct entry *entry)
{
    struct take *take = trial->order->take;
    g_array_append_val(take->entry_starts, trial->result->history->events->len);
    g_hash_table_remove_all(take->first_in_entry);
    take->sharing = !is_sampled(trial, entry);
}

bool take_has_windows(struct trial *trial, const struct history_event *step)
{
    struct take *take = trial->order->take;
    if (!trial->scenario->sampled)
        return true;
    if (take->twice || take->sharing)
        return !take->twice && step->n <= FIRST_STEPS;
    g_autofree char *kind = g_strdup_printf("%s %d %s", step->actor, step->step, step->label);
    if (!g_hash_table_contains(take->first_in_entry, kind))
        g_hash_table_insert(take->first_in_entry, g_strdup(kind),
                            g_memdup2(&step->n, sizeof step->n));
    return step->n < *(unsigned *)g_hash_table_lookup(take->first_in_entry, kind) + STEPS_PER_ENTRY;
}

/* Returns the place after the last message of the file that starts at `start`. */
static guint note_file(const struct trial *trial, guint start)
{
    const GPtrArray *entries = trial->scenario->workload;
    const char *file = ((struct entry *)entries->pdata[start])->message->file;
    g_autoptr(GString) lines = g_string_new("");
    guint end = start, sampled = 0;
    for (; end < entries->len; end++) {
        const struct entry *entry = entries->pdata[end];
        if (!entry->message || entry->message->file != file)
            break;
        if (is_sampled(trial, entry))
            g_string_append_printf(lines, "%s%d", sampled++ ? ", " : "", entry->message->line);
    }
    if (sampled < end - start)
        lines_add(
            trial->result->notes,
            "%s: %u of %u messages were sampled, and the others share their windows: line%s %s",
            file, sampled, end - start, plural(sampled), lines->str);
    return end;
}

void take_note_sample(const struct trial *trial)
{
    const GPtrArray *entries = trial->scenario->workload;
    for (guint i = 0; i < entries->len;)
        i = ((struct entry *)entries->pdata[i])->message ? note_file(trial, i) : i + 1;
}
