/* Rules of thumb, by the kind of violation and the last fault. */
#include "reports/blame.h"

#include "reports/story.h"

#include <string.h>

static char *arrival_key(const struct history_event *event)
{
    if (event->kind != EVENT_STEP || event->outcome != OUTCOME_ARRIVED || event_is_minor(event))
        return NULL;
    return g_strdup_printf("%s %d %s", event->actor, event->step, event->label);
}

GHashTable *steps_beyond(const struct history *history, const struct history *other)
{
    g_autoptr(GHashTable) unmatched =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    EACH (const struct history_event, event, other->events) {
        g_autofree char *key = arrival_key(event);
        unsigned *count = key ? g_hash_table_lookup(unmatched, key) : NULL;
        if (key && !count)
            g_hash_table_insert(unmatched, g_strdup(key), count = g_new0(unsigned, 1));
        if (count)
            ++*count;
    }
    GHashTable *beyond = g_hash_table_new(NULL, NULL);
    EACH (struct history_event, event, history->events) {
        g_autofree char *key = arrival_key(event);
        unsigned *count = key ? g_hash_table_lookup(unmatched, key) : NULL;
        if (count && *count > 0)
            --*count;
        else if (key)
            g_hash_table_add(beyond, event);
    }
    return beyond;
}

enum suspect {
    CALLED_AGAIN,
    EXTRA_COMMIT,
    SENT_AGAIN,
    FIRST_CARRIER,
    LAST_CARRIER,
    QUOTED_REPLY,
    LAST_REPLY,
    STRUCK,
    SUSPECT_COUNT
};

/* The first of these that the trial has is blamed. A loss has no step of its own, so the blame
 * falls on the one that the fault struck. */
static const enum suspect suspects[VIOLATION_KIND_COUNT][5] = {
    [VIOLATION_LOST] = {STRUCK},
    [VIOLATION_PHANTOM] = {FIRST_CARRIER, STRUCK},
    [VIOLATION_DUPLICATE_EFFECT] = {CALLED_AGAIN, EXTRA_COMMIT, SENT_AGAIN, LAST_CARRIER, STRUCK},
    [VIOLATION_OUT_OF_ORDER] = {FIRST_CARRIER, STRUCK},
    [VIOLATION_STUCK] = {STRUCK},
    [VIOLATION_PARKED] = {LAST_CARRIER, STRUCK},
    [VIOLATION_RECEIPT] = {QUOTED_REPLY, LAST_REPLY, STRUCK},
    [VIOLATION_INVARIANT] = {EXTRA_COMMIT, STRUCK},
};

static bool names_request(const char *message, const struct history_event *reply)
{
    g_autofree char *quoted = g_strdup_printf("\"%s\"", reply->label);
    return strstr(message, quoted);
}

/* A message gives the status that came before the one that was wanted. */
static char *first_status(const char *message)
{
    g_auto(GStrv) parts = g_regex_split_simple(" ([1-5]\\d\\d)\\b", message, G_REGEX_RAW, 0);
    return g_strdup(parts[0] ? parts[1] : NULL);
}

const struct history_event *offending_step(const struct violation *violation,
                                           const struct trial_result *clean)
{
    const struct history *history = violation->trial->history;
    const char *message = violation->finding->message;
    g_autofree char *status = first_status(message);
    const struct history_event *found[SUSPECT_COUNT] = {0};
    g_autoptr(GHashTable) extra = steps_beyond(history, clean ? clean->history : history);
    EACH (const struct history_event, event, history->events) {
        if (event->kind != EVENT_STEP)
            continue;
        bool carries = event->witness && event->outcome == OUTCOME_ARRIVED &&
                       g_strcmp0(event->witness, violation->finding->subject) == 0;
        bool answers = event->step == STEP_REPLY && (carries || names_request(message, event));
        const bool fits[SUSPECT_COUNT] = {
            [CALLED_AGAIN] = carries && event->again && event->step == STEP_CALL,
            [EXTRA_COMMIT] = event->step == STEP_COMMIT && g_hash_table_contains(extra, event),
            [SENT_AGAIN] = carries && event->again,
            [FIRST_CARRIER] = carries && !found[FIRST_CARRIER],
            [LAST_CARRIER] = carries,
            [QUOTED_REPLY] = answers && g_strcmp0(event->detail, status) == 0,
            [LAST_REPLY] = answers,
        };
        for (int suspect = 0; suspect < SUSPECT_COUNT; suspect++)
            found[suspect] = fits[suspect] ? event : found[suspect];
    }
    g_autoptr(GPtrArray) struck = story_struck_steps(history, violation->trial->schedule);
    found[STRUCK] = struck->len ? struck->pdata[struck->len - 1] : NULL;

    const enum suspect *suspect = suspects[violation->finding->kind];
    while (!found[*suspect] && *suspect != STRUCK)
        suspect++;
    return found[*suspect];
}

#define NO_FAULT FAULT_BIT(FAULT_KIND_COUNT)
#define OF(fault) FAULT_BIT(FAULT_##fault)
#define ANY (~0U)

/* The first row that fits is told. Each kind's last row fits any fault. */
static const struct {
    enum violation_kind kind;
    fault_set faults;
    struct usual_cause told;
} causes[] = {
    {VIOLATION_LOST,
     OF(ERROR) | OF(OUTAGE),
     {"A failed send was taken for a finished one: its error was ignored, or the retries ran out.",
      "Mark work done only when the receiver has confirmed it, and retry for as long as an outage "
      "can last."}},
    {VIOLATION_LOST,
     OF(STALL) | OF(FREEZE) | OF(REORDER),
     {"A slow step was overtaken: a reader moved past a row that had not committed yet, or a "
      "clean-up removed work that was still owed.",
      "Select by a sent flag, not by the highest id seen, and prune only what was sent."}},
    {VIOLATION_LOST,
     NO_FAULT,
     {"The work is never sent, or is taken for a repeat of other work that has the same key.",
      "Check that keys are scoped to their sender and handler, and that the check's two queries "
      "give ids in the same form."}},
    {VIOLATION_LOST,
     ANY,
     {"Progress was saved before the work was done: a commit and then a publish, a row marked "
      "before it was sent, or a message acknowledged before its effect was committed.",
      "Write the message to an outbox in the same transaction as the data. Send first and mark "
      "afterwards; commit first and acknowledge afterwards."}},
    {VIOLATION_PHANTOM,
     ANY,
     {"A message left before its transaction had committed, and the transaction then rolled back.",
      "Write the message to an outbox in that transaction, and send it only after the commit."}},
    {VIOLATION_DUPLICATE_EFFECT,
     OF(FREEZE),
     {"A time-out was taken for a failure. Another worker took the work over while the first was "
      "only slow, and both finished it.",
      "Check the lease in the transaction that applies the effect, or have the receiver "
      "deduplicate."}},
    {VIOLATION_DUPLICATE_EFFECT,
     OF(STALL) | NO_FAULT,
     {"Two copies each looked for the key, found none, and went on; or nothing looks for it at "
      "all.",
      "Insert the key under a unique constraint, in the same transaction as the effect."}},
    {VIOLATION_DUPLICATE_EFFECT,
     ANY,
     {"The sender could not know that the first attempt had worked, and rightly tried again. The "
      "receiver did not recognise the repeat.",
      "Give every attempt the same id, and have the receiver store it in the same transaction as "
      "the effect: an inbox, or an idempotency key."}},
    {VIOLATION_OUT_OF_ORDER,
     ANY,
     {"A later message overtook an earlier one that was waiting for a retry, or was with another "
      "worker.",
      "Send one message of an aggregate at a time, or number them and have the receiver refuse an "
      "older one."}},
    {VIOLATION_STUCK,
     ANY,
     {"Nothing takes the work up again: a claim never expires, a wake-up was missed, or a loop "
      "ended at its first error.",
      "Let claims expire or end with their transaction, and read the backlog after every start and "
      "reconnection."}},
    {VIOLATION_PARKED,
     ANY,
     {"A passing failure was counted against the message, until it was set aside as poison.",
      "Park a message only when the receiver rejects it for what it is. Retry all else."}},
    {VIOLATION_RECEIPT,
     ANY,
     {"A repeat was run again or refused, where it should have got the first answer; or requests "
      "with one key were compared by their raw bytes, or not at all.",
      "Store the key, a fingerprint of the content and the answer in the same transaction as the "
      "effect, and answer repeats from there."}},
    {VIOLATION_INVARIANT,
     NO_FAULT,
     {"No fault was needed, so either the service is wrong in the ordinary way, or the check is.",
      "Replay it with --keep, and run the check's query on what is left."}},
    {VIOLATION_INVARIANT,
     ANY,
     {"One change was spread over several transactions, or a commit's outcome was misread, so a "
      "fault left it half done or done twice.",
      "Make the change in one transaction. Take a lost answer to COMMIT as unknown, and make the "
      "retry safe."}},
};

struct usual_cause usual_cause(const struct violation *violation)
{
    g_autoptr(Schedule) schedule = schedule_parse(violation->trial->schedule, NULL);
    fault_set last = NO_FAULT;
    if (schedule)
        EACH (const struct fault, fault, schedule->faults)
            last = FAULT_BIT(fault->kind);
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        if (causes[i].kind == violation->finding->kind && (causes[i].faults & last))
            return causes[i].told;
    g_assert_not_reached();
}
