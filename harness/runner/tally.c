/* Sums trials up, and writes the violations. */
#include "runner/tally.h"
#include "explore/shrink.h"
#include "model/digest.h"
#include "model/result_json.h"

/* A whole trial is needed only to tell of a race that never recurs, and few sightings are told. */
enum { MAX_STORIES_PER_CAUSE = 32, MAX_REASONS = 10, MAX_NOTES = 10 };

/* A long history counts as several. */
enum { EVENTS_PER_STORY = 256 };

struct tally tally_new(struct scenario_result *result, bool sums_clean_run)
{
    return (struct tally){
        .result = result,
        .sums_clean_run = sums_clean_run,
        .sightings = g_ptr_array_new_with_free_func((GDestroyNotify)sighting_free),
        .stories = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .outlines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                          (GDestroyNotify)trial_result_free),
        .reasons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
}

void tally_clear(struct tally *tally)
{
    g_ptr_array_unref(tally->sightings);
    g_hash_table_unref(tally->stories);
    g_hash_table_unref(tally->outlines);
    g_hash_table_unref(tally->reasons);
}

struct trial_result *trial_result_copy(const struct trial_result *trial)
{
    g_autoptr(json_t) json = trial_result_pack(trial);
    struct trial_result *copy = trial_result_unpack(json, NULL);
    g_assert(copy);
    return copy;
}

static struct counts *total_for(GPtrArray *totals, const char *check)
{
    EACH (struct counts, total, totals) {
        if (g_str_equal(total->check, check))
            return total;
    }
    struct counts *total = g_new0(struct counts, 1);
    total->check = g_strdup(check);
    g_ptr_array_add(totals, total);
    return total;
}

static void add_counts(struct counts *total, const struct counts *counts)
{
    total->expected += counts->expected;
    total->attempts += counts->attempts;
    total->effects += counts->effects;
    total->duplicate_attempts += counts->duplicate_attempts;
    total->duplicate_effects += counts->duplicate_effects;
    total->lost += counts->lost;
    total->phantom += counts->phantom;
}

static char *problem_of(const struct trial_result *trial)
{
    const struct finding *first = trial->findings->len ? trial->findings->pdata[0] : NULL;
    if (first)
        return g_strdup_printf("%s: %s", first->check, first->message);
    return g_strdup(trial->reasons->len ? trial->reasons->pdata[0] : NULL);
}

/* Again, if a replay is believed in place of the trial. */
static void summarize(struct trial_summary *summary, const struct trial_result *trial)
{
    summary->verdict = trial_result_verdict(trial);
    g_free(summary->problem);
    summary->problem = problem_of(trial);
    g_autoptr(Schedule) schedule = schedule_of(trial);
    g_free(summary->story);
    summary->story = digest_of(trial->history, schedule);
    summary->attempts = summary->duplicate_attempts = summary->duplicate_effects = summary->lost =
        0;
    summary->oldest_pending_us = trial->oldest_pending_us;
    EACH (const struct counts, counts, trial->counts) {
        summary->attempts += counts->attempts;
        summary->duplicate_attempts += counts->duplicate_attempts;
        summary->duplicate_effects += counts->duplicate_effects;
        summary->lost += counts->lost;
    }
}

/* A reason that many trials share is told once, for the first of them. */
static void add_reason(struct tally *tally, const char *reason, const char *schedule)
{
    if (g_hash_table_contains(tally->reasons, reason))
        return;
    if (g_hash_table_size(tally->reasons) == MAX_REASONS) {
        tally->more_reasons++;
        return;
    }
    g_hash_table_add(tally->reasons, g_strdup(reason));
    lines_add(tally->result->reasons, "%s (in %s)", reason, schedule_name(schedule));
}

/* The clean run has every row, in order, but is counted last if it failed. */
static void add_cases(struct scenario_result *result, const struct trial_result *trial)
{
    g_autoptr(GPtrArray) later = *trial->schedule ? NULL : g_steal_pointer(&result->cases);
    if (later)
        result->cases = cases_new();
    cases_merge(result->cases, trial->cases);
    if (later)
        cases_merge(result->cases, later);
}

static void count(struct tally *tally, const struct trial_summary *summary,
                  const struct trial_result *trial)
{
    struct scenario_result *result = tally->result;
    result->oldest_pending_us = MAX(result->oldest_pending_us, summary->oldest_pending_us);
    if (*summary->schedule || tally->sums_clean_run) {
        EACH (const struct counts, counts, trial->counts)
            add_counts(total_for(result->counts, counts->check), counts);
    }
    add_cases(result, trial);
    EACH (const char, reason, trial->reasons)
        add_reason(tally, reason, summary->schedule);
    EACH (const char, note, trial->notes) {
        if (result->notes->len < MAX_NOTES)
            lines_add(result->notes, "%s", note);
    }
}

/* Takes the trial, and keeps what grouping and counting need. Most failures then look alike. */
static struct trial_result *outline_of(struct tally *tally, struct trial_result *trial)
{
    *trial->schedule = '\0';
    trial->seconds = 0;
    trial->oldest_pending_us = 0;
    g_ptr_array_set_size(trial->history->events, 0);
    g_ptr_array_set_size(trial->readings, 0);
    g_ptr_array_set_size(trial->logs, 0);
    EACH (struct finding, finding, trial->findings) {
        trial->findings->pdata[finding_index] =
            finding_new(finding->check, finding->kind, NULL,
                        g_strdup("failed as earlier trials had, so the details were not kept"));
        finding_free(finding);
    }
    g_autoptr(json_t) json = trial_result_to_json(trial);
    char *key = json_dumps(json, JSON_COMPACT);
    struct trial_result *known = g_hash_table_lookup(tally->outlines, key);
    if (!known) {
        g_hash_table_insert(tally->outlines, key, trial);
        return trial;
    }
    g_free(key);
    trial_result_free(trial);
    return known;
}

static void limit_stories(struct tally *tally, struct sighting *sighting)
{
    bool wanted = false;
    EACH (const struct finding, finding, sighting->trial->findings) {
        g_autofree char *key = cause_key(sighting->struck, finding);
        unsigned *stories = g_hash_table_lookup(tally->stories, key);
        if (!stories) {
            stories = g_new0(unsigned, 1);
            g_hash_table_insert(tally->stories, g_steal_pointer(&key), stories);
        }
        wanted |= *stories < MAX_STORIES_PER_CAUSE;
        *stories += 1 + sighting->trial->history->events->len / EVENTS_PER_STORY;
    }
    if (!wanted)
        sighting_outline(sighting, outline_of(tally, sighting->trial));
}

struct sighting *tally_add(struct tally *tally, struct trial_result *trial, const char *rank)
{
    g_autoptr(Schedule) schedule = schedule_of(trial);
    struct trial_summary *summary = g_new0(struct trial_summary, 1);
    summary->schedule = g_strdup(trial->schedule);
    summary->rank = g_strdup(rank);
    summary->reached = trial->faults_struck >= schedule->faults->len;
    summary->seconds = trial->seconds;
    summarize(summary, trial);
    g_ptr_array_add(tally->result->trials, summary);
    if (trial->findings->len == 0) {
        count(tally, summary, trial);
        trial_result_free(trial);
        return NULL;
    }
    struct sighting *sighting = sighting_new(trial, tally->result->trials->len);
    g_ptr_array_add(tally->sightings, sighting);
    limit_stories(tally, sighting);
    return sighting;
}

/* One trial can show several findings, each with witnesses of its own. */
static void drop_other_witnesses(struct history *history, const char *subject)
{
    bool has_own = false;
    EACH (struct history_event, event, history->events)
        has_own |= subject && g_strcmp0(event->witness, subject) == 0;
    EACH (struct history_event, event, history->events)
        if (has_own && g_strcmp0(event->witness, subject) != 0)
            g_clear_pointer(&event->witness, g_free);
}

static void add_violation(struct scenario_result *result, const struct cause *cause,
                          const struct sighting *sighting)
{
    struct violation *violation = g_new0(struct violation, 1);
    violation->trial = trial_result_copy(sighting_shown(sighting));
    g_clear_pointer(&violation->trial->baseline, json_decref);
    g_free(violation->trial->schedule);
    violation->trial->schedule = schedule_text(sighting->struck);
    violation->finding = finding_copy(trial_finding_like(violation->trial, cause->like));
    drop_other_witnesses(violation->trial->history, violation->finding->subject);
    violation->reproduced = sighting->standing == STANDING_REPRODUCED;
    violation->trials = cause->sightings->len;
    violation->first_trial = cause->first_trial;
    violation->shown_trial = sighting->number;
    violation->replay = replay_line(result->file, violation->trial->schedule);
    g_ptr_array_add(result->violations, violation);
}

static void report_cause(struct scenario_result *result, const struct cause *cause)
{
    const struct sighting *sighting = cause_representative(cause);
    if (sighting) {
        add_violation(result, cause, sighting);
        return;
    }
    sighting = cause->sightings->pdata[0];
    g_autofree char *schedule = schedule_text(sighting->struck);
    lines_add(result->reasons, "the run ended before this failure was confirmed: %s: %s (in %s)",
              cause->like->check, trial_finding_like(sighting->trial, cause->like)->message,
              schedule_name(schedule));
}

void tally_finish(struct tally *tally)
{
    struct scenario_result *result = tally->result;
    EACH (const struct sighting, sighting, tally->sightings) {
        struct trial_summary *summary = result->trials->pdata[sighting->number - 1];
        if (!sighting->outlined)
            summarize(summary, sighting->trial);
        count(tally, summary, sighting->trial);
        summary->dropped = sighting->standing == STANDING_DROPPED;
    }
    if (tally->more_reasons > 0)
        lines_add(result->reasons, "further reasons, not listed: %u", tally->more_reasons);
    g_autoptr(GPtrArray) causes = causes_group(tally->sightings);
    EACH (const struct cause, cause, causes)
        report_cause(result, cause);
}
