/* The warm reset. The server counts the rows written to each table, aborted ones too, so only
 * tables whose count has moved are put back. A change of anything else, such as the
 * catalog or a replication slot, is left to the cold reset. */
#include "lane/postgres_table.h"

#include <unistd.h>

#define HAS_OTHER_STATE                                                                            \
    "EXISTS (SELECT FROM pg_get_replication_slots()) OR EXISTS (SELECT FROM pg_prepared_xact())"

/* Such triggers would fire during the reset. */
#define NEVER_EXACT                                                                                \
    "SELECT WHERE " HAS_OTHER_STATE                                                                \
    " OR EXISTS (SELECT FROM pg_trigger WHERE tgenabled IN ('A', 'R'))"                            \
    " OR EXISTS (SELECT FROM pg_rewrite WHERE ev_enabled IN ('A', 'R'))"                           \
    " OR EXISTS (SELECT FROM pg_settings WHERE name = 'track_counts' AND reset_val = 'off')"

#define LIST_TABLES                                                                                \
    "SELECT oid, CASE WHEN relkind = 'r' AND oid >= 16384 THEN "                                   \
    "format('%s.%I', relnamespace::regnamespace, relname) END, CASE WHEN oid >= 16384 AND "        \
    "pg_relation_size(oid) > 0 THEN (SELECT string_agg(quote_ident(attname), ', ') FROM "          \
    "pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND "                 \
    "attgenerated = '') END, pg_relation_size(oid) > 0 "                                           \
    "FROM pg_class c WHERE relkind IN ('r', 'm') AND relpersistence <> 't' ORDER BY oid"

/* The last row is for the other databases. Any transaction there counts, since no counter shows a
 * sequence that has moved. */
#define COUNT_WRITES                                                                               \
    "SELECT pg_stat_get_tuples_inserted(t) + pg_stat_get_tuples_updated(t) + "                     \
    "pg_stat_get_tuples_deleted(t) FROM unnest(%s) t WHERE NOT (" HAS_OTHER_STATE ") "             \
    "UNION ALL SELECT sum(pg_stat_get_db_xact_commit(oid) + pg_stat_get_db_xact_rollback(oid)) "   \
    "FROM pg_database WHERE datname <> current_database()"

/* The harness's own are not counted. */
#define COUNT_VACUUMS "SELECT pg_stat_get_vacuum_count($1) + pg_stat_get_autovacuum_count($1)"

#define WITHOUT_TRIGGERS "BEGIN; SET LOCAL session_replication_role = replica"

/* An unused sequence has no last value, but may have been told where to start. */
#define LIST_SEQUENCES                                                                             \
    "SELECT format('SELECT format(''(%s, %%s, %%L::boolean)'', last_value, is_called) FROM %s', "  \
    "oid, oid::regclass) FROM pg_class WHERE relkind = 'S' AND relpersistence <> 't'"

#define RESTORE_SEQUENCES                                                                          \
    "SELECT setval(s::oid, last, called) FROM (VALUES %s) v(s, last, called) WHERE NOT called OR " \
    "pg_sequence_last_value(s::oid) IS DISTINCT FROM last"

struct counter {
    struct table *table; /* NULL for a catalog, a materialized view or the other databases. */
    char *writes, *vacuums;
};

struct seed {
    GPtrArray *counters;
    FILE *rows;
    char *first_id; /* Of the transactions that are no part of it. */
    char *count_writes, *restore_sequences;
};

static const char *value(const json_t *row, size_t column)
{
    return json_string_value(json_array_get(row, column));
}

static void counter_free(void *data)
{
    struct counter *counter = data;
    g_clear_pointer(&counter->table, table_free);
    g_free(counter->writes);
    g_free(counter->vacuums);
    g_free(counter);
}

void seed_free(struct seed *seed)
{
    g_ptr_array_unref(seed->counters);
    if (seed->rows)
        (void)fclose(seed->rows);
    g_free(seed->first_id);
    g_free(seed->count_writes);
    g_free(seed->restore_sequences);
    g_free(seed);
}

static bool take_tables(struct seed *seed, struct postgres *postgres)
{
    g_autoptr(json_t) rows = postgres_rows(postgres, LIST_TABLES, NULL, NULL);
    g_autoptr(GString) ids = g_string_new("ARRAY[");
    size_t index;
    json_t *row;
    json_array_foreach (rows, index, row) {
        struct counter *counter = g_new0(struct counter, 1);
        g_ptr_array_add(seed->counters, counter);
        g_string_append_printf(ids, "%s%s", index ? "," : "", value(row, 0));
        if (!value(row, 1))
            continue;
        /* Vacuumed now, the planner sees the same table in the first trial as in later ones. */
        g_autofree char *vacuum = g_strconcat("VACUUM (FREEZE) ", value(row, 1), NULL);
        if (!postgres_do(postgres, vacuum, NULL) ||
            !(counter->table = table_take(postgres, value(row, 0), value(row, 1), value(row, 2),
                                          g_str_equal(value(row, 3), "t"), seed->rows)))
            return false;
    }
    g_ptr_array_add(seed->counters, g_new0(struct counter, 1));
    seed->count_writes = g_strdup_printf(COUNT_WRITES, g_string_append(ids, "]::oid[]")->str);
    g_autoptr(json_t) id = postgres_rows(postgres, "SELECT pg_current_xact_id()::xid", NULL, NULL);
    seed->first_id = g_strdup(value(json_array_get(id, 0), 0));
    return rows && id;
}

static bool take_sequences(struct seed *seed, struct postgres *postgres)
{
    g_autoptr(json_t) queries = postgres_rows(postgres, LIST_SEQUENCES, NULL, NULL);
    g_autoptr(GString) states = g_string_new("");
    size_t index;
    json_t *query;
    json_array_foreach (queries, index, query) {
        g_autoptr(json_t) state = postgres_rows(postgres, value(query, 0), NULL, NULL);
        if (!state)
            return false;
        g_string_append_printf(states, "%s%s", index ? "," : "",
                               value(json_array_get(state, 0), 0));
    }
    seed->restore_sequences =
        states->len ? g_strdup_printf(RESTORE_SEQUENCES, states->str) : g_strdup("SELECT");
    return queries != NULL;
}

struct seed *seed_take(struct postgres *postgres)
{
    struct seed *seed = g_new0(struct seed, 1);
    seed->counters = g_ptr_array_new_with_free_func(counter_free);
    g_autofree char *path = g_build_filename(postgres->server.lane->folder, "rows", NULL);
    seed->rows = fopen(path, "w+xe");
    unlink(path);
    g_autoptr(json_t) obstacles = postgres_rows(postgres, NEVER_EXACT, NULL, NULL);
    if (seed->rows && obstacles && json_array_size(obstacles) == 0 && take_tables(seed, postgres) &&
        take_sequences(seed, postgres))
        return seed;
    seed_free(seed);
    return NULL;
}

static PGresult *run_prepared(struct postgres *postgres, const char *name)
{
    return PQexecPrepared(postgres->admin, name, 0, NULL, NULL, NULL, 0);
}

/* The counters that have moved since the last call. NULL if more than tables has changed. */
static GPtrArray *moved_counters(struct seed *seed, struct postgres *postgres)
{
    g_autoptr(PGresult) counts = run_prepared(postgres, "count_writes");
    if (PQntuples(counts) != (int)seed->counters->len)
        return NULL;
    GPtrArray *moved = g_ptr_array_new();
    EACH (struct counter, counter, seed->counters) {
        const char *writes = PQgetvalue(counts, (int)counter_index, 0);
        if (g_strcmp0(writes, counter->writes) == 0)
            continue;
        g_free(counter->writes);
        counter->writes = g_strdup(writes);
        g_ptr_array_add(moved, counter);
    }
    return moved;
}

static bool vacuums_moved(struct counter *counter, struct postgres *postgres)
{
    g_autoptr(json_t) count = postgres_rows(postgres, COUNT_VACUUMS, counter->table->id, NULL);
    g_autofree char *before = counter->vacuums;
    counter->vacuums = g_strdup(value(json_array_get(count, 0), 0));
    return !count || g_strcmp0(before, counter->vacuums) != 0;
}

bool seed_watch(struct seed *seed, struct postgres *postgres)
{
    PQclear(PQprepare(postgres->admin, "count_writes", seed->count_writes, 0, NULL));
    PQclear(PQprepare(postgres->admin, "restore_sequences", seed->restore_sequences, 0, NULL));
    bool any_large = false;
    EACH (struct counter, counter, seed->counters)
        any_large |= counter->table && table_is_large(counter->table);
    bool by_page = any_large && table_open_maps(postgres);
    EACH (struct counter, counter, seed->counters) {
        if (counter->table && table_is_large(counter->table)) {
            table_watch(counter->table, by_page);
            vacuums_moved(counter, postgres);
        }
    }
    g_autoptr(GPtrArray) all = moved_counters(seed, postgres);
    return all != NULL;
}

/* Without the VACUUM, rows would come back in another order in each trial, and ever more slowly. */
static bool clear_tables(const struct seed *seed, struct postgres *postgres, const GPtrArray *moved)
{
    g_autoptr(GString) clear = g_string_new(WITHOUT_TRIGGERS);
    g_autoptr(GString) vacuum = g_string_new("VACUUM");
    EACH (struct counter, counter, moved) {
        struct table *table = counter->table;
        /* Another's VACUUM may have frozen pages that were written. */
        if (table && table->written_pages && vacuums_moved(counter, postgres))
            table_watch(table, false);
        if (!table || !table_clear(table, postgres, seed->first_id, clear))
            return false;
        g_string_append_printf(vacuum, "%s %s", counter_index ? "," : "", table->name);
    }
    return postgres_do(postgres, g_string_append(clear, "; COMMIT")->str, NULL) &&
           postgres_do(postgres, vacuum->str, NULL);
}

static bool fill_tables(struct postgres *postgres, const GPtrArray *moved)
{
    bool begun = false;
    EACH (struct counter, counter, moved) {
        if (!table_has_rows(counter->table))
            continue;
        begun = begun || postgres_do(postgres, WITHOUT_TRIGGERS, NULL);
        if (!begun || !table_fill(counter->table, postgres))
            return false;
    }
    return !begun || postgres_do(postgres, "COMMIT", NULL);
}

bool seed_restore(struct seed *seed, struct postgres *postgres)
{
    g_autoptr(GPtrArray) moved = moved_counters(seed, postgres);
    if (!moved ||
        (moved->len > 0 && !(clear_tables(seed, postgres, moved) && fill_tables(postgres, moved))))
        return false;
    g_autoptr(PGresult) restored = run_prepared(postgres, "restore_sequences");
    return PQresultStatus(restored) == PGRES_TUPLES_OK;
}
