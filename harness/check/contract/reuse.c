/* What a key does when it comes again in another form, from someone else, late, or not at all. */
#include "check/contract/contract.h"

bool judge_replay(const struct docket *docket, const struct answer *first,
                  const struct response *again, const char *what)
{
    g_autofree char *observed = response_text(docket, again);
    if (again->rise != 0)
        return docket_object(docket, DEMAND_REQUIRED, VIOLATION_DUPLICATE_EFFECT, observed,
                             "%s took effect again", what);
    g_autofree char *difference = answer_succeeded(again->last)
                                      ? replay_difference(docket, first, again->last)
                                      : answer_text(again->last);
    return !difference || docket_object(docket, DEMAND_REQUIRED, VIOLATION_RECEIPT, observed,
                                        "%s did not get the stored answer: %s", what, difference);
}

bool judge_other_content(const struct docket *docket, const struct response *other,
                         const char *member, enum demand demand)
{
    g_autofree char *observed = response_text(docket, other);
    g_autofree char *what =
        member && *member ? g_strdup_printf("another `%s`", member) : g_strdup("other content");
    int status = other->last->status, advised = docket->profile->conflict_status;
    if (other->rise != 0)
        return docket_object(docket, DEMAND_REQUIRED, VIOLATION_DUPLICATE_EFFECT, observed,
                             "the same key with %s took effect, where it should be refused", what);
    if (answer_succeeded(other->last))
        return docket_object(docket, demand, VIOLATION_RECEIPT, observed,
                             "the same key with %s was answered %d, though nothing was done: the "
                             "key is kept without a fingerprint of that content",
                             what, status);
    if (!answer_refused(other->last)) {
        g_autofree char *text = answer_text(other->last);
        return docket_object(docket, DEMAND_REQUIRED, VIOLATION_RECEIPT, observed,
                             "the same key with %s is not refused, so its client will keep trying: "
                             "it got %s",
                             what, text);
    }
    if (advised && status != advised)
        docket_object(docket, DEMAND_ADVISED, VIOLATION_RECEIPT, observed,
                      "it was refused with %d; the profile asks for %d", status, advised);
    docket_pass(docket, observed);
    return true;
}

void judge_other_path(const struct docket *docket, const struct response *replayed)
{
    g_autofree char *observed = response_text(docket, replayed);
    docket_object(docket, docket->profile->every_member ? DEMAND_REQUIRED : DEMAND_ADVISED,
                  VIOLATION_RECEIPT, observed,
                  "the same key at %s was answered %d, though nothing was done: the "
                  "fingerprint leaves out the path",
                  docket->spec->other_path, replayed->last->status);
}

bool judge_spelling(const struct docket *docket, const struct answer *first,
                    const struct response *again, enum spelling spelling)
{
    g_autofree char *observed = response_text(docket, again);
    bool numbers = spelling == SPELLING_NUMBERS;
    const char *what = numbers ? "the same content, with numbers such as 10.0 for 10,"
                               : "the same content, with other order, spaces and escapes,";
    if (again->rise == 0 && answer_refused(again->last))
        return docket_object(
            docket, numbers ? docket->profile->any_number_spelling : docket->profile->any_spelling,
            VIOLATION_RECEIPT, observed, "%s was refused with %d: the fingerprint is of %s", what,
            again->last->status,
            numbers ? "a form that is not RFC 8785's" : "the raw bytes, not of what they mean");
    if (!judge_replay(docket, first, again, what))
        return false;
    docket_pass(docket, observed);
    return true;
}

bool judge_other_caller(const struct docket *docket, const struct response *other,
                        const struct response *control)
{
    g_autofree char *observed = response_text(docket, other);
    enum demand demand = docket->profile->own_keys;
    if (response_accepted(other))
        return true;
    if (answer_succeeded(other->last) && (control->rise > 0 || !answer_succeeded(control->last)))
        return docket_object(docket, demand, VIOLATION_LOST, observed,
                             "another caller with the same key was answered %d from the first "
                             "caller's record, and nothing was done: callers share their keys",
                             other->last->status);
    if (response_accepted(control))
        return docket_object(docket, demand, VIOLATION_LOST, observed,
                             "another caller was turned away with %d because the first had used "
                             "that key: callers share their keys",
                             other->last->status);
    g_autofree char *text = answer_text(control->last);
    return docket_doubt(docket, CASE_NOT_TRIED, "the other caller cannot make this request",
                        "even with a key of its own, the other caller %s: %s",
                        answer_succeeded(control->last) ? "did nothing that `effects` counts"
                                                        : "is not served",
                        text);
}

static void judge_keyless_refusal(const struct docket *docket, const struct response *response)
{
    g_autofree char *observed = response_text(docket, response);
    g_autofree char *text = answer_text(response->last);
    int advised = docket->profile->keyless_status;
    if (response->rise != 0)
        docket_object(docket, DEMAND_REQUIRED, VIOLATION_PHANTOM, observed,
                      "a request without a key took effect, but got %s", text);
    else if (answer_succeeded(response->last))
        docket_object(docket, DEMAND_REQUIRED, VIOLATION_LOST, observed,
                      "a request without a key was answered %d, but nothing was done",
                      response->last->status);
    else if (!advised)
        docket_object(docket, DEMAND_ADVISED, VIOLATION_RECEIPT, observed,
                      "the profile's keys are optional, but a request without one got %s", text);
    else if (response->last->status != advised)
        docket_object(docket, DEMAND_ADVISED, VIOLATION_RECEIPT, observed,
                      "the profile asks for %d, but it got %s", advised, text);
    else
        docket_pass(docket, observed);
}

void judge_no_key(const struct docket *docket, const struct response *first,
                  const struct response *second, bool same_content)
{
    if (!second) {
        judge_keyless_refusal(docket, first);
        return;
    }
    g_autofree char *one = response_text(docket, first), *two = response_text(docket, second);
    g_autofree char *observed = g_strdup_printf("%s, then %s", one, two);
    if (!response_accepted(second))
        docket_object(docket, same_content ? DEMAND_ADVISED : DEMAND_REQUIRED, VIOLATION_LOST,
                      observed,
                      "a second request without a key was not carried out: it is taken for a "
                      "retry of the first");
    else if (docket->profile->keyless_status)
        docket_object(docket, DEMAND_ADVISED, VIOLATION_RECEIPT, observed,
                      "requests without a key are carried out, which is right only if the API "
                      "documents its keys as optional");
    else
        docket_pass(docket, observed);
}

void judge_expired(const struct docket *docket, const struct answer *first,
                   const struct response *again, const char *age, bool repeatable)
{
    g_autofree char *after = response_text(docket, again);
    g_autofree char *observed = g_strdup_printf("kept at %s; later %s", age, after);
    /* Content that can be used only once fails as any new request with it would. */
    bool turned_away = again->rise == 0 && (answer_refused(again->last) || !repeatable);
    /* The draft lets an API insist on fresh keys, but 409 says to try again. */
    if (turned_away && repeatable &&
        (again->last->status == 409 || docket->profile->fixes_retention))
        docket_object(docket, DEMAND_ADVISED, VIOLATION_STUCK, observed,
                      "a key past its retention is neither replayed nor done anew: it got %d",
                      again->last->status);
    else if (turned_away || response_accepted(again) ||
             judge_replay(docket, first, again, "a key past its retention was not done anew, and"))
        docket_pass(docket, observed);
}
