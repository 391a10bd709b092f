/* The core of every profile: however often an operation is tried, it takes effect once, its client
 * hears of that, and all its answers agree. */
#include "check/contract/contract.h"

struct review {
    const struct docket *docket;
    const struct response *response;
    const struct answer *success; /* The first, heard or not. */
    const char *observed;
    const char *when; /* "after a fault (kill), " or "". */
};

#define OBJECT(review, kind, format, ...)                                                          \
    docket_object((review)->docket, DEMAND_REQUIRED, kind, (review)->observed, "%s" format,        \
                  (review)->when __VA_OPT__(, ) __VA_ARGS__)

static bool object_to_repeat(const struct review *review)
{
    const struct docket *docket = review->docket;
    if (docket->maybe_old)
        return docket_doubt(docket, CASE_INCONCLUSIVE, review->observed,
                            "a late retry took effect again, perhaps because its key had expired; "
                            "give the API's `retention`");
    if (docket->subject == API_TWINS)
        return OBJECT(review, VIOLATION_DUPLICATE_EFFECT,
                      "two overlapping requests with one key both took effect: each got past the "
                      "key's check before the other had stored its result");
    return OBJECT(review, VIOLATION_DUPLICATE_EFFECT,
                  "a retry with the same key took effect again: %s",
                  docket->fault ? "the first try's effect was kept, and its key did not show it"
                                : "the key is ignored, or is not kept where all replicas see it");
}

static bool doubt_haste(const struct review *review)
{
    return docket_doubt(review->docket, CASE_INCONCLUSIVE, review->observed,
                        "a request was not done yet, but on real time `recover_within` could not "
                        "be waited out; set it to 2m or less");
}

/* A saved error is the result of a try that ran, so it was either the first answer, or says that it
 * is a replay. An answer that only ever came to retries tells them to wait. */
static bool repeats_saved_error(const struct review *review)
{
    const struct answer *last = review->response->last;
    if (!review->docket->profile->saves_errors || review->success || !last->status)
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (const struct answer, answer, review->response->tries) {
        if (!g_hash_table_add(seen, (void *)answer->request) || answer->status != last->status)
            continue;
        g_autofree char *difference = replay_difference(review->docket, answer, last);
        if (!difference)
            return true;
    }
    return answer_is_marked_replayed(last);
}

static bool judge_unanswered(const struct review *review, bool serving)
{
    const struct docket *docket = review->docket;
    if (serving && review->response->last->status / 100 == 5 && repeats_saved_error(review))
        return true;
    if (docket->hurried)
        return doubt_haste(review);
    g_autofree char *horizon = duration_text(docket->horizon_us);
    const struct answer *last = review->response->last;
    g_autofree char *status =
        last->status ? g_strdup_printf("%d", last->status) : g_strdup("no answer");
    const char *cause = !serving              ? "the API did not recover"
                        : last->status == 500 ? "the key is stuck on an error"
                                              : "the key is stuck in progress";
    return OBJECT(review, VIOLATION_STUCK, "%s: its retries still got %s after %s, and %s", cause,
                  status, horizon,
                  !serving                 ? "a new key failed too"
                  : review->response->rise ? "the client never heard that it had taken effect"
                                           : "the request was never carried out");
}

static bool judge_answers(const struct review *review)
{
    EACH (const struct answer, answer, review->response->tries) {
        if (answer->final && !answer_succeeded(answer)) {
            if (!review->response->rise && repeats_saved_error(review))
                continue;
            if (answer->status == 401 && review->docket->fault)
                return docket_doubt(review->docket, CASE_INCONCLUSIVE, review->observed,
                                    "a retry got 401; if a fault outlasted its credentials, give "
                                    "longer-lived ones");
            g_autofree char *text = answer_text(answer);
            return OBJECT(review, VIOLATION_RECEIPT, "%s: %s",
                          review->response->rise
                              ? "the request took effect, but a try with its key was refused"
                              : "the request could not be completed with its key",
                          text);
        }
        g_autofree char *difference =
            answer_succeeded(answer) && answer != review->success
                ? replay_difference(review->docket, review->success, answer)
                : NULL;
        if (difference)
            return OBJECT(review, VIOLATION_RECEIPT, "one key got two different answers: %s%s",
                          difference,
                          review->docket->spec->request.receipt->len
                              ? ""
                              : " (if that may change, name what may not in `receipt`)");
    }
    return true;
}

/* With a fault, any error can be the fault's. */
static void advise(const struct review *review)
{
    const struct docket *docket = review->docket;
    const struct profile *profile = docket->profile;
    EACH (const struct answer, answer, review->response->tries)
        if (docket->subject == API_TWINS && !answer_succeeded(answer) &&
            !(answer->status == 409 && profile->twin_may_conflict)) {
            docket_object(docket, DEMAND_ADVISED, VIOLATION_RECEIPT, review->observed,
                          "a twin had to try again; the profile asks for %s",
                          profile->twin_may_conflict ? "409 while the other runs"
                                                     : "the other's answer, once that is there");
            return;
        }
    if (docket->subject == API_LOST_ANSWER && profile->replays_verbatim &&
        !answer_is_marked_replayed(review->response->last))
        docket_object(docket, DEMAND_ADVISED, VIOLATION_RECEIPT, review->observed,
                      "the replay lacks the header Idempotent-Replayed: true");
}

bool judge_operation(const struct docket *docket, const struct response *response, bool serving)
{
    g_autofree char *observed = response_text(docket, response);
    g_autofree char *when =
        docket->fault ? g_strdup_printf("after a fault (%s), ", docket->fault) : g_strdup("");
    struct review review = {docket, response, NULL, observed, when};
    EACH (const struct answer, answer, response->tries)
        if (!review.success && answer_succeeded(answer))
            review.success = answer;

    if (response->rise > docket->unit)
        return object_to_repeat(&review);
    if (response->unanswered && !judge_unanswered(&review, serving))
        return false;
    if (review.success && response->rise < docket->unit)
        return docket->hurried
                   ? doubt_haste(&review)
                   : OBJECT(&review, VIOLATION_LOST,
                            "the request was answered %d, but its effect is %s",
                            review.success->status, response->rise > 0 ? "incomplete" : "missing");
    if (!judge_answers(&review))
        return false;
    if (!docket->fault)
        advise(&review);
    docket_pass(docket, observed);
    return true;
}
