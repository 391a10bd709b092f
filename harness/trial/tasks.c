#include "trial/state.h"

struct task {
    struct trial *trial;
    int line;
    bool done;
    bool awaited; /* Its starter judges a failure; otherwise that is the workload's. */
    char *failure;

    struct party party; /* Of a command. */
    PGconn *connection; /* Of SQL, which may wait for a service's lock and must not block us. */
    struct event *readable;
    bool lost_connection;
};

static struct task *task_new(struct trial *trial, int line)
{
    struct task *task = g_new0(struct task, 1);
    *task = (struct task){.trial = trial, .line = line};
    g_ptr_array_add(trial->tasks, task);
    return task;
}

static void disconnect(struct task *task)
{
    g_clear_pointer(&task->readable, event_free);
    g_clear_pointer(&task->connection, PQfinish);
}

void task_free(struct task *task)
{
    disconnect(task);
    if (task->party.name)
        party_clear(&task->party, task->trial->lane);
    g_free(task->failure);
    g_free(task);
}

/* With no fault, a failure is the scenario's mistake. A script or a connection that a fault broke
 * is a client that gave up. */
static void finish(struct task *task)
{
    struct trial *trial = task->trial;
    task->done = true;
    if (!task->failure || task->awaited || trial->error)
        return;
    if (trial->result->faults_struck == 0) {
        (void)FAIL(&trial->error, "%s", task->failure);
        rig_locate(trial->rig, task->line, &trial->error);
    } else if (task->party.name || task->lost_connection) {
        trial_record(trial, EVENT_WORKLOAD, NULL, "abandon", task->party.name ? "run" : "sql");
        trial->abandoned = true;
    } else if (!trial->abandoned) {
        lines_add(trial->result->reasons, "the workload's SQL on line %d failed: %s", task->line,
                  task->failure);
    }
}

static void end_sql(struct task *task)
{
    task->lost_connection = PQstatus(task->connection) != CONNECTION_OK;
    if (task->lost_connection && !task->failure)
        task->failure = g_strdup("sql: the connection to PostgreSQL was lost");
    if (PQtransactionStatus(task->connection) == PQTRANS_INTRANS && !task->failure)
        task->failure = g_strdup("sql: it leaves a transaction open; end it with COMMIT");
    disconnect(task);
    finish(task);
}

static void on_readable(evutil_socket_t, short, void *context)
{
    struct task *task = context;
    bool connected = PQconsumeInput(task->connection);
    while (connected && !PQisBusy(task->connection)) {
        g_autoptr(PGresult) result = PQgetResult(task->connection);
        g_autoptr(GError) error = NULL;
        if (result && !postgres_succeeded(result, task->connection, &error) && !task->failure)
            task->failure = g_strconcat("sql: ", error->message, NULL);
        ExecStatusType status = PQresultStatus(result);
        connected = result && status != PGRES_COPY_IN && status != PGRES_COPY_OUT;
    }
    if (!connected)
        end_sql(task);
}

void task_start_sql(struct trial *trial, const struct entry *entry)
{
    struct task *task = task_new(trial, entry->line);
    task->connection = postgres_connect(trial->rig->postgres);
    if (!PQsendQuery(task->connection, entry->text)) {
        end_sql(task);
        return;
    }
    task->readable = event_new(trial->lane->events, PQsocket(task->connection),
                               EV_READ | EV_PERSIST, on_readable, task);
    event_add(task->readable, NULL);
}

struct task *task_start_command(struct trial *trial, const char *command, int line)
{
    struct task *task = task_new(trial, line);
    g_autofree char *name = g_strdup_printf("client.%u", trial->tasks->len);
    party_init(&task->party, trial->lane, name, ROLE_COMMAND);
    if (trial->error || !rig_start_command(trial->rig, &task->party, command, &trial->error))
        task->done = true;
    return task;
}

bool tasks_tend(struct trial *trial)
{
    EACH (struct task, task, trial->tasks) {
        if (task->done || !task->party.name || !task->party.exited)
            continue;
        if (task->party.status != 0) {
            g_autofree char *fate = party_fate(&task->party);
            g_autoptr(GError) error = NULL;
            party_blame(&task->party, &error, "the command %s", fate);
            task->failure = g_strdup(error->message);
        }
        finish(task);
        return true;
    }
    return false;
}

bool tasks_running(const struct trial *trial)
{
    EACH (struct task, task, trial->tasks)
        if (!task->done)
            return true;
    return false;
}

static bool is_done(struct trial *, void *task)
{
    return ((struct task *)task)->done;
}

char *task_await(struct trial *trial, struct task *task)
{
    task->awaited = true;
    /* The command gets time of its own, and gives recovery none. */
    int64_t recovering_since_us = trial->recovering_since_us;
    trial->recovering_since_us = trial_now_us(trial);
    if (!settle_until(trial, is_done, task) && !trial->error) {
        (void)FAIL(&trial->error, "the command does not end");
        rig_locate(trial->rig, task->line, &trial->error);
    }
    trial->recovering_since_us = recovering_since_us;
    return g_strdup(task->failure);
}
