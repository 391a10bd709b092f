#include "check/outcome/outcome.h"

#include <criterion/criterion.h>

/* A snapshot is written with single quotes, and with its rows as objects. */
static json_t *snapshot(const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    json_t *tables = json_loads(json, 0, NULL), *rows, *row;
    cr_assert_not_null(tables, "%s", text);
    const char *name;
    size_t index;
    json_object_foreach (tables, name, rows)
        json_array_foreach (rows, index, row) {
            g_autofree char *dump = json_dumps(row, 0);
            json_array_set_new(rows, index, json_string(dump));
        }
    return tables;
}

/* The verdict on `found`, which is also what a second delivery leaves. */
static enum verdict judge_seeded(const char *seed, const char *clean, const char *shifted,
                                 const char *found)
{
    g_autoptr(json_t) empty = json_object();
    g_autoptr(json_t) idle = snapshot(seed);
    g_autoptr(json_t) first = snapshot(clean);
    g_autoptr(json_t) second = snapshot(shifted ? shifted : clean);
    g_autoptr(json_t) last = snapshot(found);
    g_autoptr(json_t) sent = snapshot("{'': [{'id': 'e1', 'user': 'ada', 'quantity': 1}]}");
    g_autoptr(GPtrArray) ignore = g_ptr_array_new();
    g_ptr_array_add(ignore, "noisy.da*");
    struct check_spec check = {.name = "outcome", .ignore = ignore};
    struct rehearsals runs = {idle, idle, first, second, last, empty, json_object_get(sent, ""),
                              empty};
    g_autoptr(TrialResult) result = trial_result_new("");
    g_autoptr(json_t) rules = outcome_learn(&check, &runs, result);
    g_autoptr(Schedule) schedule = schedule_new();
    check_outcome(&check, &(struct outcomes){rules, first, last, empty, result->history, schedule},
                  result);
    return trial_result_verdict(result);
}

static enum verdict judge(const char *clean, const char *shifted, const char *found)
{
    return judge_seeded("{}", clean, shifted, found);
}

#define ORDER "'orders': [{'user': 'ada'}]"
#define INBOX "'inbox': [{'key': 'e1'}]"
#define BESIDE(other, table, before, after)                                                        \
    judge("{" other ", '" table "': [" before "]}", NULL, "{" other ", '" table "': [" after "]}")

Test(outcome, records_of_tries_may_change)
{
    cr_expect_eq(
        BESIDE(ORDER, "t", "{'k': 'e1', 'deliveryCount': 1}", "{'k': 'e1', 'deliveryCount': 2}"),
        VERDICT_PASS);
    cr_expect_eq(BESIDE(ORDER, "inbox", "{'k': 'x', 'n': 1, 'last_error': null}",
                        "{'k': 'x', 'n': 2, 'last_error': 'no'}"),
                 VERDICT_PASS);
    cr_expect_eq(BESIDE(ORDER, "jobs", "{'retry_count': 0}", "{'retry_count': 1}"), VERDICT_PASS);
    cr_expect_eq(BESIDE(ORDER, "webhook_log", "{'k': 'e1'}", "{'k': 'e1'}, {'k': 'e1'}"),
                 VERDICT_PASS);
    cr_expect_eq(BESIDE(ORDER, "consumer_offsets", "{'next_offset': 1}", "{'next_offset': 2}"),
                 VERDICT_PASS);
    cr_expect_eq(BESIDE(ORDER, "inbox", "{'k': 'e1', 'redelivered': false}",
                        "{'k': 'e1', 'redelivered': true}"),
                 VERDICT_PASS);
    cr_expect_eq(BESIDE(ORDER, "noisy", "{'data': {'a': 1}}", "{'data': {'a': 2}}"), VERDICT_PASS);
}

Test(outcome, effects_that_look_like_them_may_not)
{
    cr_expect_eq(
        BESIDE(ORDER, "quiz", "{'user': 'ada', 'attempts': 1}", "{'user': 'ada', 'attempts': 2}"),
        VERDICT_FAIL);
    cr_expect_eq(BESIDE(ORDER, "carbon_offsets", "{'tons': 1}", "{'tons': 2}"), VERDICT_FAIL);
    cr_expect_eq(BESIDE(INBOX, "stats", "{'attempts': 1}", "{'attempts': 2}"), VERDICT_FAIL);
    cr_expect_eq(BESIDE(ORDER, "likes", "{'k': 'e1', 'count': 1}", "{'k': 'e1', 'count': 2}"),
                 VERDICT_FAIL);
    cr_expect_eq(BESIDE(ORDER, "t", "{'k': 'e1', 'received': 50}", "{'k': 'e1', 'received': 100}"),
                 VERDICT_FAIL);
    cr_expect_eq(
        BESIDE(ORDER, "t", "{'k': 'e1', 'delivered': true}", "{'k': 'e1', 'delivered': false}"),
        VERDICT_FAIL);
    cr_expect_eq(BESIDE(ORDER, "deliveries", "{'k': 'e1', 'to': 'ada'}",
                        "{'k': 'e1', 'to': 'ada'}, {'k': 'e1', 'to': 'ada'}"),
                 VERDICT_FAIL);
    cr_expect_eq(BESIDE(INBOX, "deliveries", "{'k': 'e1'}", "{'k': 'e1'}, {'k': 'e1'}"),
                 VERDICT_FAIL);
}

Test(outcome, a_varying_column_still_shows_its_nulls_and_steady_numbers)
{
    const char *clean = "{'kv': [{'v': '100'}, {'v': 'Mon'}]}";
    const char *shifted = "{'kv': [{'v': '100'}, {'v': 'Tue'}]}";
    cr_expect_eq(judge(clean, shifted, "{'kv': [{'v': 'Wed'}, {'v': '100'}]}"), VERDICT_PASS);
    cr_expect_eq(judge(clean, shifted, "{'kv': [{'v': '200'}, {'v': 'Wed'}]}"), VERDICT_FAIL);
    cr_expect_eq(judge(clean, shifted, "{'kv': [{'v': '100'}, {'v': null}]}"), VERDICT_FAIL);
}

Test(outcome, generated_keys_inside_json_do_not_hide_their_values)
{
    const char *clean = "{'t': [{'j': {'k1': 5}}]}", *shifted = "{'t': [{'j': {'k2': 5}}]}";
    cr_expect_eq(judge(clean, shifted, "{'t': [{'j': {'k3': 5}}]}"), VERDICT_PASS);
    cr_expect_eq(judge(clean, shifted, "{'t': [{'j': {'k3': 10}}]}"), VERDICT_FAIL);
    cr_expect_eq(judge(clean, shifted, "{'t': [{'j': {'k3': 5, 'k4': 5}}]}"), VERDICT_FAIL);
}

Test(outcome, clean_runs_that_disagree_or_do_nothing_prove_nothing)
{
    const char *clean = "{" ORDER ", 't': [{'a': 1}]}";
    cr_expect_eq(judge(clean, "{" ORDER ", 't': [{'a': 1}, {'a': 1}]}", clean),
                 VERDICT_INCONCLUSIVE);
    cr_expect_eq(judge("{" INBOX "}", NULL, "{" INBOX "}"), VERDICT_INCONCLUSIVE);
    cr_expect_eq(judge("{'t': []}", NULL, "{'t': []}"), VERDICT_INCONCLUSIVE);
}

Test(outcome, a_counter_of_the_subjects_own_is_an_effect_whatever_its_name)
{
    cr_expect_eq(BESIDE(ORDER, "plans", "{'last_event': 'e1', 'retry_count': 1}",
                        "{'last_event': 'e1', 'retry_count': 2}"),
                 VERDICT_FAIL);
    cr_expect_eq(judge_seeded("{'plans': [{'id': 'e1', 'retries': 0}]}",
                              "{" ORDER ", 'plans': [{'id': 'e1', 'retries': 1}]}", NULL,
                              "{" ORDER ", 'plans': [{'id': 'e1', 'retries': 2}]}"),
                 VERDICT_FAIL);
}

#define UNTIL(time) "{'plans': [{'until': " time "}, {'until': null}]}"

Test(outcome, a_time_may_differ_by_hours_but_not_by_weeks)
{
    const char *clean = UNTIL("'2030-02-04T23:00:00+00:00'"),
               *shifted = UNTIL("'2030-02-06T00:01:01+00:00'");
    cr_expect_eq(judge(clean, shifted, UNTIL("'2030-02-05T05:00:00+00:00'")), VERDICT_PASS);
    cr_expect_eq(judge(clean, shifted, UNTIL("'2030-02-11T23:00:00+00:00'")), VERDICT_FAIL);
    cr_expect_eq(judge(clean, shifted, UNTIL("'2030-01-05'")), VERDICT_FAIL);
    cr_expect_eq(judge(UNTIL("1900000000"), UNTIL("1900090061"), UNTIL("1902592000")),
                 VERDICT_FAIL);
    cr_expect_eq(judge(UNTIL("1900000000"), UNTIL("7300000000"), UNTIL("4100000000")), VERDICT_PASS,
                 "a random number");
}

#define SENT(bodies) "{" INBOX ", 'publishes to out': [" bodies "]}"
#define EVENT(id, at)                                                                              \
    "{'body': {'id': '" id "', 'at': '" at "'}, 'headers': {'message_id': '" at "'}}"
#define CREDIT "{'body': {'user_id': 'ada'}}"
#define CAUSED "{'body': {'cause': 'e1'}}"

Test(outcome, a_publish_may_be_repeated_only_under_its_id)
{
    const char *clean = SENT(EVENT("a", "Mon")), *shifted = SENT(EVENT("b", "Tue"));
    cr_expect_eq(judge(clean, shifted, SENT(EVENT("c", "Wed") "," EVENT("c", "Thu"))),
                 VERDICT_PASS);
    cr_expect_eq(judge(clean, shifted, SENT(EVENT("c", "Wed") "," EVENT("d", "Wed"))),
                 VERDICT_FAIL);
    cr_expect_eq(judge(clean, shifted, "{" INBOX "}"), VERDICT_FAIL);
    cr_expect_eq(judge(SENT(CREDIT), NULL, SENT(CREDIT "," CREDIT)), VERDICT_FAIL);
    cr_expect_eq(judge(SENT(CAUSED), NULL, SENT(CAUSED "," CAUSED)), VERDICT_PASS);
}

#define ACCOUNT(amount) "{'body': {'id': 'acct-1', 'amount': " #amount "}}"

Test(outcome, an_id_that_clean_publishes_share_excuses_no_loss_and_no_repeat)
{
    cr_expect_eq(judge(SENT(ACCOUNT(1) "," ACCOUNT(1)), NULL, SENT(ACCOUNT(1))), VERDICT_FAIL);
    cr_expect_eq(judge(SENT(ACCOUNT(1) "," ACCOUNT(2)), NULL,
                       SENT(ACCOUNT(1) "," ACCOUNT(2) "," ACCOUNT(2))),
                 VERDICT_FAIL);
}

Test(outcome, a_topic_that_only_faults_use_counts_unless_it_is_for_retries)
{
    cr_expect_eq(judge("{" ORDER "}", NULL, "{" ORDER ", 'publishes to declined': [" CREDIT "]}"),
                 VERDICT_FAIL);
    cr_expect_eq(judge("{" ORDER "}", NULL, "{" ORDER ", 'publishes to in.retry': [" CREDIT "]}"),
                 VERDICT_PASS);
}
