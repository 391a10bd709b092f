/* Decides when the word of the checks is final. */
#include "trial/fault.h"
#include "trial/hearing.h"
#include "trial/vigil.h"

/* More time could still bring what is missing. Nothing takes back what has happened. */
static bool time_could_cure(const struct finding *finding)
{
    return finding->kind == VIOLATION_LOST || finding->kind == VIOLATION_STUCK ||
           finding->kind == VIOLATION_INVARIANT || finding->kind == VIOLATION_PHANTOM;
}

static bool time_could_cure_all(const struct trial_result *verdict)
{
    EACH (struct finding, finding, verdict->findings)
        if (!time_could_cure(finding))
            return false;
    return verdict->findings->len > 0;
}

static void move_all(GPtrArray *from, GPtrArray *to)
{
    while (from->len > 0)
        g_ptr_array_add(to, g_ptr_array_steal_index(from, 0));
}

static bool waited_long_enough(const struct trial *trial)
{
    return horizon_us(trial) >= trial->scenario->recover_within_us;
}

static void accept_verdict(struct trial *trial, struct trial_result *verdict)
{
    struct trial_result *result = trial->result;
    for (guint i = verdict->findings->len; !waited_long_enough(trial) && i-- > 0;) {
        const struct finding *finding = verdict->findings->pdata[i];
        if (!time_could_cure(finding))
            continue;
        lines_add(result->reasons,
                  "%s: %s, but on real time `recover_within` could not be waited out; set it to 2m "
                  "or less",
                  finding->check, finding->message);
        g_ptr_array_remove_index(verdict->findings, i);
    }
    move_all(verdict->findings, result->findings);
    move_all(verdict->counts, result->counts);
    move_all(verdict->readings, result->readings);
    move_all(verdict->reasons, result->reasons);
    move_all(verdict->notes, result->notes);
}

struct adjournment {
    bool finally;
    int64_t last_activity_us; /* At the last hearing. */
    bool grace_over;
};

static void end_grace(struct trial *, void *adjournment)
{
    ((struct adjournment *)adjournment)->grace_over = true;
}

/* With no fault to recover from, a check in the workload gets only `settle_within`. */
static bool has_run_out(const struct trial *trial, const struct adjournment *adjournment)
{
    return adjournment->grace_over && !adjournment->finally && trial->result->faults_struck == 0;
}

static bool may_have_changed(struct trial *trial, void *subject)
{
    const struct adjournment *adjournment = subject;
    if (faults_active(trial))
        return false;
    return has_run_out(trial, adjournment) ||
           (trial->last_activity_us > adjournment->last_activity_us &&
            (!adjournment->finally || settle_is_complete(trial)));
}

static bool objects(const struct trial_result *verdict, const char *check)
{
    EACH (struct finding, finding, verdict->findings)
        if (g_str_equal(finding->check, check))
            return true;
    return false;
}

/* Offending rows go away when work is finished late, but also when the evidence is pruned. */
static void doubt_cures(const GPtrArray *checks, const struct trial_result *first,
                        struct trial_result *last)
{
    EACH (struct check_spec, check, checks)
        if (check->kind == CHECK_NONE && objects(first, check->name) && !objects(last, check->name))
            lines_add(last->reasons,
                      "check \"%s\" failed when nothing was owed any more, and held later; if that "
                      "was late work and "
                      "not pruning, let `pending` show it",
                      check->name);
}

/* Work can be owed where neither `pending` nor a backlog shows it. So nothing is called missing
 * before recovery has had all its time: the checks are heard again whenever something has happened.
 */
static void judge(struct trial *trial, const GPtrArray *checks, bool finally, bool has_time_left)
{
    if (trial->error || trial->cut_short)
        return;
    g_autoptr(json_t) missed = json_object();
    g_autoptr(TrialResult) first = hearing_hold(trial, checks, finally, missed);
    g_autoptr(TrialResult) last = NULL;
    struct adjournment adjournment = {.finally = finally};
    agenda_add(trial, WHEN_DUE, affordable_us(trial, trial->scenario->settle_within_us), end_grace,
               &adjournment);
    while (has_time_left && !trial->error && time_could_cure_all(last ? last : first)) {
        adjournment.last_activity_us = trial->last_activity_us;
        has_time_left = settle_until(trial, may_have_changed, &adjournment) &&
                        !has_run_out(trial, &adjournment);
        if (trial->error || trial->cut_short)
            break;
        trial_result_free(last);
        last = hearing_hold(trial, checks, finally, missed);
    }
    agenda_cancel(trial, end_grace, &adjournment);
    if (last && finally)
        doubt_cures(checks, first, last);
    if (!trial->error && !trial->cut_short)
        accept_verdict(trial, last ? last : first);
}

void judge_midway(struct trial *trial, const GPtrArray *checks)
{
    judge(trial, checks, false, true);
}

void judge_finally(struct trial *trial)
{
    vigil_begin(trial);
    bool settled = settle_finally(trial);
    if (!settled && !waited_long_enough(trial))
        lines_add(trial->result->reasons,
                  "on real time, work may still have been owed after 10s; give the scenario a "
                  "`pending` query, "
                  "or a `recover_within` of 2m or less, which is then waited out");
    judge(trial, trial->scenario->checks, true, settled);
    vigil_end(trial);
}
