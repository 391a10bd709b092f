/* One trial, from the reset to its result. */
#include "trial/fault.h"

#include "lane/bounds.h"
#include "lane/connections.h"
#include "trial/contract/contract.h"
#include "trial/files.h"
#include "trial/take.h"

enum { LOG_LINES = 60 };

int64_t trial_now_us(const struct trial *trial)
{
    return clock_now_us(&trial->lane->clock);
}

struct history_event *trial_record(struct trial *trial, enum event_kind kind,
                                   const struct replica *replica, const char *label,
                                   const char *detail)
{
    struct history_event *event =
        history_add(trial->result->history, kind, trial_now_us(trial) - trial->began_us,
                    replica ? replica->spec->name : "client", label, detail);
    event->replica = replica ? replica->number : 0;
    return event;
}

char *stray_connection(const struct rig *rig)
{
    const struct shared_page *page = rig->lane->clock.page;
    const char *who = page->stray_group ? "a command" : NULL;
    EACH (struct replica, replica, rig->replicas)
        if (who && replica->party.pid == page->stray_group)
            who = replica->party.name;
    if (!who)
        return NULL;
    g_autofree char *address = text_excerpt(
        page->stray_address, strnlen(page->stray_address, sizeof page->stray_address), 120);
    return g_strdup_printf("%s went round the proxy, to %s; it must use DATABASE_URL, REDIS_URL, "
                           "AMQP_URL or a ${NAME.url}",
                           who, address);
}

static GHashTable *table_by_text(GDestroyNotify free_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

/* A server's process can outlive its client, and only reports what it wrote when it exits or is
 * made spare. So unless all that are left are spare, all must go. */
static void clear_connections(struct rig *rig, struct server *server, bool cold)
{
    unsigned spares = 0;
    EACH (struct replica, replica, rig->replicas)
        spares += replica_route(replica, server->kind->name)->spares.length;
    if (spares > 0 && !cold && lane_await_quiet(rig->lane, SECOND_US) &&
        tree_count_guests(&rig->lane->tree, &server->party) == spares)
        return;
    EACH (struct replica, replica, rig->replicas)
        route_drop_spares(replica_route(replica, server->kind->name));
    if (server->kind->protocol->retire) {
        tree_refresh(&rig->lane->tree);
        tree_dismiss_guests(&rig->lane->tree, &server->party);
    }
}

static bool reset(struct rig *rig, bool cold, GError **error)
{
    cold |= clock_rewind(&rig->lane->clock);
    EACH (struct server, server, rig->servers)
        clear_connections(rig, server, cold);
    rig->lane->clock.page->stray_group = 0;
    EACH (struct server, server, rig->servers)
        if (!server_reset(server, cold, error))
            return false;
    return files_reset(rig->lane, error);
}

static struct trial *trial_begin(struct rig *rig, const struct trial_order *order,
                                 const json_t *housekeeping)
{
    g_autofree char *schedule = schedule_text(order->schedule);
    struct trial *trial = g_new(struct trial, 1);
    *trial = (struct trial){
        .rig = rig,
        .scenario = rig->scenario,
        .lane = rig->lane,
        .order = order,
        .recycles = !order->cold,
        .result = trial_result_new(schedule),
        .housekeeping = housekeeping,
        .sightings = housekeeping ? NULL : table_by_text(g_free),
        .counts = table_by_text(g_free),
        .recent_reads = table_by_text(NULL),
        .payloads = table_by_text(NULL),
        .rows_by_event = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)json_decref),
        .contents =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)json_decref),
        .pending_since = table_by_text(g_free),
        .strikes = g_ptr_array_new_with_free_func((GDestroyNotify)strike_free),
        .exchanges = g_ptr_array_new_with_free_func((GDestroyNotify)exchange_free),
        .calls = g_ptr_array_new_with_free_func((GDestroyNotify)call_free),
        .requests = g_ptr_array_new_with_free_func((GDestroyNotify)request_free),
        .tasks = g_ptr_array_new_with_free_func((GDestroyNotify)task_free),
        .plays = g_ptr_array_new_with_free_func((GDestroyNotify)play_free),
        .answers = table_by_text(g_free),
        .sink_states = table_by_text((GDestroyNotify)sink_state_free),
        .taken_down = g_hash_table_new(g_str_hash, g_str_equal),
        .ledger = ledger_new(),
    };
    reset(rig, order->cold, &trial->error);
    rig->trial = trial;
    if (!trial->error)
        take_prepare(trial);
    trial->began_us = trial->last_wait_began_us = trial_now_us(trial);
    trial->last_quiet_real_us = g_get_monotonic_time();
    settle_restart_horizon(trial);
    if (!trial->error)
        services_start(trial);
    return trial;
}

void trial_end(struct trial *trial)
{
    struct rig *rig = trial->rig;
    trial->unwatched = true;
    g_ptr_array_set_size(trial->tasks, 0);
    services_stop(trial);
    EACH (struct route, route, rig->client->routes)
        route_sever(route);
    rig->trial = NULL;

    GPtrArray *arrays[] = {trial->strikes,  trial->exchanges, trial->calls,
                           trial->requests, trial->tasks,     trial->plays};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_ptr_array_unref(arrays[i]);
    GHashTable *tables[] = {trial->counts,        trial->recent_reads,  trial->payloads,
                            trial->rows_by_event, trial->pending_since, trial->sink_states,
                            trial->taken_down,    trial->answers,       trial->contents};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    g_clear_pointer(&trial->sightings, g_hash_table_unref);
    g_queue_clear_full(&trial->agenda, g_free);
    json_decref(trial->ledger);
    trial_result_free(trial->result);
    g_clear_error(&trial->error);
    g_free(trial);
}

struct trial *trial_play_idle(struct rig *rig, const struct trial_order *order)
{
    struct trial *trial = trial_begin(rig, order, NULL);
    settle_to_horizon(trial);
    return trial;
}

static void note_blind_spots(struct trial *trial)
{
    struct rig *rig = trial->rig;
    struct trial_result *result = trial->result;
    if (rig->deaf || rig->lane->clock.has_go)
        connections_find_stray(rig->lane);
    g_autofree char *stray = stray_connection(rig);
    if (stray) {
        /* What happened there is unknown, so neither verdict can be trusted. */
        g_ptr_array_set_size(result->findings, 0);
        lines_add(result->reasons, "%s", stray);
    }
    if (rig->deaf)
        lines_add(result->notes, "%s, so the clock cannot move and trials run on real time",
                  rig->deaf);
    if (rig->restless)
        lines_add(
            result->reasons,
            "%s never sleeps, or never lets a server sleep, so the end of its work cannot be told",
            tree_last_awake(&rig->lane->tree));
    services_note_crash_loops(trial);
    if (!trial->order->baseline)
        files_note_kept(trial);
    EACH (struct replica, replica, rig->replicas) {
        bool seen = replica->took_step || replica->number > 0 || replica->spec->http;
        EACH (struct route, route, replica->routes) {
            seen |= route->accepted > 0;
            if (route->saw_garbage)
                lines_add(result->reasons, "%s sent %s something that is not its protocol",
                          replica->party.name, route->peer);
            route->saw_garbage = false;
            EACH (char, note, route->notes)
                lines_add(result->notes, "%s", note);
            g_ptr_array_set_size(route->notes, 0);
        }
        if (!seen && !stray && !trial->order->baseline)
            lines_add(result->reasons,
                      "%s never used a server or a sink through the proxy, so nothing that it does "
                      "is tested",
                      replica->party.name);
    }
}

static void add_log(struct trial *trial, const struct party *party)
{
    struct log log = {g_strdup(party->name), party_log_tail(party, LOG_LINES)};
    g_ptr_array_add(trial->result->logs, g_memdup2(&log, sizeof log));
}

static void conclude(struct trial *trial)
{
    note_blind_spots(trial);
    EACH (struct finding, finding, trial->result->findings)
        if (finding->subject) {
            steps_mark_witness(trial, finding->subject);
            break;
        }
    if (trial->order->with_logs)
        EACH (struct replica, replica, trial->rig->replicas)
            add_log(trial, &replica->party);
}

struct trial *trial_play(struct rig *rig, const struct trial_order *order, json_t *housekeeping)
{
    int64_t began_us = g_get_monotonic_time();
    struct trial *trial = trial_begin(rig, order, housekeeping);
    if (!order->baseline)
        trial->result->baseline = json_pack("{s:O, s:{}}", "housekeeping", housekeeping, "rows");
    if (!trial->error)
        workload_run(trial);
    if (!trial->error && !trial->strayed)
        contracts_play(trial);
    if (!trial->error && !trial->strayed)
        judge_finally(trial);
    contracts_conclude(trial);
    /* A full disk breaks the best service, however short the trial was. */
    if (!trial->error)
        bounds_hold(&rig->lane->tree, rig->lane->folder, &trial->error);
    trial->result->seconds = (double)(g_get_monotonic_time() - began_us) / SECOND_US;
    return trial;
}

struct trial_result *trial_finish(struct trial *trial, GError **error)
{
    bool keep = trial->order->keep;
    if (trial->error) {
        trial_hide_secrets(trial);
        g_propagate_error(error, g_steal_pointer(&trial->error));
        trial_end(trial);
        return NULL;
    }
    conclude(trial);

    /* Steps that are still under way point into the history, so they are cut before it leaves. */
    trial->unwatched = true;
    steps_cut(trial, NULL, NULL);
    trial_hide_secrets(trial);
    struct trial_result *result = trial->result;
    trial->result = trial_result_new("");
    static const struct trial_order no_order;
    trial->order = &no_order;
    int64_t ending_us = g_get_monotonic_time();
    if (!keep)
        trial_end(trial);
    result->seconds += (double)(g_get_monotonic_time() - ending_us) / SECOND_US;
    return result;
}
