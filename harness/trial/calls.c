/* A service's HTTP request to a sink or to another service: a call step. */
#include "trial/state.h"

enum { SERVICE_UNAVAILABLE = 503 };

struct call {
    struct gate gate;
    struct trial *trial;
    struct http_call *http; /* NULL once it has been answered or reset. */
    struct http_message *request, *answer;
    struct exchange *exchange;
    json_t *row; /* The step's. */
};

static void reset(struct call *call)
{
    g_clear_pointer(&call->http, http_call_reset);
}

static bool is_unreachable(struct trial *trial, const struct replica *caller, const char *peer)
{
    return sink_state(trial, peer)->absences > 0 ||
           g_ptr_array_find_with_equal_func(caller->barred, peer, g_str_equal, NULL);
}

static void send_answer(struct trial *trial, void *subject)
{
    struct call *call = subject;
    if (sink_state(trial, call->gate.peer)->absences > 0)
        reset(call);
    else if (call->http)
        http_call_answer(g_steal_pointer(&call->http),
                         call->exchange ? call->exchange->answer : call->answer);
}

static void answer_when_due(struct call *call)
{
    const struct sink_spec *sink = rig_sink(call->trial->rig, call->gate.peer);
    if (sink && sink->delay_us > 0 && !call->trial->unwatched)
        agenda_add(call->trial, WHEN_DUE, sink->delay_us, send_answer, call);
    else
        send_answer(call->trial, call);
}

static void note_answer(struct call *call, int status, bool effect)
{
    json_object_set_new(call->row, "status", json_integer(status));
    json_object_set_new(call->row, "effect", json_boolean(effect));
    struct history_event *event = call->gate.step->record;
    if (event && status / 100 != 2) {
        g_autofree char *detail = event->detail;
        event->detail = g_strdup_printf("%s: %d", detail, status);
    }
}

static void pass_second_gate(struct call *call)
{
    call->gate.side = SIDE_AFTER;
    if (steps_watch(&call->gate))
        answer_when_due(call);
}

static void on_forwarded(struct trial *, void *subject)
{
    struct call *call = subject;
    const struct http_message *answer = call->exchange->answer;
    if (answer)
        note_answer(call, answer->status, answer->status / 100 == 2);
    if (call->exchange->heard)
        pass_second_gate(call);
    else
        reset(call);
}

static void arrive(struct call *call)
{
    const struct sink_spec *sink = rig_sink(call->trial->rig, call->gate.peer);
    if (!sink) {
        g_autofree char *label =
            g_strdup_printf("%s %.*s", call->request->method,
                            (int)strcspn(call->request->path, "?"), call->request->path);
        call->exchange =
            exchange_start(call->trial, call->gate.peer, label, call->request, on_forwarded, call);
        return;
    }
    bool effect;
    call->answer = sink_receive(call->trial, sink, call->request, &effect);
    note_answer(call, call->answer->status, effect);
    pass_second_gate(call);
}

static void release(struct gate *gate, enum release how)
{
    struct call *call = (struct call *)gate;
    if (how == RELEASE_CUT) {
        reset(call);
    } else if (how == RELEASE_REFUSE) {
        call->answer = http_message_new("", 0);
        call->answer->status = SERVICE_UNAVAILABLE;
        note_answer(call, SERVICE_UNAVAILABLE, false);
        send_answer(call->trial, call);
    } else if (gate->side == SIDE_BEFORE) {
        arrive(call);
    } else {
        answer_when_due(call);
    }
}

static struct step *describe(struct call *call)
{
    const struct http_message *request = call->request;
    int path_size = (int)strcspn(request->path, "?"); /* A query often holds a secret. */
    g_autofree char *detail = g_strdup_printf("%s %.*s", request->method, path_size, request->path);
    struct step *step = step_new(STEP_CALL, call->gate.peer, detail);
    step->shape = g_str_hash(detail);
    step->refusable = true;
    call->row = step_add_row(step, http_message_body(request), http_message_body(request));
    g_autoptr(json_t) more =
        json_pack("{s:s, s:s, s:o, s:o, s:b}", "sink", call->gate.peer, "method", request->method,
                  "path", json_text(request->path, strlen(request->path)), "headers",
                  ledger_headers(request), "effect", false);
    json_object_update(call->row, more);
    return step;
}

void calls_take(struct http_call *http, struct http_message *request, void *context)
{
    const struct endpoint *endpoint = context;
    struct trial *trial = endpoint->caller->rig->trial;
    uid_t user;
    bool stranger = http_call_user(http, &user) && !replica_admits(endpoint->caller, user);
    if (!trial || stranger || is_unreachable(trial, endpoint->caller, endpoint->peer)) {
        if (trial && !stranger)
            settle_note_activity(trial, false);
        http_message_free(request);
        http_call_reset(http);
        return;
    }
    struct call *call = g_new0(struct call, 1);
    *call = (struct call){
        .gate = {.side = SIDE_BEFORE,
                 .owner = endpoint->caller,
                 .peer = endpoint->peer,
                 .release = release},
        .trial = trial,
        .http = http,
        .request = request,
    };
    call->gate.step = describe(call);
    g_ptr_array_add(trial->calls, call);
    if (steps_watch(&call->gate))
        arrive(call);
}

void call_free(struct call *call)
{
    reset(call);
    step_free(call->gate.step);
    http_message_free(call->request);
    http_message_free(call->answer);
    g_free(call);
}
