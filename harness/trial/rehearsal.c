/* Runs a trial, after the rehearsals that it needs. Those of the clean run give the baseline. */
#include "check/outcome/outcome.h"
#include "trial/take.h"

typedef struct stage {
    struct rig *rig;
    const struct trial_order *asked;
    struct trial_order order; /* Of the trial that is open. */
    struct take take;
    struct schedule *no_faults;
    json_t *housekeeping, *selection;
    struct rehearsals runs;
} Stage;

static void stage_clear(struct stage *stage)
{
    struct rehearsals *runs = &stage->runs;
    json_t *owned[] = {stage->housekeeping, stage->selection, runs->seed,   runs->idle, runs->clean,
                       runs->shifted,       runs->twice,      runs->writes, runs->sent};
    for (size_t i = 0; i < G_N_ELEMENTS(owned); i++)
        json_decref(owned[i]);
    take_clear(&stage->take);
    schedule_free(stage->no_faults);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stage, stage_clear)

static void set_stage(struct stage *stage, const struct schedule *schedule, struct take take)
{
    if (stage->rig->trial)
        trial_end(stage->rig->trial);
    take_clear(&stage->take);
    stage->take = take;
    stage->order = *stage->asked;
    stage->order.schedule = schedule;
    stage->order.take = &stage->take;
}

static struct trial *rehearse(struct stage *stage, struct take take)
{
    set_stage(stage, stage->no_faults, take);
    return trial_play(stage->rig, &stage->order, stage->housekeeping);
}

static bool went_well(const struct trial *trial)
{
    return !trial->error && !trial->cut_short && !trial->abandoned &&
           trial->result->findings->len == 0;
}

static json_t *snapshot_of(struct trial *trial)
{
    return went_well(trial) ? snapshot_take(trial, &trial->error) : NULL;
}

static json_t *writes_of(const struct trial *trial)
{
    return history_writes(trial->result->history, 0, G_MAXUINT);
}

/* Some libraries never stop writing. What the services keep doing with no workload is not a step.
 */
static struct trial *learn_housekeeping(struct stage *stage)
{
    set_stage(stage, stage->no_faults, (struct take){0});
    stage->order.cold = stage->order.careful = false;
    struct trial *trial = trial_play_idle(stage->rig, &stage->order);
    if (trial->error)
        return trial;
    stage->housekeeping = steps_housekeeping(trial);
    stage->runs.seed = json_incref(stage->take.seed);
    if (trial->scenario->outcome)
        stage->runs.idle = snapshot_take(trial, NULL);
    return trial;
}

/* Any other check may count on every message. */
static bool can_leave_out(const struct scenario *scenario)
{
    EACH (const struct entry, entry, scenario->workload)
        if (entry->kind == ENTRY_CHECK)
            return false;
    return scenario->sampled && scenario->outcome && scenario->checks->len == 1 &&
           !scenario->parked;
}

/* From each thing that the whole workload writes, to the place of the first entry that does. */
static json_t *first_writers(const struct trial *whole)
{
    const GArray *starts = whole->order->take->entry_starts;
    json_t *firsts = json_object(), *count;
    for (guint i = 0; i < starts->len; i++) {
        guint end = i + 1 < starts->len ? g_array_index(starts, guint, i + 1) : G_MAXUINT;
        g_autoptr(json_t) writes =
            history_writes(whole->result->history, g_array_index(starts, guint, i), end);
        const char *name;
        json_object_foreach (writes, name, count)
            if (!json_object_get(firsts, name))
                json_object_set_new(firsts, name, json_integer(i));
    }
    return firsts;
}

/* Adds the messages that write what this trial did not. False if there is none. */
static bool add_missed_writers(struct stage *stage, const struct trial *trial, json_t *firsts)
{
    g_autoptr(json_t) writes = writes_of(trial);
    bool missed = false;
    const char *name;
    json_t *place;
    json_object_foreach (firsts, name, place)
        if (!json_object_get(writes, name)) {
            json_array_append(json_object_get(stage->selection, "extra"), place);
            missed = true;
        }
    return missed;
}

static void select_whole_beginning(struct stage *stage)
{
    json_int_t last = 0;
    EACH (const struct entry, entry, stage->rig->scenario->workload)
        if (entry->message && entry->message->sampled)
            last = entry_index;
    const json_t *extra = json_object_get(stage->selection, "extra");
    for (size_t i = 0; i < json_array_size(extra); i++)
        last = MAX(last, json_integer_value(json_array_get(extra, i)));
    json_object_set_new(stage->selection, "through", json_integer(last));
}

static const char *shelf_name(const struct stage *stage, bool whole)
{
    static const char *const names[2][2] = {{"some", "all"}, {"some careful", "all careful"}};
    return names[stage->asked->careful][whole || !stage->selection];
}

/* Keeps what a run without faults left, for this lane's trials. NULL if it did not end well. */
static json_t *shelve(struct stage *stage, struct trial *trial)
{
    json_t *rows = snapshot_of(trial);
    if (!rows)
        return NULL;
    json_t *outcome = json_pack("{so so}", "rows", rows, "writes", writes_of(trial));
    json_object_set_new(stage->rig->outcomes, shelf_name(stage, !stage->take.selection), outcome);
    return outcome;
}

/* The sample may stand for the file only if it is accepted, and writes all that the file does.
 * Otherwise its messages need those before them. Returns the last clean run. */
static struct trial *select_messages(struct stage *stage)
{
    struct trial *trial = rehearse(stage, (struct take){0});
    if (!went_well(trial) || !can_leave_out(trial->scenario))
        return trial;
    if (!shelve(stage, trial))
        return trial;
    g_autoptr(json_t) firsts = first_writers(trial);
    stage->selection = json_pack("{s[]}", "extra");
    for (int round = 0; round < 2; round++) {
        trial = rehearse(stage, (struct take){.selection = stage->selection});
        if (!went_well(trial))
            break;
        if (!add_missed_writers(stage, trial, firsts))
            return trial;
    }
    select_whole_beginning(stage);
    return trial->error ? trial : rehearse(stage, (struct take){.selection = stage->selection});
}

/* A consumer may treat the messages otherwise on another day. Then what differs is no noise. */
static struct trial *vary_clean_run(struct stage *stage)
{
    struct rehearsals *runs = &stage->runs;
    struct trial *trial =
        rehearse(stage, (struct take){.selection = stage->selection, .shifted = true});
    g_autoptr(json_t) writes = writes_of(trial);
    if (!trial->error && !(went_well(trial) && json_equal(writes, runs->writes)))
        trial = rehearse(stage, (struct take){.selection = stage->selection});
    runs->shifted = snapshot_of(trial);
    if (!runs->shifted || !outcome_suspects_log(runs->clean))
        return trial;
    trial = rehearse(stage, (struct take){.selection = stage->selection, .twice = true});
    runs->twice = snapshot_of(trial);
    return trial;
}

/* Returns the result of `trial`, the clean run, with the rules for comparing others to it. */
static struct trial_result *learn_outcome(struct stage *stage, struct trial *trial, GError **error)
{
    const struct check_spec *check = trial->scenario->outcome;
    struct rehearsals *runs = &stage->runs;
    runs->clean = json_incref(json_object_get(shelve(stage, trial), "rows"));
    runs->writes = writes_of(trial);
    runs->sent = snapshot_of_sent(trial);
    runs->housekeeping = stage->housekeeping;
    g_autoptr(TrialResult) result = trial_finish(trial, error);
    if (!result || !runs->clean)
        return g_steal_pointer(&result);
    trial = vary_clean_run(stage);
    if (!runs->shifted || trial->error)
        return trial_finish(trial, error);
    json_object_set_new(result->baseline, "rules", outcome_learn(check, runs, result));

    trial_end(trial);
    return g_steal_pointer(&result);
}

static struct trial_result *run_clean(struct stage *stage, GError **error)
{
    struct trial *trial = learn_housekeeping(stage);
    if (trial->error)
        return trial_finish(trial, error);
    trial = select_messages(stage);
    if (went_well(trial))
        take_note_sample(trial);
    if (stage->selection)
        json_object_set(trial->result->baseline, "selection", stage->selection);
    return trial->scenario->outcome ? learn_outcome(stage, trial, error)
                                    : trial_finish(trial, error);
}

/* Each lane has applied the schema itself, so the ids and times in its first rows are its own. A
 * trial can only be compared with a clean run of its lane. */
static json_t *own_clean_run(struct stage *stage, bool whole, GError **error)
{
    const char *name = shelf_name(stage, whole);
    if (json_object_get(stage->rig->outcomes, name))
        return json_object_get(stage->rig->outcomes, name);
    struct trial *trial =
        rehearse(stage, (struct take){.selection = whole ? NULL : stage->selection});
    json_t *outcome = shelve(stage, trial);
    if (trial->error)
        trial_finish(trial, error);
    return outcome;
}

static struct trial_result *run_faulted(struct stage *stage, GError **error)
{
    const struct trial_order *asked = stage->asked;
    stage->housekeeping = json_incref(json_object_get(asked->baseline, "housekeeping"));
    stage->selection = json_incref(json_object_get(asked->baseline, "selection"));
    bool whole = false;
    EACH (const struct fault, fault, asked->schedule->faults)
        whole |= fault->variant == VARIANT_ALL;
    GError *failure = NULL;
    json_t *clean =
        json_object_get(asked->baseline, "rules") ? own_clean_run(stage, whole, &failure) : NULL;
    if (failure) {
        g_propagate_error(error, failure);
        return NULL;
    }
    set_stage(stage, asked->schedule,
              (struct take){
                  .selection = whole ? NULL : stage->selection, .twice = whole, .clean = clean});
    struct trial *trial = trial_play(stage->rig, &stage->order, stage->housekeeping);
    if (trial->scenario->outcome && !clean)
        lines_add(
            trial->result->reasons,
            "%s: a run without faults did not end well, so there is no outcome to compare with",
            trial->scenario->outcome->name);
    return trial_finish(trial, error);
}

struct trial_result *rig_run(struct rig *rig, const struct trial_order *order, GError **error)
{
    if (!rig->outcomes)
        rig->outcomes = json_object();
    g_auto(Stage) stage = {.rig = rig, .asked = order, .no_faults = schedule_new()};
    return order->baseline ? run_faulted(&stage, error) : run_clean(&stage, error);
}
