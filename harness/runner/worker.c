/* The worker's side of the channel: a loop around one rig. */
#include "runner/worker.h"
#include "lane/folder.h"
#include "model/result_json.h"
#include "runner/channel.h"
#include "trial/trial.h"

#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct worker {
    const struct worker_orders *orders;
    struct rig *rig;
    json_t *baseline;
    bool keeping;
};

static json_t *do_open(struct worker *worker, const json_t *message, GError **error)
{
    g_clear_pointer(&worker->rig, rig_close);
    g_clear_pointer(&worker->baseline, json_decref);
    json_int_t index = json_integer_value(json_object_get(message, "scenario"));
    worker->rig = rig_open(worker->orders->scenarios->pdata[index], worker->orders->folder, error);
    return worker->rig ? json_object() : NULL;
}

static json_t *do_baseline(struct worker *worker, const json_t *message, GError **)
{
    json_decref(worker->baseline);
    worker->baseline = json_incref(json_object_get(message, "baseline"));
    return json_object();
}

static json_t *do_run(struct worker *worker, const json_t *message, GError **error)
{
    const char *text = json_string_value(json_object_get(message, "schedule"));
    g_autoptr(Schedule) schedule = schedule_parse(text, error);
    if (!schedule)
        return NULL;
    struct trial_order order = {
        .schedule = schedule,
        .baseline = worker->baseline,
        .cold = json_object_get(message, "cold") == json_true(),
        .careful = json_object_get(message, "careful") == json_true(),
        .with_logs = json_object_get(message, "logs") == json_true(),
        .keep = json_object_get(message, "keep") == json_true(),
    };
    g_autoptr(TrialResult) result = rig_run(worker->rig, &order, error);
    if (!result && *text)
        g_prefix_error(error, "in the trial %s: ", text);
    return result ? json_pack("{so}", "result", trial_result_pack(result)) : NULL;
}

static json_t *do_keep(struct worker *worker, const json_t *, GError **)
{
    worker->keeping = true;
    g_autofree char *help = rig_connection_help(worker->rig);
    return json_pack("{so}", "help", json_text(help, strlen(help)));
}

static const struct verb {
    const char *name;
    json_t *(*obey)(struct worker *worker, const json_t *message, GError **error);
} verbs[] = {{"open", do_open}, {"baseline", do_baseline}, {"run", do_run}, {"keep", do_keep}};

static json_t *obey(struct worker *worker, const json_t *message, GError **error)
{
    const char *name = json_string_value(json_object_get(message, "do"));
    for (const struct verb *verb = verbs; verb < verbs + G_N_ELEMENTS(verbs); verb++) {
        if (g_str_equal(verb->name, name))
            return verb->obey(worker, message, error);
    }
    g_assert_not_reached();
}

/* Returns whether to go on. An error ends the run, so orders that were sent ahead are not begun. */
static bool serve_one(struct worker *worker)
{
    g_autoptr(json_t) message = channel_receive(worker->orders->channel);
    if (!message)
        return false;
    g_autoptr(GError) error = NULL;
    json_t *answer = obey(worker, message, &error);
    if (error)
        answer = json_pack("{so si}", "error", json_text(error->message, strlen(error->message)),
                           "code", error->domain == CRASHWINDOW_ERROR ? error->code : ERROR_SETUP);
    if (!channel_send(worker->orders->channel, answer) || error)
        return false;
    if (worker->keeping)
        rig_keep(worker->rig);
    return !worker->keeping;
}

static void do_nothing(int)
{
}

/* An open rig sees these signals for itself. At other times they must not cut the clean-up short.
 * A handler, unlike SIG_IGN, is not inherited by the services. */
static void outlive_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        sigaction(numbers[i], &action, NULL);
}

/* A lane's processes take turns, so one core serves them best. Unpinned they are only slower. */
static void pin_to(int core)
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(core, &cores);
    sched_setaffinity(0, sizeof cores, &cores);
}

void worker_main(const struct worker_orders *orders)
{
    outlive_signals();
    pin_to(orders->core);
    /* Otherwise glibc soon puts large payloads on the heap, where they leave holes. */
    mallopt(M_MMAP_THRESHOLD, 512 * 1024);

    struct worker worker = {.orders = orders};
    while (serve_one(&worker))
        continue;
    g_clear_pointer(&worker.rig, rig_close);
    json_decref(worker.baseline);

    folder_remove(orders->folder);
    exit(EXIT_SUCCESS);
}
