#include "trial/state.h"

static void end(struct exchange *exchange, bool heard)
{
    if (exchange->over)
        return;
    exchange->over = true;
    exchange->heard = heard;
    exchange->ended(exchange->trial, exchange->subject);
}

static void release(struct gate *gate, enum release how)
{
    struct exchange *exchange = (struct exchange *)gate;
    if (gate->side == SIDE_AFTER)
        return;
    end(exchange, how == RELEASE_OPEN);
    gate->side = SIDE_AFTER;
    if (how == RELEASE_OPEN)
        steps_watch(gate);
}

static void on_fetched(struct http_message *answer, void *context)
{
    struct exchange *exchange = context;
    exchange->fetch = NULL;
    exchange->answer = answer;
    if (!answer) {
        end(exchange, false);
        return;
    }
    g_autofree char *status = g_strdup_printf("%d", answer->status);
    struct step *step = exchange->gate.step = step_new(STEP_REPLY, exchange->label, status);
    step->shape = (unsigned)answer->status;
    step_add_row(step, http_message_body(answer), (struct cursor){0});
    if (steps_watch(&exchange->gate))
        release(&exchange->gate, RELEASE_OPEN);
}

/* In turn, like a load balancer that knows which processes are there but not whether they hang. */
static struct replica *choose_replica(struct trial *trial, const char *service)
{
    g_autoptr(GPtrArray) running = g_ptr_array_new();
    struct replica *any = NULL;
    EACH (struct replica, replica, trial->rig->replicas) {
        if (!g_str_equal(replica->spec->name, service))
            continue;
        any = replica;
        if (replica->state == REPLICA_RUNNING)
            g_ptr_array_add(running, replica);
    }
    return running->len > 1 ? running->pdata[trial->turn++ % running->len]
           : running->len   ? running->pdata[0]
                            : any;
}

struct exchange *exchange_start(struct trial *trial, const char *service, const char *label,
                                const struct http_message *request, action ended, void *subject)
{
    struct replica *replica = choose_replica(trial, service);
    struct exchange *exchange = g_new0(struct exchange, 1);
    *exchange = (struct exchange){
        .gate = {.side = SIDE_BEFORE, .owner = replica, .peer = "client", .release = release},
        .trial = trial,
        .label = g_strdup(label),
        .ended = ended,
        .subject = subject,
    };
    exchange->fetch =
        http_fetch_start(trial->lane->events, replica->port, request, on_fetched, exchange);
    g_ptr_array_add(trial->exchanges, exchange);
    return exchange;
}

void exchange_give_up(struct exchange *exchange)
{
    g_clear_pointer(&exchange->fetch, http_fetch_cancel);
    end(exchange, false);
}

void exchange_free(struct exchange *exchange)
{
    g_clear_pointer(&exchange->fetch, http_fetch_cancel);
    http_message_free(exchange->answer);
    step_free(exchange->gate.step);
    g_free(exchange->label);
    g_free(exchange);
}
