/* The life of each replica in a trial: start, readiness, exit, restart. */
#include "trial/fault.h"
#include "trial/real_time.h"

#include "wire/socket.h"

/* A service that keeps exiting is restarted less and less often, as a supervisor would. */
#define FIRST_DELAY_US (100 * MILLISECOND_US)
#define LONGEST_DELAY_US (5 * MINUTE_US)
#define MAX_START_US (5 * MINUTE_US)
#define MAX_REAL_START_US MINUTE_US

static int64_t back_off(int64_t *delay_us, int64_t longest_us)
{
    return *delay_us = CLAMP(2 * *delay_us, FIRST_DELAY_US, longest_us);
}

/* A program and its arguments. Anything more has effects that each start must have again. */
static bool is_one_program(const char *command)
{
    static GRegex *shell_work;
    if (!shell_work)
        shell_work = g_regex_new("[;&|<>()`]|\\$\\$|\\n\\s*\\S|^\\s*(\\S*=|([.:!#]|eval|exec|exit|"
                                 "cd|command|time)(\\s|$))",
                                 G_REGEX_RAW, 0, NULL);
    return !g_regex_match(shell_work, command, 0, NULL);
}

static void launch(struct trial *trial, struct replica *replica)
{
    bool one_program = is_one_program(replica->command);
    g_autofree char *script = g_strconcat(one_program ? "exec " : "", replica->command, NULL);
    const char *argv[] = {"/bin/sh", "-c", script, NULL};
    if (trial->error)
        return;
    replica->launched_us = trial_now_us(trial);
    if (party_start(&replica->party, trial->lane,
                    &(struct launch){argv, replica->spec->cwd, replica->environment, false,
                                     one_program && !trial->order->cold},
                    &trial->error))
        replica->state = REPLICA_RUNNING;
    else
        rig_locate(trial->rig, replica->spec->line, &trial->error);
}

void replica_restart(struct trial *trial, void *subject)
{
    struct replica *replica = subject;
    if (!replica->spec->restart || replica->state != REPLICA_STOPPED)
        return;
    trial_record(trial, EVENT_START, replica, "", "");
    launch(trial, replica);
}

static void probe(struct trial *trial, void *subject);

static void probe_later(struct trial *trial, struct replica *replica)
{
    agenda_add(
        trial, WHEN_ROUGHLY,
        back_off(&replica->probe_delay_us, on_real_time(trial) ? FIRST_DELAY_US : 5 * SECOND_US),
        probe, replica);
}

static void on_probed(struct http_message *answer, void *context)
{
    struct replica *replica = context;
    replica->probe = NULL;
    replica->ready = answer && answer->status / 100 == 2;
    http_message_free(answer);
    if (!replica->ready)
        probe_later(replica->rig->trial, replica);
}

static bool query_says_ready(struct trial *trial, const char *sql)
{
    if (trial->rig->postgres->server.absences > 0)
        return false;
    g_autoptr(json_t) rows = postgres_rows(trial->rig->postgres, sql, NULL, NULL);
    const char *value = json_string_value(json_array_get(json_array_get(rows, 0), 0));
    return value && !g_str_equal(value, "f");
}

/* What it has yet to do, or NULL. */
static char *unmet_condition(struct trial *trial, const struct replica *replica)
{
    const struct service_spec *spec = replica->spec;
    if (spec->http && !socket_accepts(replica->port))
        return g_strdup_printf("it does not listen on 127.0.0.1 at $PORT (%d)", replica->port);
    if (spec->ready_log && !party_log_contains(&replica->party, spec->ready_log))
        return g_strdup_printf("it has not printed \"%s\"", spec->ready_log);
    if (spec->ready_sql && !query_says_ready(trial, spec->ready_sql))
        return g_strdup("its `ready` query fails, or returns no row, false or null");
    return NULL;
}

static void probe(struct trial *trial, void *subject)
{
    struct replica *replica = subject;
    g_autofree char *unmet = unmet_condition(trial, replica);
    if (!trial->starting)
        return;
    if (unmet) {
        probe_later(trial, replica);
    } else if (replica->spec->ready_http) {
        g_autoptr(HttpMessage) request = http_message_new("", 0);
        request->method = g_strdup("GET");
        request->path = replica_expand(replica, replica->spec->ready_http);
        replica->probe =
            http_fetch_start(trial->lane->events, replica->port, request, on_probed, replica);
    } else {
        replica->ready = true;
    }
}

static void start_first(struct trial *trial, void *subject)
{
    launch(trial, subject);
}

static struct replica *first_unready(const struct trial *trial)
{
    EACH (struct replica, replica, trial->rig->replicas)
        if (!replica->ready &&
            !(replica->state == REPLICA_STOPPED && trial->result->faults_struck > 0))
            return replica;
    return NULL;
}

static bool start_is_over(struct trial *trial, void *)
{
    return !first_unready(trial) || trial_now_us(trial) - trial->began_us >
                                        (on_real_time(trial) ? MAX_REAL_START_US : MAX_START_US);
}

static void blame(struct trial *trial, const struct replica *replica, const char *why)
{
    party_blame(&replica->party, &trial->error, "service \"%s\" did not start: %s",
                replica->party.name, why);
    rig_locate(trial->rig, replica->spec->line, &trial->error);
}

/* One after another, each once the last has come to rest, so that they race the same way each time.
 */
void services_start(struct trial *trial)
{
    EACH (struct replica, replica, trial->rig->replicas) {
        replica->ready = replica->took_step = false;
        replica->restart_delay_us = replica->probe_delay_us = replica->longest_life_us = 0;
        replica->crashes = 0;
        party_clear_log(&replica->party);
        agenda_add(trial, WHEN_DUE, 0, start_first, replica);
    }
    EACH (struct replica, replica, trial->rig->replicas) {
        const struct service_spec *spec = replica->spec;
        if (spec->http || spec->ready_log || spec->ready_sql)
            agenda_add(trial, WHEN_DUE, 0, probe, replica);
        else
            replica->ready = true;
    }
    trial->starting = true;
    while (!settle_until(trial, start_is_over, NULL) && !trial->error && !trial->cut_short)
        settle_restart_horizon(trial);
    real_time_let_clients_join(trial);
    trial->starting = false;
    trial->start_was_struck = trial->result->faults_struck > 0;
    const struct replica *late = first_unready(trial);
    if (late && !trial->error && !trial->strayed && trial->result->faults_struck == 0) {
        g_autofree char *unmet = unmet_condition(trial, late);
        blame(trial, late, unmet ? unmet : "its `ready` path does not answer with 2xx");
    }
}

/* A wrapper may go at once on SIGTERM, or leave a daemon behind, and the service lives on. */
static bool has_ended(const struct replica *replica)
{
    const struct party *party = &replica->party;
    if (replica->state == REPLICA_RUNNING && party->exited && party->status != 0)
        return true;
    return (replica->state == REPLICA_RUNNING || replica->state == REPLICA_TERMINATING) &&
           party->exited && party->threads == 0;
}

/* Exiting is one way to wait for a peer that is away. */
static void count_crash(struct trial *trial, struct replica *replica)
{
    if (replica->party.status == 0 || faults_active(trial) ||
        g_hash_table_size(trial->taken_down) > 0)
        return;
    replica->crashes++;
    g_autofree char *tail = party_log_tail(&replica->party, 1);
    g_free(replica->last_words);
    replica->last_words = text_excerpt(tail, strlen(g_strchomp(tail)), 200);
    replica->longest_life_us =
        MAX(replica->longest_life_us, trial_now_us(trial) - replica->launched_us);
}

void services_note_crash_loops(struct trial *trial)
{
    enum { LOOP_CRASHES = 3 };
    EACH (struct replica, replica, trial->rig->replicas) {
        int64_t life_us = trial_now_us(trial) - replica->launched_us;
        bool recovered = replica->state == REPLICA_STOPPED ? replica->party.status == 0
                                                           : life_us > replica->longest_life_us;
        if (replica->crashes < LOOP_CRASHES || recovered)
            continue;
        lines_add(trial->result->reasons,
                  "%s crashes in a loop, and had not recovered at the end%s%s", replica->party.name,
                  *replica->last_words ? "; its last output: " : "", replica->last_words);
    }
}

bool services_tend(struct trial *trial)
{
    EACH (struct replica, replica, trial->rig->replicas) {
        if (!has_ended(replica))
            continue;
        bool asked_to = replica->state == REPLICA_TERMINATING;
        tree_kill(&trial->lane->tree, &replica->party);
        real_time_mourn(replica);
        replica->state = REPLICA_STOPPED;
        if (!asked_to)
            count_crash(trial, replica);
        g_autofree char *fate = party_fate(&replica->party);
        trial_record(trial, EVENT_EXIT, replica, "", fate);
        g_autofree char *why = g_strconcat("it ", fate, NULL);
        if (trial->starting && trial->result->faults_struck == 0 &&
            (replica->party.status != 0 || !replica->ready))
            blame(trial, replica, why);
        agenda_add(trial, WHEN_ROUGHLY,
                   asked_to ? 0 : back_off(&replica->restart_delay_us, LONGEST_DELAY_US),
                   replica_restart, replica);
        return true;
    }
    return false;
}

bool replica_is_blocked(const struct replica *replica)
{
    return replica->state == REPLICA_KILLED || replica->freezes > 0;
}

static void follow_block(struct replica *replica)
{
    EACH (struct route, route, replica->routes)
        (replica_is_blocked(replica) ? route_pause : route_resume)(route);
}

void replica_freeze(struct replica *replica)
{
    replica->freezes++;
    follow_block(replica);
}

void replica_thaw(struct replica *replica)
{
    replica->freezes--;
    follow_block(replica);
}

void replica_kill(struct replica *replica)
{
    replica->state = REPLICA_KILLED;
    follow_block(replica);
    tree_signal(&replica->rig->lane->tree, &replica->party, SIGKILL);
}

void replica_bury(struct trial *trial, struct replica *replica)
{
    tree_kill(&trial->lane->tree, &replica->party);
    steps_cut(trial, replica, NULL);
    EACH (struct route, route, replica->routes)
        route_sever(route);
    real_time_mourn(replica);
    points_sever(replica->points);
    replica->state = REPLICA_STOPPED;
    follow_block(replica);
}

void services_stop(struct trial *trial)
{
    EACH (struct replica, replica, trial->rig->replicas) {
        g_clear_pointer(&replica->probe, http_fetch_cancel);
        replica_kill(replica);
    }
    EACH (struct replica, replica, trial->rig->replicas)
        tree_kill(&trial->lane->tree, &replica->party);
    tree_kill(&trial->lane->tree, &trial->lane->tree.strays);
    event_base_loop(trial->lane->events,
                    EVLOOP_NONBLOCK); /* Their last calls must not reach the next trial. */
    EACH (struct replica, replica, trial->rig->replicas) {
        steps_cut(trial, replica, NULL);
        replica->freezes = 0;
        g_ptr_array_set_size(replica->barred, 0);
        EACH (struct route, route, replica->routes) {
            if (trial->recycles)
                route_retire(route);
            route->refusing = false;
            route->refused = 0;
        }
        replica_bury(trial, replica);
    }
}
