/* The warm reset. The server counts the rows written to each table, aborted ones too, so only
 * tables whose count has moved are emptied and filled again. A change of anything else, such as the
 * catalog or a replication slot, is left to the cold reset. */
#include "lane/postgres.h"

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
    "format('%s.%I', relnamespace::regnamespace, relname) END, pg_relation_size(oid) > 0 "         \
    "FROM pg_class WHERE relkind IN ('r', 'm') AND relpersistence <> 't' ORDER BY oid"

/* The last row is for the other databases. Any transaction there counts, since no counter shows a
 * sequence that has moved. */
#define COUNT_WRITES                                                                               \
    "SELECT pg_stat_get_tuples_inserted(t) + pg_stat_get_tuples_updated(t) + "                     \
    "pg_stat_get_tuples_deleted(t) FROM unnest(%s) t WHERE NOT (" HAS_OTHER_STATE ") "             \
    "UNION ALL SELECT sum(pg_stat_get_db_xact_commit(oid) + pg_stat_get_db_xact_rollback(oid)) "   \
    "FROM pg_database WHERE datname <> current_database()"

/* An unused sequence has no last value, but may have been told where to start. */
#define LIST_SEQUENCES                                                                             \
    "SELECT format('SELECT format(''(%s, %%s, %%L::boolean)'', last_value, is_called) FROM %s', "  \
    "oid, oid::regclass) FROM pg_class WHERE relkind = 'S' AND relpersistence <> 't'"

#define RESTORE_SEQUENCES                                                                          \
    "SELECT setval(s::oid, last, called) FROM (VALUES %s) v(s, last, called) WHERE NOT called OR " \
    "pg_sequence_last_value(s::oid) IS DISTINCT FROM last"

struct table {
    char *name; /* Quoted. NULL for a catalog, a materialized view or the other databases. */
    char *file; /* Its rows at the start, or NULL if it had none. */
    char *writes;
};

struct seed {
    GPtrArray *tables;
    char *count_writes, *restore_sequences;
};

static const char *value(const json_t *row, size_t column)
{
    return json_string_value(json_array_get(row, column));
}

static void table_free(void *data)
{
    struct table *table = data;
    g_free(table->name);
    g_free(table->file);
    g_free(table->writes);
    g_free(table);
}

void seed_free(struct seed *seed)
{
    g_ptr_array_unref(seed->tables);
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
        struct table *table = g_new0(struct table, 1);
        g_ptr_array_add(seed->tables, table);
        g_string_append_printf(ids, "%s%s", index ? "," : "", value(row, 0));
        if (!(table->name = g_strdup(value(row, 1))))
            continue;
        g_autofree char *path =
            g_strdup_printf("%s/rows-%s", postgres->server.folder, value(row, 0));
        if (g_str_equal(value(row, 2), "t")) {
            char *literal = PQescapeLiteral(postgres->admin, path, strlen(path));
            table->file = g_strdup(literal);
            PQfreemem(literal);
        }
        g_autofree char *copy =
            g_strdup_printf("COPY %s TO %s", table->name, table->file ? table->file : "");
        /* Vacuumed now, the planner sees the same table in the first trial as in later ones. */
        g_autofree char *vacuum = g_strconcat("VACUUM ", table->name, NULL);
        if ((table->file && !postgres_do(postgres, copy, NULL)) ||
            !postgres_do(postgres, vacuum, NULL))
            return false;
    }
    g_ptr_array_add(seed->tables, g_new0(struct table, 1));
    seed->count_writes = g_strdup_printf(COUNT_WRITES, g_string_append(ids, "]::oid[]")->str);
    return rows != NULL;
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
    seed->tables = g_ptr_array_new_with_free_func(table_free);
    g_autoptr(json_t) obstacles = postgres_rows(postgres, NEVER_EXACT, NULL, NULL);
    if (obstacles && json_array_size(obstacles) == 0 && take_tables(seed, postgres) &&
        take_sequences(seed, postgres))
        return seed;
    seed_free(seed);
    return NULL;
}

static PGresult *run_prepared(struct postgres *postgres, const char *name)
{
    return PQexecPrepared(postgres->admin, name, 0, NULL, NULL, NULL, 0);
}

/* The tables whose counts have moved since the last call. NULL if more than tables has changed. */
static GPtrArray *written_tables(struct seed *seed, struct postgres *postgres)
{
    g_autoptr(PGresult) counts = run_prepared(postgres, "count_writes");
    if (PQntuples(counts) != (int)seed->tables->len)
        return NULL;
    GPtrArray *written = g_ptr_array_new();
    EACH (struct table, table, seed->tables) {
        const char *writes = PQgetvalue(counts, (int)table_index, 0);
        if (g_strcmp0(writes, table->writes) == 0)
            continue;
        g_free(table->writes);
        table->writes = g_strdup(writes);
        g_ptr_array_add(written, table);
    }
    return written;
}

bool seed_watch(struct seed *seed, struct postgres *postgres)
{
    PQclear(PQprepare(postgres->admin, "count_writes", seed->count_writes, 0, NULL));
    PQclear(PQprepare(postgres->admin, "restore_sequences", seed->restore_sequences, 0, NULL));
    g_autoptr(GPtrArray) all = written_tables(seed, postgres);
    return all != NULL;
}

/* Without the VACUUM, rows would come back in another order in each trial, and ever more slowly. */
bool seed_restore(struct seed *seed, struct postgres *postgres)
{
    g_autoptr(GPtrArray) written = written_tables(seed, postgres);
    if (!written)
        return false;
    g_autoptr(GString) empty = g_string_new("SET LOCAL session_replication_role = replica");
    g_autoptr(GString) fill = g_string_new(empty->str);
    g_autoptr(GString) vacuum = g_string_new("VACUUM");
    bool fills = false;
    EACH (struct table, table, written) {
        if (!table->name)
            return false;
        g_string_append_printf(empty, "; DELETE FROM ONLY %s", table->name);
        g_string_append_printf(vacuum, "%s %s", table_index ? "," : "", table->name);
        if (table->file)
            g_string_append_printf(fill, "; COPY %s FROM %s", table->name, table->file);
        fills |= table->file != NULL;
    }
    if (written->len > 0 &&
        !(postgres_do(postgres, empty->str, NULL) && postgres_do(postgres, vacuum->str, NULL) &&
          (!fills || postgres_do(postgres, fill->str, NULL))))
        return false;
    g_autoptr(PGresult) restored = run_prepared(postgres, "restore_sequences");
    return PQresultStatus(restored) == PGRES_TUPLES_OK;
}
