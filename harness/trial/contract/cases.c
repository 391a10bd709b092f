/* The cases that need no fault. Each makes an operation of its own, and then misuses its key. */
#include "trial/contract/play.h"

struct operation {
    struct variation variation;
    const struct answer *answer;
};

static const struct response *send_once(struct play *play, const char *name,
                                        struct variation variation)
{
    return play_send(play, name, variation, SEND_ONCE, false);
}

static const struct response *send_control(struct play *play, struct variation variation)
{
    variation.key = ++play->keys;
    return play_send(play, "control", variation, SEND_ONCE, true);
}

/* A sample that works only once lends its one operation to every case. */
static bool begin(struct play *play, struct operation *operation)
{
    *operation = (struct operation){play->first, play->first_answer};
    if (!play->habits.renewable)
        return true;
    operation->variation = play_new_operation(play);
    const struct response *response =
        play_send(play, "original", operation->variation, SEND_ONCE, true);
    if (!response)
        return false;
    operation->answer = response->last;
    if (response_accepted(response))
        return true;
    g_autofree char *text = answer_text(response->last);
    return docket_doubt(&play->docket, CASE_NOT_TRIED, "a further operation was not carried out",
                        "the API must take the sample a dozen times, but it answered %s", text);
}

static bool is_intact(struct play *play, const struct operation *operation, const char *what)
{
    const struct response *again = send_once(play, "retry", operation->variation);
    return again && judge_replay(&play->docket, operation->answer, again, what);
}

struct probing {
    const struct response *unnoticed; /* The first change that got the stored answer. */
    const char *unnoticed_member;
    bool refused; /* Some valid change was. */
};

/* False if the case is decided. A refusal counts only once that content is known to be valid. */
static bool try_change(struct play *play, struct variation changed, const char *member,
                       struct probing *probing)
{
    const struct response *other = send_once(play, "changed", changed);
    if (!other)
        return false;
    if (other->rise != 0 || (answer_succeeded(other->last) && play->docket.profile->every_member))
        return judge_other_content(&play->docket, other, member, DEMAND_REQUIRED);
    if (answer_succeeded(other->last)) {
        if (!probing->unnoticed)
            *probing = (struct probing){other, member, probing->refused};
        return true;
    }
    if (probing->refused && answer_refused(other->last))
        return true;
    const struct response *control = send_control(play, changed);
    if (!control || !response_accepted(control))
        return control != NULL;
    play->other = changed;
    probing->refused = true;
    return judge_other_content(&play->docket, other, member, DEMAND_REQUIRED);
}

static void try_other_bodies(struct play *play)
{
    const struct docket *docket = &play->docket;
    const struct content *content = &docket->spec->content;
    if (!content->text && !docket->spec->other_content.text) {
        docket_not_tried(docket, "the sample has no body");
        return;
    }
    struct operation operation;
    if (!begin(play, &operation))
        return;
    struct probing probing = {0};
    struct variation changed = operation.variation;
    changed.other_content = docket->spec->other_content.text != NULL;
    if (changed.other_content && !try_change(play, changed, NULL, &probing))
        return;
    for (guint i = 0; !changed.other_content && i < content->members->len; i++) {
        changed.rewrite.changed = MEMBER_BIT(i);
        if (!try_change(play, changed, content->names->pdata[i], &probing))
            return;
    }
    if (content->partial && !changed.other_content)
        lines_add(docket->result->notes, "%s: only the first %d members of the body were changed",
                  docket->check->name, MEMBERS_MAX);
    if (probing.unnoticed)
        judge_other_content(docket, probing.unnoticed, probing.unnoticed_member,
                            probing.refused ? DEMAND_ADVISED : DEMAND_REQUIRED);
    else if (!probing.refused)
        docket_doubt(docket, CASE_NOT_TRIED, "no other valid content is known",
                     "%s; give a valid body as `other_content`, or `skip` the case",
                     changed.other_content ? "`other_content` is refused even with a new key"
                                           : "no change to the sample's body was accepted");
    if (probing.refused)
        is_intact(play, &operation, "after other content was refused, the first request's retry");
}

/* A key may belong to its path, and take effect at another too. It must not be taken for done. */
static void try_other_path(struct play *play)
{
    struct operation operation;
    if (!play->docket.spec->other_path || !begin(play, &operation))
        return;
    operation.variation.other_path = true;
    const struct response *other = send_once(play, "moved", operation.variation);
    if (!other || other->rise != 0 || !answer_succeeded(other->last))
        return;
    struct variation fresh = play_new_operation(play);
    fresh.other_path = true;
    const struct response *control = send_control(play, fresh);
    if (control && response_accepted(control))
        judge_other_path(&play->docket, other);
}

void play_other_content(struct play *play)
{
    try_other_bodies(play);
    try_other_path(play);
}

/* False if the case is decided. */
static bool try_spelling(struct play *play, const struct operation *operation,
                         enum spelling spelling)
{
    struct variation respelt = operation->variation;
    respelt.rewrite.spelling = spelling;
    const struct response *again = send_once(play, "respelt", respelt);
    if (!again)
        return false;
    if (again->rise == 0 && !answer_succeeded(again->last) && play->habits.renewable) {
        struct variation fresh = play_new_operation(play);
        fresh.rewrite.spelling = spelling;
        const struct response *control = send_control(play, fresh);
        if (control && !response_accepted(control))
            docket_not_tried(&play->docket, "the API refuses that spelling with any key");
        if (!control || !response_accepted(control))
            return false;
    }
    return judge_spelling(&play->docket, operation->answer, again, spelling);
}

void play_spelling(struct play *play)
{
    const struct content *content = &play->docket.spec->content;
    struct operation operation;
    if (!content->root)
        docket_not_tried(&play->docket, "the sample has no JSON or form body");
    else if (begin(play, &operation) && try_spelling(play, &operation, SPELLING_LAYOUT) &&
             play->habits.renewable && content->syntax == LANDING_JSON &&
             play->docket.profile->any_number_spelling)
        try_spelling(play, &operation, SPELLING_NUMBERS);
}

void play_other_caller(struct play *play)
{
    const struct docket *docket = &play->docket;
    if (docket->spec->other_caller->len == 0) {
        if (docket->spec->has_credentials &&
            (docket->profile->own_keys == DEMAND_REQUIRED || docket->spec->strict))
            docket_doubt(docket, CASE_NOT_TRIED, "no other caller is known",
                         "the sample has credentials, so give a second caller's as `other_caller` "
                         "(--other-caller), or `skip` the case");
        docket_not_tried(docket, "no other caller is known");
        return;
    }
    struct operation operation;
    if (!begin(play, &operation))
        return;
    struct variation theirs = play->habits.renewable ? play_new_operation(play) : play->first;
    theirs.key = operation.variation.key;
    theirs.other_caller = true;
    const struct response *other = play_send(play, "theirs", theirs, SEND_ONCE, true);
    const struct response *control =
        !other || response_accepted(other) ? other : send_control(play, theirs);
    if (!control || !judge_other_caller(docket, other, control))
        return;
    /* Each caller's retry must now find its own record. */
    const struct operation second = {theirs, other->last};
    g_autofree char *observed = response_text(docket, other);
    g_autofree char *usual = replay_difference(docket, play->first_answer, operation.answer);
    g_autofree char *own = replay_difference(docket, operation.answer, other->last);
    if (usual && !own)
        docket_object(docket, docket->profile->own_keys, VIOLATION_RECEIPT, observed,
                      "another caller's request took effect, but it got the first caller's answer");
    else if (is_intact(play, &operation, "once another caller had used its key, a retry") &&
             is_intact(play, &second, "the other caller's retry"))
        docket_pass(docket, observed);
}

static struct variation keyless(struct play *play)
{
    struct variation variation = play_new_operation(play);
    variation.key = 0;
    return variation;
}

void play_no_key(struct play *play)
{
    if (!play->habits.renewable) {
        docket_not_tried(&play->docket, "the sample works only once");
        return;
    }
    const struct response *first = play_send(play, "keyless", keyless(play), SEND_ONCE, true);
    const struct response *second = NULL;
    struct variation next = play->habits.unique || !play->other.key ? keyless(play) : play->other;
    next.key = 0;
    if (first && response_accepted(first))
        second = play_send(play, "keyless", next, SEND_ONCE, true);
    if (!play->stopped)
        judge_no_key(&play->docket, first, second, !play->habits.unique && !play->other.key);
}

static bool advance_to(struct play *play, int64_t moment_us)
{
    struct trial *trial = play->trial;
    int64_t wait_us = MAX(moment_us - trial_now_us(trial), 0);
    g_autofree char *duration = duration_text(wait_us);
    trial_record(trial, EVENT_WORKLOAD, NULL, "advance", duration);
    trial->checking = true;
    settle_for(trial, wait_us);
    trial->checking = false;
    return play_finds_no_late_effect(play);
}

void play_expiry(struct play *play)
{
    const struct docket *docket = &play->docket;
    int64_t retention_us = docket->spec->retention_us, margin_us = retention_us / 24;
    if (on_real_time(play->trial)) {
        docket_not_tried(docket, "the API's clock cannot be moved");
        return;
    }
    int64_t began_us = play->habits.renewable ? trial_now_us(play->trial) : play->trial->began_us;
    struct operation operation;
    if (!begin(play, &operation))
        return;
    if (!advance_to(play, began_us + retention_us - margin_us))
        return;
    const struct response *early = send_once(play, "early", operation.variation);
    if (!early)
        return;
    g_autofree char *age = duration_text(retention_us - margin_us);
    if (early->last->status == 401) {
        docket_not_tried(docket, "the sample's credentials expire first");
    } else if (!docket->spec->retention_known && (early->rise || !answer_succeeded(early->last))) {
        play->habits.forgetful = true;
        g_autofree char *why = g_strdup_printf("gone within %s, and no `retention` is given", age);
        docket_not_tried(docket, why);
    } else {
        g_autofree char *what = g_strdup_printf("a retry after %s, within the retention,", age);
        if (!judge_replay(docket, operation.answer, early, what) ||
            !advance_to(play, began_us + retention_us + margin_us))
            return;
        const struct response *late = send_once(play, "late", operation.variation);
        if (late)
            judge_expired(docket, operation.answer, late, age,
                          play->habits.renewable && !play->habits.unique);
    }
}
