#include "trial/answers.h"
#include "trial/contract/contract.h"
#include "trial/fault.h"
#include "trial/signature.h"

#define FIRST_BACKOFF_US (100 * MILLISECOND_US)
#define LONGEST_BACKOFF_US (10 * MINUTE_US)

struct attempt {
    struct exchange *exchange;
    json_t *row, *response;
    bool final;
};

struct request {
    const struct request_spec *spec;
    struct http_message *message;
    GPtrArray *attempts;
    int64_t backoff_us;
    bool duplicate; /* A fault's copy. Nobody waits for its answer, or judges its status. */
    bool after_abandon, done, unanswered;
};

static void attempt_free(void *data)
{
    struct attempt *attempt = data;
    json_decref(attempt->row);
    json_decref(attempt->response);
    g_free(attempt);
}

void request_free(struct request *request)
{
    if (!request->duplicate)
        http_message_free(request->message);
    g_ptr_array_unref(request->attempts);
    g_free(request);
}

static struct attempt *last_attempt(const struct request *request)
{
    return request->attempts->pdata[request->attempts->len - 1];
}

static bool calls_for_retry(const struct request_spec *spec, int status)
{
    for (guint i = 0; i < spec->retry_on->len; i++)
        if (g_array_index(spec->retry_on, int, i) == status)
            return true;
    return false;
}

static void note_answer(struct attempt *attempt)
{
    const struct exchange *exchange = attempt->exchange;
    if (!exchange->answer)
        return;
    struct cursor body = http_message_body(exchange->answer);
    attempt->response = json_loadb(body.at, body.size, JSON_DECODE_ANY, NULL);
    if (!attempt->response)
        attempt->response = json_text(body.at, body.size);
    json_object_set_new(attempt->row, "response", ledger_json(body));
    if (exchange->heard)
        json_object_set_new(attempt->row, "status", json_integer(exchange->answer->status));
    else
        ledger_set_outcome(attempt->row, OUTCOME_WITHHELD);
}

static void send_attempt(struct trial *trial, void *subject);

static void time_out(struct trial *trial, void *subject)
{
    struct request *request = subject;
    trial_record(trial, EVENT_WORKLOAD, NULL, "timeout", request->spec->name);
    exchange_give_up(last_attempt(request)->exchange);
}

static void on_ended(struct trial *trial, void *subject)
{
    struct request *request = subject;
    const struct request_spec *spec = request->spec;
    struct attempt *attempt = last_attempt(request);
    const struct exchange *exchange = attempt->exchange;
    agenda_cancel(trial, time_out, request);
    note_answer(attempt);
    request->done = true;
    trial->open_requests--;
    if (request->duplicate)
        return;

    /* A client that never retries is owed its answer only while nothing has gone wrong. */
    bool failed = !exchange->heard || calls_for_retry(spec, exchange->answer->status);
    bool excused = trial->result->faults_struck > 0;
    if (!failed || (spec->retry == RETRY_NEVER && exchange->heard && !excused)) {
        attempt->final = true;
        answers_keep(trial, spec->name, exchange->answer);
        json_object_set_new(attempt->row, "final", json_true());
    } else if (spec->retry == RETRY_NEVER ||
               (spec->retry == RETRY_DEFAULT && faults_make_clients_give_up(trial))) {
        trial_record(trial, EVENT_WORKLOAD, NULL, "abandon", spec->name);
        answers_keep(trial, spec->name, NULL);
        trial->abandoned |= excused;
        request->unanswered = !excused;
    } else if (settle_is_overdue(trial)) {
        request->unanswered = trial->abandoned = true;
    } else {
        trial->result->cost_an_answer |= excused && spec->retry == RETRY_DEFAULT;
        request->done = false;
        trial->open_requests++;
        request->backoff_us = CLAMP(2 * request->backoff_us, FIRST_BACKOFF_US, LONGEST_BACKOFF_US);
        agenda_add(trial, WHEN_DUE, affordable_us(trial, request->backoff_us), send_attempt,
                   request);
    }
}

static void send_attempt(struct trial *trial, void *subject)
{
    struct request *request = subject;
    const struct request_spec *spec = request->spec;
    const char *verb = request->duplicate       ? "duplicate"
                       : request->attempts->len ? "retry"
                                                : "request";
    g_autofree char *name = request_text(spec);
    if (spec->derived && request->attempts->len > 0)
        contracts_notice_retry(trial);
    trial_record(trial, EVENT_WORKLOAD, NULL, verb, name)->peer = g_strdup(spec->to);
    signature_add(request->message, &spec->sign, clock_wall_us(&trial->lane->clock));
    settle_note_activity(trial, false);

    struct attempt *attempt = g_new0(struct attempt, 1);
    g_ptr_array_add(request->attempts, attempt);
    struct cursor body = http_message_body(request->message);
    attempt->row = json_pack("{s:s, s:i, s:o, s:b}", "name", spec->name, "attempt",
                             (int)request->attempts->len, "headers",
                             ledger_headers(request->message), "final", false);
    ledger_set_content(attempt->row, "request", body, body);
    ledger_add(trial, LEDGER_REQUESTS, attempt->row, NULL,
               request->duplicate ? OUTCOME_INJECTED : OUTCOME_ARRIVED);
    attempt->exchange =
        exchange_start(trial, spec->to, spec->name, request->message, on_ended, request);
    attempt->exchange->spec = request->duplicate ? NULL : spec;
    agenda_add(trial, WHEN_DUE, spec->timeout_us, time_out, request);
    if (!request->duplicate)
        faults_notice_request(trial, spec);
}

static struct request *request_new(struct trial *trial, const struct request_spec *spec,
                                   struct http_message *message)
{
    struct request *request = g_new0(struct request, 1);
    request->spec = spec;
    request->after_abandon = trial->abandoned;
    request->attempts = g_ptr_array_new_with_free_func(attempt_free);
    request->message = message;
    g_ptr_array_add(trial->requests, request);
    trial->open_requests++;
    return request;
}

void client_send(struct trial *trial, const struct entry *entry)
{
    struct http_message *message = answers_fill_request(trial, entry);
    if (message)
        send_attempt(trial, request_new(trial, &entry->request, message));
}

/* It borrows the original's message, whose values may have changed since. */
void client_send_duplicate(struct trial *trial, const struct request_spec *spec)
{
    EACH (struct request, original, trial->requests)
        if (original->spec == spec) {
            struct request *request = request_new(trial, spec, original->message);
            request->duplicate = true;
            send_attempt(trial, request);
            return;
        }
}

bool client_is_waiting(const struct trial *trial)
{
    return trial->open_requests > 0;
}

bool client_was_refused(const struct trial *trial)
{
    return agenda_has(trial, send_attempt);
}

GPtrArray *client_answers(const struct trial *trial)
{
    GPtrArray *answers = g_ptr_array_new_with_free_func(g_free);
    EACH (struct request, request, trial->requests)
        EACH (struct attempt, attempt, request->attempts) {
            const struct exchange *exchange = attempt->exchange;
            struct answer answer = {
                .request = request->spec,
                .status = exchange->answer ? exchange->answer->status : 0,
                .response = attempt->response,
                .headers = exchange->answer ? exchange->answer->headers : NULL,
                .withheld = exchange->answer && !exchange->heard,
                .final = attempt->final,
                .unanswered = (request->unanswered || !request->done) && !request->duplicate &&
                              attempt == last_attempt(request),
                .after_abandon = request->after_abandon,
            };
            if (exchange->over || answer.unanswered) {
                answer.status = exchange->over ? answer.status : 0;
                g_ptr_array_add(answers, g_memdup2(&answer, sizeof answer));
            }
        }
    return answers;
}
