/* The pool lends a bounded number of database connections to the API's threads. It connects on
 * demand, and lends only connections that are outside any transaction. */
#pragma once

#include "base/db.h"

struct pool *pool_new(void);
void pool_free(struct pool *pool);

/* Waits while all are lent. */
PGconn *pool_take(struct pool *pool, GError **error);
/* Rolls back whatever the borrower left uncommitted. */
void pool_return(struct pool *pool, PGconn *db);
