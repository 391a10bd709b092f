/* Grouping failures, choosing the one to show, and shrinking it. */
#include "explore/cause.h"
#include "explore/shrink.h"
#include "fixture.h"

#include <string.h>

static GPtrArray *sightings;

static void open_sightings(void)
{
    sightings = g_ptr_array_new_with_free_func((GDestroyNotify)sighting_free);
}

static void close_sightings(void)
{
    g_ptr_array_unref(sightings);
}

TestSuite(causes, .init = open_sightings, .fini = close_sightings);

static struct sighting *see(const char *schedule, enum violation_kind kind)
{
    struct sighting *sighting = sighting_new(failed_trial(schedule, kind), sightings->len + 1);
    g_ptr_array_add(sightings, sighting);
    return sighting;
}

static const struct sighting *next_to_confirm(void)
{
    g_autoptr(GPtrArray) causes = causes_group(sightings);
    cr_assert_eq(causes->len, 1);
    return cause_next_to_confirm(causes->pdata[0]);
}

static const struct sighting *representative(void)
{
    g_autoptr(GPtrArray) causes = causes_group(sightings);
    cr_assert_eq(causes->len, 1);
    return cause_representative(causes->pdata[0]);
}

Test(causes, failures_group_by_kind_and_by_the_service_last_faulted)
{
    see("kill@relay:after-ack:a:1", VIOLATION_LOST);
    see("kill@api:after-ack:a:1", VIOLATION_LOST);
    see("kill@relay:after-ack:a:2", VIOLATION_STUCK);
    see("kill@api:before-ack:a:1,cut@relay:after-commit:b:1", VIOLATION_LOST);
    g_autoptr(GPtrArray) causes = causes_group(sightings);
    cr_assert_eq(causes->len, 3);
    const struct cause *first = causes->pdata[0];
    cr_expect(first->sightings->len == 2 && first->first_trial == 1);
}

Test(causes, the_simplest_schedule_comes_first)
{
    see("kill@api:after-ack:a:1,kill@api:after-ack:a:2", VIOLATION_LOST);
    see("kill.abandon@api:after-ack:a:1", VIOLATION_LOST);
    see("cut@api:after-ack:a:1", VIOLATION_LOST);
    see("kill@api:before-point:p:1", VIOLATION_LOST);
    see("kill@api:after-ack:a:2", VIOLATION_LOST);
    see("kill@api:after-ack:a:1", VIOLATION_LOST);
    g_autoptr(GPtrArray) causes = causes_group(sightings);
    const struct cause *cause = causes->pdata[0];
    cr_assert_eq(cause->sightings->len, 6);
    EACH (const struct sighting, sighting, cause->sightings)
        cr_expect_eq(sighting->number, 6 - sighting_index);
}

Test(causes, a_failure_is_filed_under_the_faults_that_struck)
{
    struct trial_result *trial =
        failed_trial("kill@api:after-ack:a:1,cut@relay:after-ack:a:1", VIOLATION_LOST);
    trial->faults_struck = 1;
    g_ptr_array_add(sightings, sighting_new(trial, 1));
    g_autofree char *struck = schedule_text(next_to_confirm()->struck);
    cr_expect_str_eq(struck, "kill@api:after-ack:a:1");
}

Test(causes, one_reproduction_settles_a_cause)
{
    see("kill@api:after-ack:a:1", VIOLATION_LOST)->standing = STANDING_REPRODUCED;
    see("kill@api:after-ack:a:2", VIOLATION_LOST);
    cr_expect_null(next_to_confirm());
}

Test(causes, dropping_one_schedule_does_not_clear_the_others)
{
    struct sighting *dropped = see("kill@api:after-ack:a:1", VIOLATION_LOST);
    const struct sighting *other = see("kill@api:after-ack:a:2", VIOLATION_LOST);
    dropped->standing = STANDING_DROPPED;
    sighting_believe(dropped, trial_result_new("kill@api:after-ack:a:1"));
    cr_expect_eq(next_to_confirm(), other);
}

Test(causes, an_unconfirmed_failure_represents_nothing)
{
    see("kill@api:after-ack:a:1", VIOLATION_LOST);
    cr_expect_null(representative());
}

Test(causes, a_race_is_shown_until_a_schedule_reproduces)
{
    struct sighting *race = see("kill@api:after-ack:a:1", VIOLATION_LOST);
    struct sighting *steady = see("cut@api:after-ack:a:2", VIOLATION_LOST);
    race->standing = STANDING_RACE;
    cr_expect_eq(representative(), race);
    steady->standing = STANDING_REPRODUCED;
    cr_expect_eq(representative(), steady);
}

static bool fails_with_term_and_cut(const struct schedule *candidate, void *shortest)
{
    g_autofree char *text = schedule_text(candidate);
    bool fails = strstr(text, "term") && strstr(text, "cut");
    if (fails)
        g_string_assign(shortest, text);
    return fails;
}

Test(causes, shrinking_keeps_only_the_faults_that_the_failure_needs)
{
    g_autoptr(Schedule) schedule = schedule_parse("kill@api:after-ack:a:1,term@api:after-ack:a:2,"
                                                  "error@api:after-ack:a:3,cut@api:after-ack:a:4",
                                                  NULL);
    g_autoptr(GString) shortest = g_string_new(NULL);
    schedule_shrink(schedule, fails_with_term_and_cut, shortest);
    cr_expect_str_eq(shortest->str, "term@api:after-ack:a:2,cut@api:after-ack:a:4");
}
