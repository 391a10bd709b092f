/* The trial's loop, and how far the clock jumps in it.
 *
 * Following every timer is right but slow. Doubling the jump is fast and wrong both ways: it
 * outruns a handler that sleeps between its steps, and skips the poll that would find an expired
 * lease. So the clock follows the services' timers after any activity, and only then takes strides
 * that grow with the silence. A careful trial, which confirms a violation, follows them for much
 * longer. */
#include "trial/fault.h"

#include "lane/connections.h"
#include "trial/real_time.h"

#define LONGEST_JUMP_US (15 * MINUTE_US)
#define RESTLESS_AFTER_CPU_US (15 * SECOND_US)
#define RESTLESS_AFTER_REAL_US (3 * MINUTE_US)
#define STALE_AFTER_REAL_US (5 * MINUTE_US)

/* On real time: the longest fault or lull, the usual wait for recovery, and the longest. */
#define REAL_SPAN_US (2 * SECOND_US)
#define REAL_HORIZON_US (10 * SECOND_US)
#define LONGEST_REAL_HORIZON_US (2 * MINUTE_US)
#define REAL_TICK_US (20 * MILLISECOND_US)

static const struct pace {
    unsigned exact_jumps;  /* After activity, this many follow the timers. */
    int64_t silence_parts; /* Later ones may be this part of the silence so far. */
    unsigned loop_steps;   /* This many steps with nothing new are a loop, not activity. */
} coarse = {0, 4, 300}, careful = {200, 16, 3000};

static const struct pace *pace_of(const struct trial *trial)
{
    return trial->order->careful ? &careful : &coarse;
}

bool on_real_time(const struct trial *trial)
{
    return trial->rig->deaf || trial->rig->restless;
}

int64_t affordable_us(const struct trial *trial, int64_t duration_us)
{
    return on_real_time(trial) ? MIN(duration_us, REAL_SPAN_US) : duration_us;
}

int64_t horizon_us(const struct trial *trial)
{
    int64_t wanted_us = trial->scenario->recover_within_us;
    if (trial->sightings)
        return affordable_us(trial, MAX(wanted_us, 10 * trial->scenario->settle_within_us));
    return on_real_time(trial) && wanted_us > LONGEST_REAL_HORIZON_US ? REAL_HORIZON_US : wanted_us;
}

static bool is_looping(const struct trial *trial)
{
    return trial->stale_steps > pace_of(trial)->loop_steps;
}

void settle_note_activity(struct trial *trial, bool novel)
{
    trial->stale_steps = novel ? 0 : trial->stale_steps + 1;
    if (novel)
        trial->last_novelty_real_us = g_get_monotonic_time();
    if (is_looping(trial))
        return;
    trial->last_activity_us = trial_now_us(trial);
    trial->jumps_since_activity = 0;
}

void settle_restart_horizon(struct trial *trial)
{
    trial->recovering_since_us = trial_now_us(trial);
    settle_note_activity(trial, true);
}

static int64_t silence_us(const struct trial *trial)
{
    return trial_now_us(trial) - trial->last_activity_us;
}

int64_t services_last_wake_us(struct trial *trial, const struct replica *except)
{
    int64_t limit_us = trial->scenario->settle_within_us;
    return clock_wakes(&trial->lane->clock, &trial->lane->tree, limit_us, &except->party).last_us;
}

/* Strides break whatever needs an unbroken run of short timers, such as a leader that must renew
 * its lease before it rescues jobs. So they grow from nothing again in the last stretch of a wait.
 */
static int64_t stride_us(const struct trial *trial, int64_t left_us)
{
    const struct pace *pace = pace_of(trial);
    if (trial->jumps_since_activity < pace->exact_jumps && !is_looping(trial))
        return 0;
    int64_t usual_us = silence_us(trial) / pace->silence_parts;
    if (trial->longest_stride_us)
        usual_us = MIN(usual_us, trial->longest_stride_us);
    int64_t until_stretch_us = left_us - trial->scenario->settle_within_us;
    if (left_us <= 0)
        return usual_us;
    return MIN(usual_us,
               until_stretch_us > 0 ? until_stretch_us : -until_stretch_us / pace->silence_parts);
}

static int64_t choose_jump_us(struct trial *trial, int64_t longest_us, int64_t left_us)
{
    int64_t wake_us = clock_wakes(&trial->lane->clock, &trial->lane->tree, 0, NULL).first_us;
    wake_us = MIN(wake_us, agenda_next_us(trial, WHEN_ROUGHLY));
    EACH (struct replica, replica, trial->rig->replicas)
        EACH (struct route, route, replica->routes) {
            wake_us = MIN(wake_us, route_next_wake_us(route, trial_now_us(trial)));
            longest_us = MIN(longest_us, route_max_jump_us(route));
        }
    return MIN(MAX(wake_us, stride_us(trial, left_us)), longest_us);
}

static void jump(struct trial *trial, int64_t duration_us)
{
    GPtrArray *events = trial->result->history->events;
    struct history_event *last = events->len ? events->pdata[events->len - 1] : NULL;
    if (!last || last->kind != EVENT_JUMP)
        last = history_add(trial->result->history, EVENT_JUMP,
                           trial_now_us(trial) - trial->began_us, "clock", "", "");
    last->jump_us += duration_us;
    clock_jump(&trial->lane->clock, duration_us);
    real_time_note_jump(trial, duration_us);
    lane_wake_sleepers(trial->lane);
    trial->jumps_since_activity++;
}

/* `left_us` is what remains of a long wait, or 0. */
static void pass_time(struct trial *trial, int64_t longest_us, int64_t left_us)
{
    trial->last_wait_began_us = trial_now_us(trial);
    longest_us = MIN(longest_us, agenda_next_us(trial, WHEN_DUE));
    if (on_real_time(trial) || real_time_holds_clock(trial))
        lane_await_event(trial->lane, MIN(longest_us, REAL_TICK_US));
    else
        jump(trial,
             choose_jump_us(trial, MIN(longest_us, real_time_longest_jump_us(trial)), left_us));
}

/* A service that keeps trying a peer that is away is retrying, and its timers must not be skipped.
 */
static void notice_refusals(struct trial *trial)
{
    unsigned refusals = 0;
    EACH (struct replica, replica, trial->rig->replicas)
        EACH (struct route, route, replica->routes)
            refusals += route->refused;
    if (refusals != trial->refusals)
        settle_note_activity(trial, false);
    trial->refusals = refusals;
}

static bool can_go_on(struct trial *trial)
{
    if (trial->error || trial->cut_short || !lane_goes_on(trial->lane, &trial->error))
        return false;
    EACH (struct server, server, trial->rig->servers)
        if (!server_survives(server, &trial->error))
            return false;
    /* That may be somebody's real data, and the workload must not reach it. */
    if (trial->starting && trial->lane->clock.page->stray_group) {
        trial->strayed = trial->cut_short = true;
        return false;
    }
    trial->cut_short = g_get_monotonic_time() - trial->last_novelty_real_us > STALE_AFTER_REAL_US;
    if (trial->cut_short)
        lines_add(trial->result->reasons,
                  "the services were busy for five minutes of real time with nothing new to show");
    return !trial->cut_short;
}

/* Something that never sleeps cannot be waited for. Then the trial goes on by real time. Processor
 * time decides that, or a slow start on a busy machine would count. */
static bool await_calm(struct trial *trial)
{
    struct rig *rig = trial->rig;
    int64_t busy_us = 0, last_cpu_us = INT64_MAX;
    while (can_go_on(trial)) {
        real_time_tick(trial);
        if (lane_await_quiet(trial->lane, rig->restless ? REAL_TICK_US : SECOND_US) &&
            !real_time_awaits_answer(trial)) {
            trial->last_quiet_real_us = g_get_monotonic_time();
            rig->restless = false;
            return can_go_on(trial);
        }
        int64_t cpu_us = tree_cpu_us(&trial->lane->tree);
        busy_us += MAX(cpu_us - last_cpu_us, 0);
        last_cpu_us = cpu_us;
        rig->restless |=
            busy_us > RESTLESS_AFTER_CPU_US ||
            g_get_monotonic_time() - trial->last_quiet_real_us > RESTLESS_AFTER_REAL_US;
        if (rig->restless) {
            tree_refresh(&trial->lane->tree);
            return can_go_on(trial);
        }
    }
    return false;
}

/* A handler that commits row after row looks like a loop, and a jump would time its request out. */
static bool may_be_a_long_handler(const struct trial *trial)
{
    enum { MOST_HANDLER_STEPS = 20000 };
    return trial->stale_steps < MOST_HANDLER_STEPS && client_is_waiting(trial) &&
           !client_was_refused(trial) && !faults_active(trial);
}

/* Does all that can be done without time passing. False if the trial cannot go on. */
static bool run_dry(struct trial *trial)
{
    while (await_calm(trial)) {
        if (services_tend(trial) || tasks_tend(trial) || real_time_tend(trial) ||
            agenda_do_due(trial))
            continue;
        /* A loop that never sleeps would otherwise keep the clock from moving for good. */
        if (steps_release_deferred(trial)) {
            if (is_looping(trial) && trial->stale_steps % 8 == 0 && !may_be_a_long_handler(trial) &&
                await_calm(trial))
                break;
            continue;
        }
        break;
    }
    if (trial->error || trial->cut_short)
        return false;
    if (!trial->rig->deaf)
        trial->rig->deaf = clock_deaf_service(&trial->lane->clock, &trial->lane->tree);
    if ((trial->rig->deaf || trial->lane->clock.has_go) && trial->starting &&
        !trial->order->baseline)
        connections_find_stray(trial->lane);
    notice_refusals(trial);
    owed_observe(trial);
    return can_go_on(trial);
}

/* The services must not be kept waiting for the seconds that this takes: that is a fault too. */
void settle_while_starting(struct trial *trial, struct server *server)
{
    while (run_dry(trial) && server->party.starting && server_continue_start(server, &trial->error))
        if (server->party.starting)
            lane_await_event(trial->lane, REAL_TICK_US);
}

bool settle_is_overdue(const struct trial *trial)
{
    return !faults_active(trial) &&
           trial_now_us(trial) - trial->recovering_since_us >= horizon_us(trial);
}

/* It never ends on the jump that reaches the horizon: what that set off gets its turn. */
static bool out_of_time(struct trial *trial)
{
    int64_t horizon = horizon_us(trial),
            waited_us = trial->last_wait_began_us - trial->recovering_since_us;
    return waited_us >= horizon && (silence_us(trial) >= horizon / 32 || waited_us >= 2 * horizon);
}

bool settle_until(struct trial *trial, goal reached, void *subject)
{
    while (run_dry(trial)) {
        if (reached(trial, subject))
            return true;
        if (agenda_do_idle(trial))
            continue;
        if (faults_active(trial))
            trial->recovering_since_us = trial_now_us(trial);
        if (out_of_time(trial))
            return false;
        int64_t left_us = trial->recovering_since_us + horizon_us(trial) - trial_now_us(trial);
        /* Work that is known to be owed gets such a last stretch in the first quarter too. */
        int64_t sooner_us = left_us - horizon_us(trial) / 4 * 3;
        bool owed = sooner_us > 0 && g_hash_table_size(trial->pending_since) > 0;
        pass_time(trial, MIN(LONGEST_JUMP_US, left_us > 0 ? left_us : horizon_us(trial) / 16),
                  owed ? sooner_us : left_us);
    }
    return false;
}

void settle_for(struct trial *trial, int64_t duration_us)
{
    enum { FEWEST_JUMPS = 100 };
    int64_t end_us = trial_now_us(trial) + duration_us;
    while (run_dry(trial) && trial_now_us(trial) < end_us) {
        if (agenda_do_idle(trial))
            continue;
        int64_t longest_us = MAX(LONGEST_JUMP_US, duration_us / FEWEST_JUMPS);
        int64_t left_us = end_us - trial_now_us(trial);
        pass_time(trial, CLAMP(left_us, 0, longest_us), left_us);
    }
}

void settle_visible_work(struct trial *trial)
{
    int64_t end_us = trial_now_us(trial) + affordable_us(trial, trial->scenario->settle_within_us);
    while (run_dry(trial) && !faults_racing(trial) && trial_now_us(trial) < end_us &&
           owed_visibly(trial, false))
        if (!agenda_do_idle(trial))
            pass_time(trial, MAX(end_us - trial_now_us(trial), 0), 0);
}

/* A duplicate often comes after every effect is in place, so only silence ends a trial. */
bool settle_is_complete(struct trial *trial)
{
    return trial->scenario->pending && !faults_active(trial) && !client_is_waiting(trial) &&
           silence_us(trial) >= affordable_us(trial, trial->scenario->settle_within_us) &&
           !owed_visibly(trial, true);
}

static bool is_settled(struct trial *trial, void *)
{
    return settle_is_complete(trial);
}

bool settle_finally(struct trial *trial)
{
    settle_restart_horizon(trial);
    return settle_until(trial, is_settled, NULL);
}

static bool never(struct trial *, void *)
{
    return false;
}

void settle_to_horizon(struct trial *trial)
{
    settle_until(trial, never, NULL);
}
