/* Groups failing trials, and picks the one that tells each story best. */
#include "explore/cause.h"
#include "explore/shrink.h"

/* When a cause's simplest schedule does not recur, a few others may. */
enum { MAX_RACES = 3 };

struct sighting *sighting_new(struct trial_result *trial, unsigned number)
{
    struct sighting *sighting = g_new0(struct sighting, 1);
    sighting->number = number;
    sighting_believe(sighting, trial);
    return sighting;
}

static void replace_run(struct sighting *sighting, struct trial_result **run,
                        struct trial_result *trial)
{
    g_clear_pointer(run, trial_result_free);
    g_clear_pointer(&sighting->struck, schedule_free);
    *run = trial;
    sighting->struck = schedule_struck(trial);
}

void sighting_believe(struct sighting *sighting, struct trial_result *trial)
{
    if (sighting->outlined)
        sighting->trial = NULL;
    sighting->outlined = false;
    replace_run(sighting, &sighting->trial, trial);
}

void sighting_outline(struct sighting *sighting, struct trial_result *outline)
{
    sighting->trial = outline;
    sighting->outlined = true;
}

void sighting_shrink_to(struct sighting *sighting, struct trial_result *trial)
{
    replace_run(sighting, &sighting->shrunk, trial);
}

void sighting_free(struct sighting *sighting)
{
    if (!sighting->outlined)
        trial_result_free(sighting->trial);
    g_clear_pointer(&sighting->shrunk, trial_result_free);
    schedule_free(sighting->struck);
    g_free(sighting);
}

const struct trial_result *sighting_shown(const struct sighting *sighting)
{
    return sighting->shrunk ? sighting->shrunk : sighting->trial;
}

char *cause_key(const struct schedule *struck, const struct finding *finding)
{
    const struct fault *last = schedule_last(struck);
    return g_strdup_printf("%s %s %s", violation_kind_names[finding->kind],
                           last ? last->window.service : "", finding->check);
}

const struct finding *trial_finding_like(const struct trial_result *trial,
                                         const struct finding *like)
{
    EACH (const struct finding, finding, trial->findings) {
        if (finding->kind == like->kind && g_str_equal(finding->check, like->check))
            return finding;
    }
    return NULL;
}

/* What makes a schedule harder to follow, the weightiest first. */
enum burden { FAULTS, VARIANTS, NOT_KILLS, POINTS, OCCURRENCES, BURDEN_COUNT };

static void weigh(const struct schedule *schedule, unsigned burdens[BURDEN_COUNT])
{
    EACH (const struct fault, fault, schedule->faults) {
        burdens[FAULTS]++;
        burdens[VARIANTS] += fault->variant != VARIANT_NONE;
        burdens[NOT_KILLS] += fault->kind != FAULT_KILL;
        burdens[POINTS] += fault->window.step == STEP_POINT;
        burdens[OCCURRENCES] += fault->window.n;
    }
}

int schedules_compare_simplicity(const struct schedule *a, const struct schedule *b)
{
    unsigned ours[BURDEN_COUNT] = {0};
    unsigned theirs[BURDEN_COUNT] = {0};
    weigh(a, ours);
    weigh(b, theirs);
    for (enum burden burden = 0; burden < BURDEN_COUNT; burden++) {
        if (ours[burden] != theirs[burden])
            return ours[burden] < theirs[burden] ? -1 : 1;
    }
    return 0;
}

static int compare_simplicity(const void *left, const void *right)
{
    const struct sighting *a = *(struct sighting *const *)left;
    const struct sighting *b = *(struct sighting *const *)right;
    int order = schedules_compare_simplicity(a->struck, b->struck);
    return order ? order : (int)a->number - (int)b->number;
}

static void cause_free(void *data)
{
    struct cause *cause = data;
    g_ptr_array_unref(cause->sightings);
    g_free(cause);
}

static void file_under_cause(GPtrArray *causes, GHashTable *by_key, struct sighting *sighting,
                             const struct finding *finding)
{
    g_autofree char *key = cause_key(sighting->struck, finding);
    struct cause *cause = g_hash_table_lookup(by_key, key);
    if (!cause) {
        cause = g_new0(struct cause, 1);
        *cause = (struct cause){finding, g_ptr_array_new(), sighting->number};
        g_ptr_array_add(causes, cause);
        g_hash_table_insert(by_key, g_steal_pointer(&key), cause);
    }
    g_ptr_array_add(cause->sightings, sighting);
}

GPtrArray *causes_group(const GPtrArray *sightings)
{
    GPtrArray *causes = g_ptr_array_new_with_free_func(cause_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (struct sighting, sighting, sightings) {
        const struct trial_result *trial = sighting_shown(sighting);
        EACH (const struct finding, finding, trial->findings) {
            if (trial_finding_like(trial, finding) == finding)
                file_under_cause(causes, by_key, sighting, finding);
        }
    }
    EACH (struct cause, cause, causes)
        g_ptr_array_sort(cause->sightings, compare_simplicity);
    return causes;
}

struct sighting *cause_next_to_confirm(const struct cause *cause)
{
    unsigned races = 0;
    EACH (struct sighting, sighting, cause->sightings) {
        if (sighting->standing == STANDING_UNCONFIRMED)
            return sighting;
        if (sighting->standing == STANDING_REPRODUCED || ++races == MAX_RACES)
            break;
    }
    return NULL;
}

const struct sighting *cause_representative(const struct cause *cause)
{
    const struct sighting *race = NULL;
    EACH (const struct sighting, sighting, cause->sightings) {
        if (sighting->standing == STANDING_REPRODUCED)
            return sighting;
        if (sighting->standing == STANDING_RACE && !race)
            race = sighting;
    }
    return race;
}
