#include "trial/real_time.h"

static void sever(const struct replica *replica, const char *peer)
{
    route_sever(replica_route(replica, peer));
}

void peer_take_down(struct trial *trial, const char *name)
{
    struct server *server = rig_server(trial->rig, name);
    unsigned *absences = server ? &server->absences : &sink_state(trial, name)->absences;
    if (server)
        real_time_hear_timer(trial, server);
    if (server && server->kind->age && server_is_up(server) && !trial->error)
        server->kind->age(server, &trial->error);
    if ((*absences)++ == 0 && server)
        server_kill(server);
    steps_cut(trial, NULL, name);
    if (!server)
        return;
    EACH (struct replica, replica, trial->rig->replicas)
        sever(replica, name);
    sever(trial->rig->client, name);
}

void peer_bring_up(struct trial *trial, const char *name)
{
    struct server *server = rig_server(trial->rig, name);
    unsigned *absences = server ? &server->absences : &sink_state(trial, name)->absences;
    if (--*absences == 0 && server && !trial->error) {
        if (!server->kind->real_time)
            server_start(server, &trial->error);
        else if (server_begin_start(server, &trial->error))
            settle_while_starting(trial, server);
    }
    settle_note_activity(trial, true);
}
