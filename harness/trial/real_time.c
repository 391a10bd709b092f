#include "trial/real_time.h"

#define ANSWER_PATIENCE_US (20 * MILLISECOND_US)

/* In one trial. A message may go round a retry queue for ever. */
#define LONGEST_WAIT_US (3 * SERVER_SHORT_TIMER_US)

static void tick_routes(const struct replica *replica, int64_t now_us)
{
    EACH (struct route, route, replica->routes)
        route_tick(route, now_us);
}

void real_time_tick(struct trial *trial)
{
    int64_t now_us = trial_now_us(trial);
    EACH (struct replica, replica, trial->rig->replicas)
        tick_routes(replica, now_us);
    tick_routes(trial->rig->client, now_us);
}

static bool awaits_peer(const struct replica *replica)
{
    EACH (struct route, route, replica->routes)
        if (route_awaits_peer(route))
            return true;
    return false;
}

bool real_time_awaits_answer(struct trial *trial)
{
    bool awaits = awaits_peer(trial->rig->client);
    EACH (struct replica, replica, trial->rig->replicas)
        awaits |= awaits_peer(replica);
    if (awaits)
        lane_await_event(trial->lane, ANSWER_PATIENCE_US);
    return awaits;
}

static bool is_worth_waiting(const struct server *server)
{
    return server->timer.left_us > 0 && server->timer.left_us <= SERVER_SHORT_TIMER_US &&
           server->timer_waited_us < LONGEST_WAIT_US;
}

/* A server that is away cannot be asked, and its last timer runs on. */
void real_time_hear_timer(struct trial *trial, struct server *server)
{
    if (!server->kind->timer || trial->error)
        return;
    int64_t now_us = g_get_monotonic_time(), passed_us = now_us - server->timer_heard_us;
    server->timer_heard_us = now_us;
    if (is_worth_waiting(server))
        server->timer_waited_us += passed_us;
    server->timer.left_us = server_is_up(server) ? 0 : MAX(server->timer.left_us - passed_us, 0);
    if (server_is_up(server))
        server->kind->timer(server, &server->timer, &trial->error);
    if (server->timer.left_us == 0)
        server->timer_outrun_us = 0;
}

bool real_time_holds_clock(struct trial *trial)
{
    bool holds = false;
    EACH (struct server, server, trial->rig->servers) {
        real_time_hear_timer(trial, server);
        holds |= is_worth_waiting(server);
    }
    return holds;
}

void real_time_note_jump(struct trial *trial, int64_t duration_us)
{
    real_time_tick(trial);
    EACH (struct server, server, trial->rig->servers) {
        if (server->timer.left_us == 0 ||
            (server->timer_outrun_us += duration_us) < server->timer.left_us)
            continue;
        lines_add(trial->result->reasons,
                  "on the services' clock %s would have %s, but it stays on real time, and its "
                  "timers are waited for only up to 10s each and 30s a trial",
                  server->kind->name, server->timer.what);
        trial->cut_short = true;
    }
}

bool real_time_tend(struct trial *trial)
{
    EACH (struct server, server, trial->rig->servers)
        if (server->kind->tend && server_is_up(server) && server->kind->tend(server, &trial->error))
            return true;
    return trial->error != NULL;
}

int64_t real_time_longest_jump_us(const struct trial *trial)
{
    int64_t longest_us = INT64_MAX;
    EACH (struct server, server, trial->rig->servers)
        if (server->kind->longest_jump_us && server_is_up(server))
            longest_us = MIN(longest_us, server->kind->longest_jump_us(server));
    return longest_us;
}

void real_time_mourn(const struct replica *replica)
{
    EACH (struct server, server, replica->rig->servers)
        if (server->kind->mourn)
            server->kind->mourn(server, replica_route(replica, server->kind->name)->port);
}

void real_time_let_clients_join(struct trial *trial)
{
    EACH (struct server, server, trial->rig->servers)
        if (server->kind->joining_us)
            settle_for(trial, affordable_us(trial, server->kind->joining_us));
}
