#include "api/pool.h"

#include <errno.h>
#include <poll.h>
#include <semaphore.h>
#include <unistd.h>

enum { MAX_CONNECTIONS = 16 };

struct pool {
    sem_t permits;
    GAsyncQueue *idle;
};

struct pool *pool_new(void)
{
    struct pool *pool = g_new(struct pool, 1);
    sem_init(&pool->permits, 0, MAX_CONNECTIONS);
    pool->idle = g_async_queue_new_full((GDestroyNotify)PQfinish);
    return pool;
}

void pool_free(struct pool *pool)
{
    g_async_queue_unref(pool->idle);
    sem_destroy(&pool->permits);
    g_free(pool);
}

/* An idle connection has input only if the server has said goodbye. */
static bool is_alive(const PGconn *db)
{
    struct pollfd input = {.fd = PQsocket(db), .events = POLLIN};
    return poll(&input, 1, 0) == 0;
}

PGconn *pool_take(struct pool *pool, GError **error)
{
    TEMP_FAILURE_RETRY(sem_wait(&pool->permits));
    PGconn *db;
    while ((db = g_async_queue_try_pop(pool->idle)) && !is_alive(db))
        PQfinish(db);
    if (!db)
        db = db_connect(error);
    if (!db)
        sem_post(&pool->permits);
    return db;
}

void pool_return(struct pool *pool, PGconn *db)
{
    db_rollback(db);
    if (PQtransactionStatus(db) == PQTRANS_IDLE)
        g_async_queue_push(pool->idle, db);
    else
        PQfinish(db);
    sem_post(&pool->permits);
}
