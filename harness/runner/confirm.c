/* Decides, by running it again, whether a failure is reproduced, a race, or the clock's doing. */
#include "runner/confirm.h"
#include "explore/shrink.h"

/* To be dropped, a failure must follow the clock this often each way. A race that ignores the
 * clock does so at most once in 256 times. */
enum { TRIES_EACH_WAY = 4, RETRIES = 2 * TRIES_EACH_WAY - 1, LATE_ROUNDS = 3 };

static const struct manner coarse = {.cold = true, .with_logs = true};

static bool failed(const struct trial_result *trial)
{
    return trial->findings->len > 0;
}

static GPtrArray *runs_new(guint count)
{
    GPtrArray *runs = g_ptr_array_new_full(count, (GDestroyNotify)trial_result_free);
    g_ptr_array_set_size(runs, (int)count);
    return runs;
}

static bool start_replay(struct pool *pool, const struct sighting *sighting, struct manner manner,
                         GPtrArray *runs, guint index, GError **error)
{
    g_autofree char *schedule = schedule_text(sighting->struck);
    return pool_start(pool, schedule, manner, (struct trial_result **)&runs->pdata[index], error);
}

static struct trial_result *take_run(GPtrArray *runs, guint index)
{
    return g_steal_pointer(&runs->pdata[index]);
}

static bool is_coarse_turn(guint index)
{
    return index % 2 == 1;
}

/* `runs` alternate between the careful clock and the coarse one. */
static void weigh_runs(const struct confirmation *confirmation, struct sighting *sighting,
                       GPtrArray *runs)
{
    bool follows_clock = !confirmation->seen_careful;
    guint recurrence = 0;
    EACH (const struct trial_result, run, runs) {
        if (is_coarse_turn(run_index)) {
            follows_clock &= failed(run);
            recurrence = failed(run) ? run_index : recurrence;
        } else if (failed(run)) {
            sighting->standing = STANDING_REPRODUCED;
            sighting_believe(sighting, take_run(runs, run_index));
            return;
        } else {
            /* A run that missed its window, or could not be judged, clears nothing. */
            follows_clock &=
                run->reasons->len == 0 && run->faults_struck >= sighting->struck->faults->len;
        }
    }
    sighting->standing = follows_clock ? STANDING_DROPPED : STANDING_RACE;
    if (follows_clock) {
        sighting_believe(sighting, take_run(runs, 0));
        g_ptr_array_add(confirmation->dropped, sighting);
    } else if (recurrence && !confirmation->seen_careful) {
        sighting_believe(sighting, take_run(runs, recurrence)); /* It has logs. */
    }
}

/* Takes `first`, the careful replay that has been made. */
static bool judge(const struct confirmation *confirmation, struct sighting *sighting,
                  struct trial_result *first, GError **error)
{
    g_autoptr(GPtrArray) runs = runs_new(failed(first) ? 1 : 1 + RETRIES);
    runs->pdata[0] = first;
    for (guint i = 1; i < runs->len; i++) {
        if (!start_replay(confirmation->pool, sighting, is_coarse_turn(i) ? coarse : MANNER_CAREFUL,
                          runs, i, error))
            return false;
    }
    if (!pool_drain(confirmation->pool, error))
        return false;
    weigh_runs(confirmation, sighting, runs);
    return true;
}

struct shrinking {
    struct pool *pool;
    struct sighting *sighting;
    GError *error;
};

static bool still_fails(const struct schedule *candidate, void *context)
{
    struct shrinking *shrinking = context;
    if (shrinking->error)
        return false;
    g_autofree char *text = schedule_text(candidate);
    g_autoptr(TrialResult) run = pool_run(shrinking->pool, text, MANNER_CAREFUL, &shrinking->error);
    if (!run || run->faults_struck < candidate->faults->len)
        return false;
    EACH (const struct finding, finding, shrinking->sighting->trial->findings) {
        if (!trial_finding_like(run, finding))
            return false;
    }
    sighting_shrink_to(shrinking->sighting, g_steal_pointer(&run));
    return true;
}

static bool shrink(struct pool *pool, struct sighting *sighting, GError **error)
{
    struct shrinking shrinking = {.pool = pool, .sighting = sighting};
    g_autoptr(Schedule) struck = schedule_struck(sighting->trial);
    schedule_shrink(struck, still_fails, &shrinking);
    if (shrinking.error)
        g_propagate_error(error, shrinking.error);
    return !shrinking.error;
}

static bool confirm_round(const struct confirmation *confirmation, const GPtrArray *round,
                          GError **error)
{
    struct pool *pool = confirmation->pool;
    g_autoptr(GPtrArray) runs = runs_new(round->len);
    EACH (const struct sighting, sighting, round) {
        if (!start_replay(pool, sighting, MANNER_CAREFUL, runs, sighting_index, error))
            return false;
    }
    if (!pool_drain(pool, error))
        return false;
    EACH (struct sighting, sighting, round) {
        if (!judge(confirmation, sighting, take_run(runs, sighting_index), error))
            return false;
        if (sighting->standing == STANDING_REPRODUCED && !shrink(pool, sighting, error))
            return false;
    }
    return true;
}

/* One sighting for each cause that is not settled. Causes often share one. */
static GPtrArray *next_round(const GPtrArray *sightings)
{
    GPtrArray *round = g_ptr_array_new();
    g_autoptr(GPtrArray) causes = causes_group(sightings);
    EACH (const struct cause, cause, causes) {
        struct sighting *sighting = cause_next_to_confirm(cause);
        if (sighting && !g_ptr_array_find(round, sighting, NULL))
            g_ptr_array_add(round, sighting);
    }
    return round;
}

bool confirm_causes(const struct confirmation *confirmation, const GPtrArray *sightings,
                    GError **error)
{
    for (unsigned late_rounds = 0; late_rounds < LATE_ROUNDS;) {
        late_rounds += g_get_monotonic_time() >= confirmation->deadline_us;
        g_autoptr(GPtrArray) round = next_round(sightings);
        if (round->len == 0)
            break;
        if (!confirm_round(confirmation, round, error))
            return false;
    }
    return true;
}
