/* What the runner and `report` keep of 50,000 trials. Each test has a process of its own. */
#include "explore/conclusion.h"
#include "explore/merge.h"
#include "explore/rank.h"
#include "reports/formats.h"
#include "reports/reports.h"
#include "runner/tally.h"

#include <criterion/criterion.h>
#include <sys/resource.h>

/* The lanes' processes get the rest of 100 MB. */
enum { TRIALS = 50000, FIRST_FAULTS = 250, EVENTS = 30, WITNESSES = 5, MOST_MB = 85 };

static void skip_if_sanitized(void)
{
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("the sanitizer keeps what is freed");
#endif
}

TestSuite(memory, .init = skip_if_sanitized);

static void add_failure(struct trial_result *trial)
{
    g_autofree char *id = g_uuid_string_random();
    struct finding *finding =
        finding_new("notified", VIOLATION_DUPLICATE_EFFECT, id,
                    g_strdup_printf("%s took effect twice (2 attempts, 2 effects)", id));
    for (int i = 0; i < WITNESSES; i++)
        g_ptr_array_add(finding->witnesses, g_uuid_string_random());
    g_ptr_array_add(trial->findings, finding);
}

static struct trial_result *play(unsigned number, bool failing)
{
    unsigned first = number % FIRST_FAULTS + 1, second = number / FIRST_FAULTS;
    g_autofree char *schedule = g_strdup_printf(
        second
            ? "kill@relay:after-publish:plans:%u,cut@consumer:before-commit:inbox+notifications:%u"
            : "kill@relay:after-publish:plans:%u",
        first, second);
    struct trial_result *trial = trial_result_new(number ? schedule : "");
    trial->faults_struck = (number > 0) + (second > 0);
    trial->seconds = 1.0 / (number + 7);
    trial->oldest_pending_us = MINUTE_US + number;
    struct counts counts = {g_strdup("notified"), 1, 2, 1 + failing, 1, failing, 0, 0};
    g_ptr_array_add(trial->counts, g_memdup2(&counts, sizeof counts));
    for (int i = 0; i < EVENTS; i++)
        history_add(trial->history, EVENT_STEP, i, "relay", "plans", "a detail")->n = 1;
    if (failing)
        add_failure(trial);
    return trial;
}

/* With `failing`, all trials of two faults fail. */
static struct run_result *search(unsigned shard, unsigned shards, bool failing)
{
    struct run_result *run = run_result_new();
    struct scenario_result *result = scenario_result_new("plans", "plans.yaml");
    g_ptr_array_add(run->scenarios, result);
    run->shard = shard;
    run->shards = shards;
    result->share->partial = shards > 0;
    result->share->plan = g_strdup("");
    result->clean = play(0, false);
    struct tally tally = tally_new(result, true);
    tally_add(&tally, play(0, false), "");
    for (unsigned number = 1; number < TRIALS; number++) {
        if (shards && number % shards != shard)
            continue;
        g_autofree char *rank = rank_new(2, 1, number, "01.1.0000003.0");
        struct sighting *sighting =
            tally_add(&tally, play(number, failing && number >= FIRST_FAULTS), rank);
        if (sighting && tally.sightings->len == 1)
            sighting->standing = STANDING_REPRODUCED;
    }
    tally_finish(&tally);
    conclusion_draw(result);
    tally_clear(&tally);
    return run;
}

static void expect_drawn_within_bounds(const struct run_result *run, enum verdict verdict)
{
    cr_expect_eq(run_result_verdict(run), verdict);
    cr_expect_eq(((struct scenario_result *)run->scenarios->pdata[0])->trials->len, TRIALS);
    g_free(json_report(run));
    g_free(html_report(run));
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    cr_expect_lt(usage.ru_maxrss / 1000, MOST_MB, "the peak was %ld MB", usage.ru_maxrss / 1000);
}

Test(memory, trials_that_pass)
{
    g_autoptr(RunResult) run = search(0, 0, false);
    expect_drawn_within_bounds(run, VERDICT_PASS);
}

Test(memory, trials_that_fail)
{
    g_autoptr(RunResult) run = search(0, 0, true);
    expect_drawn_within_bounds(run, VERDICT_FAIL);
}

Test(memory, shards_that_are_read_and_merged)
{
    g_autoptr(Merger) merger = merger_new();
    for (unsigned shard = 0; shard < 2; shard++) {
        struct run_result *part = search(shard, 2, true);
        g_autofree char *text = json_report(part);
        run_result_free(part);
        g_autoptr(GError) error = NULL;
        part = report_parse("r.json", text, &error);
        cr_assert(part && merger_add(merger, "r.json", part, &error), "%s", error->message);
    }
    g_autoptr(RunResult) run = merger_finish(merger);
    expect_drawn_within_bounds(run, VERDICT_FAIL);
}
