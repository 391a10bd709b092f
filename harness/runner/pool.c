/* Matches each worker's answers to what it was asked. */
#include "runner/pool.h"
#include "model/result_json.h"
#include "runner/crew.h"

/* A lane whose trials are this quick gets its next order ahead of time, so that it never waits for
 * the runner. Behind a slow trial, an order would wait while another lane is free. */
static const double quick_seconds = 0.05;

struct slot {
    GQueue owed; /* Where each awaited answer goes: a struct trial_result **, or NULL. */
    bool quick;
};

struct pool {
    const GPtrArray *scenarios;
    struct crew *crew;
    unsigned size, owed;
    struct slot *slots;
    bool serving;
};

struct pool *pool_new(const GPtrArray *scenarios, unsigned lanes, GError **error)
{
    struct crew *crew = crew_start(scenarios, lanes, error);
    if (!crew)
        return NULL;
    struct pool *pool = g_new0(struct pool, 1);
    *pool = (struct pool){.scenarios = scenarios, .crew = crew, .size = lanes};
    pool->slots = g_new0(struct slot, lanes);
    return pool;
}

bool pool_close(struct pool *pool, GError **error)
{
    bool well = crew_stop(pool->crew, pool->owed > 0 || pool->serving, error);
    for (unsigned lane = 0; lane < pool->size; lane++)
        g_queue_clear(&pool->slots[lane].owed);
    g_free(pool->slots);
    g_free(pool);
    return well;
}

static void ask(struct pool *pool, unsigned lane, json_t *message, struct trial_result **result)
{
    crew_send(pool->crew, lane, message);
    g_queue_push_tail(&pool->slots[lane].owed, result);
    pool->owed++;
}

bool pool_wait(struct pool *pool, GError **error)
{
    unsigned lane = 0;
    g_autoptr(json_t) answer = crew_receive(pool->crew, &lane, error);
    if (!answer)
        return false;
    struct trial_result **result = g_queue_pop_head(&pool->slots[lane].owed);
    pool->owed--;
    if (result)
        *result = trial_result_unpack(json_object_get(answer, "result"), error);
    pool->slots[lane].quick = result && *result && (*result)->seconds < quick_seconds;
    return !result || *result;
}

bool pool_is_idle(const struct pool *pool)
{
    return pool->owed == 0;
}

bool pool_drain(struct pool *pool, GError **error)
{
    while (!pool_is_idle(pool)) {
        if (!pool_wait(pool, error))
            return false;
    }
    return true;
}

static bool tell_all(struct pool *pool, json_t *message, GError **error)
{
    g_assert(pool_is_idle(pool));
    for (unsigned lane = 0; lane < pool->size; lane++)
        ask(pool, lane, json_incref(message), NULL);
    return pool_drain(pool, error);
}

bool pool_open(struct pool *pool, const struct scenario *scenario, GError **error)
{
    guint index = 0;
    if (!g_ptr_array_find((GPtrArray *)pool->scenarios, scenario, &index))
        g_assert_not_reached();
    g_autoptr(json_t) message = json_pack("{ss si}", "do", "open", "scenario", (int)index);
    return tell_all(pool, message, error);
}

bool pool_set_baseline(struct pool *pool, const struct trial_result *clean, GError **error)
{
    if (!clean->baseline)
        return FAIL(error, "the clean run ended too early for other trials to be compared with it");
    g_autoptr(json_t) message = json_pack("{ss sO}", "do", "baseline", "baseline", clean->baseline);
    return tell_all(pool, message, error);
}

/* An idle lane, else one that can take an order ahead, else -1. */
static int roomiest_lane(const struct pool *pool)
{
    int found = -1;
    for (unsigned lane = 0; lane < pool->size; lane++) {
        const struct slot *slot = &pool->slots[lane];
        if (slot->owed.length == 0)
            return (int)lane;
        if (slot->owed.length == 1 && slot->quick)
            found = (int)lane;
    }
    return found;
}

bool pool_has_room(const struct pool *pool)
{
    return roomiest_lane(pool) >= 0;
}

bool pool_start(struct pool *pool, const char *schedule, struct manner manner,
                struct trial_result **result, GError **error)
{
    while (!pool_has_room(pool)) {
        if (!pool_wait(pool, error))
            return false;
    }
    json_t *order =
        json_pack("{ss ss sb sb sb sb}", "do", "run", "schedule", schedule, "cold", manner.cold,
                  "careful", manner.careful, "logs", manner.with_logs, "keep", manner.keep);
    g_assert(order); /* Schedules are percent-escaped, so they are valid UTF-8. */
    ask(pool, (unsigned)roomiest_lane(pool), order, result);
    return true;
}

struct trial_result *pool_run(struct pool *pool, const char *schedule, struct manner manner,
                              GError **error)
{
    g_assert(pool_is_idle(pool));
    struct trial_result *result = NULL;
    if (pool_start(pool, schedule, manner, &result, error))
        pool_wait(pool, error);
    return result;
}

char *pool_keep(struct pool *pool, GError **error)
{
    g_assert(pool->size == 1 && pool_is_idle(pool));
    pool->serving = true;
    unsigned lane = 0;
    crew_send(pool->crew, lane, json_pack("{ss}", "do", "keep"));
    g_autoptr(json_t) answer = crew_receive(pool->crew, &lane, error);
    return g_strdup(json_string_value(json_object_get(answer, "help")));
}

bool pool_serve(struct pool *pool, GError **error)
{
    g_autoptr(GError) end = NULL;
    unsigned lane = 0;
    json_decref(crew_receive(pool->crew, &lane, &end));
    if (!end || g_error_matches(end, CRASHWINDOW_ERROR, ERROR_INTERRUPTED))
        return true;
    g_propagate_error(error, g_steal_pointer(&end));
    return false;
}
