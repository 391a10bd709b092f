/* One table's rows as each trial must find them, and how they are put back.
 *
 * A small table is emptied and filled again, which also keeps the order of its rows. In a large one
 * all pages are frozen at the start, so the visibility map tells which have been written since, and
 * only those are mended. */
#pragma once

#include "lane/postgres.h"

#include <stdio.h>

struct table {
    char *id, *name, *columns; /* Quoted for SQL. */
    FILE *rows;                /* Shared by all tables: each row's place, and its line of COPY. */
    GArray *page_starts;       /* off_t in that file, for each page and for the end. */
    GByteArray *written_pages; /* Since the server's files were new. NULL: refill it whole. */
    GHashTable *intact;        /* During a reset: the places that still hold their first row. */
};

/* NULL on failure. `may_have_rows` saves asking an empty one. */
struct table *table_take(struct postgres *postgres, const char *id, const char *name,
                         const char *columns, bool may_have_rows, FILE *rows);
void table_free(struct table *table);

bool table_is_large(const struct table *table);
bool table_open_maps(struct postgres *postgres);     /* Once a connection, if any table is large. */
void table_watch(struct table *table, bool by_page); /* Its files are as they were at the start. */

/* These two run in transactions without triggers, with a VACUUM between them. `first_id` is the
 * first transaction that is not part of the start. */
bool table_clear(struct table *table, struct postgres *postgres, const char *first_id,
                 GString *statements);
bool table_has_rows(const struct table *table);
bool table_fill(struct table *table, struct postgres *postgres);
