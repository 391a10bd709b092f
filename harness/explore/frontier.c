/* Two queues sorted by rank: batches that wait, and jobs that were handed out. */
#include "explore/frontier.h"
#include "explore/rank.h"

#include <string.h>

/* Results wait in memory behind a slow trial; this many at most. */
enum { MAX_AHEAD = 256 };

struct batch {
    char *rank; /* Of its next job. */
    char *prefix;
    const GQuark *faults; /* The next one. NULL if `prefix` is the whole schedule. */
    unsigned left;
    unsigned retries;
};

struct frontier {
    GTree *waiting;    /* A rank to struct batch */
    GTree *started;    /* A rank to struct job */
    GHashTable *lists; /* GBytes of GQuark. Many histories offer the very same faults. */

    size_t size;
};

static int compare_ranks(const void *left, const void *right, void *)
{
    return strcmp(left, right);
}

void job_free(struct job *job)
{
    g_clear_pointer(&job->result, trial_result_free);
    g_free(job->schedule);
    g_free(job->rank);
    g_free(job);
}

static void batch_free(void *data)
{
    struct batch *batch = data;
    g_free(batch->prefix);
    g_free(batch->rank);
    g_free(batch);
}

struct frontier *frontier_new(void)
{
    struct frontier *frontier = g_new0(struct frontier, 1);
    frontier->waiting = g_tree_new_full(compare_ranks, NULL, NULL, batch_free);
    frontier->started = g_tree_new_full(compare_ranks, NULL, NULL, (GDestroyNotify)job_free);
    frontier->lists =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    return frontier;
}

void frontier_free(struct frontier *frontier)
{
    g_tree_destroy(frontier->waiting);
    g_tree_destroy(frontier->started);
    g_hash_table_unref(frontier->lists);
    g_free(frontier);
}

static void enqueue(struct frontier *frontier, const char *prefix, struct batch model)
{
    struct batch *batch = g_memdup2(&model, sizeof model);
    batch->prefix = g_strdup(prefix);

    frontier->size += batch->left;
    g_tree_insert(frontier->waiting, batch->rank, batch);
}

void frontier_add(struct frontier *frontier, const char *schedule, char *rank, unsigned retries)
{
    enqueue(frontier, schedule, (struct batch){.rank = rank, .left = 1, .retries = retries});
}

void frontier_add_batch(struct frontier *frontier, const char *prefix, const GArray *faults,
                        char *rank)
{
    if (faults->len == 0) {
        g_free(rank);
        return;
    }
    g_autoptr(GBytes) list = g_bytes_new(faults->data, faults->len * sizeof(GQuark));
    if (!g_hash_table_contains(frontier->lists, list))
        g_hash_table_add(frontier->lists, g_bytes_ref(list));
    const GQuark *shared = g_bytes_get_data(g_hash_table_lookup(frontier->lists, list), NULL);
    enqueue(frontier, prefix, (struct batch){.rank = rank, .faults = shared, .left = faults->len});
}

static void *first_in(GTree *queue)
{
    GTreeNode *node = g_tree_node_first(queue);
    return node ? g_tree_node_value(node) : NULL;
}

/* Whether the job that must be given back first has yet to be handed out. */
static bool first_is_waiting(const struct frontier *frontier)
{
    const struct batch *batch = first_in(frontier->waiting);
    const struct job *job = first_in(frontier->started);
    return batch && (!job || strcmp(batch->rank, job->rank) < 0);
}

static char *next_schedule(struct batch *batch)
{
    if (!batch->faults)
        return g_strdup(batch->prefix);
    return g_strconcat(batch->prefix, *batch->prefix ? "," : "",
                       g_quark_to_string(*batch->faults++), NULL);
}

struct job *frontier_next(struct frontier *frontier)
{
    struct batch *batch = first_in(frontier->waiting);
    if (!batch || (g_tree_nnodes(frontier->started) >= MAX_AHEAD && !first_is_waiting(frontier)))
        return NULL;
    struct job *job = g_new0(struct job, 1);
    job->schedule = next_schedule(batch);
    job->rank = batch->rank;
    job->retries = batch->retries;
    g_tree_insert(frontier->started, job->rank, job);

    g_tree_steal(frontier->waiting, batch->rank);
    batch->rank = rank_next_turn(job->rank);
    if (--batch->left > 0)
        g_tree_insert(frontier->waiting, batch->rank, batch);
    else
        batch_free(batch);
    return job;
}

struct job *frontier_take(struct frontier *frontier, bool skipping)
{
    if (!skipping && first_is_waiting(frontier))
        return NULL;
    for (GTreeNode *node = g_tree_node_first(frontier->started); node;
         node = skipping ? g_tree_node_next(node) : NULL) {
        struct job *job = g_tree_node_value(node);
        if (job->result) {
            g_tree_steal(frontier->started, job->rank);
            frontier->size--;
            return job;
        }
    }
    return NULL;
}

size_t frontier_size(const struct frontier *frontier)
{
    return frontier->size;
}

unsigned frontier_depth(const struct frontier *frontier)
{
    if (first_is_waiting(frontier))
        return rank_depth(((const struct batch *)first_in(frontier->waiting))->rank);
    const struct job *job = first_in(frontier->started);
    return job ? rank_depth(job->rank) : 0;
}
