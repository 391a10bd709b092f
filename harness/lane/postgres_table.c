#include "lane/postgres_table.h"

#include <stdlib.h>

enum { MAX_SMALL_PAGES = 8 };

/* pg_visibility's own function, without the extension, which a service could see. */
#define CREATE_MAP                                                                                 \
    "CREATE FUNCTION pg_temp.crashwindow_map(regclass, OUT page bigint, OUT visible boolean, "     \
    "OUT frozen boolean) RETURNS SETOF record LANGUAGE C STRICT "                                  \
    "AS '$libdir/pg_visibility', 'pg_visibility_map_rel'"
#define LIST_WRITTEN_PAGES "SELECT page FROM pg_temp.crashwindow_map($1::oid) WHERE NOT frozen"

#define IN_PAGE_ORDER                                                                              \
    "SET LOCAL synchronize_seqscans = off; SET LOCAL max_parallel_workers_per_gather = 0; "

static guint page_count(const struct table *table)
{
    return table->page_starts->len - 1;
}

bool table_has_rows(const struct table *table)
{
    return page_count(table) > 0;
}

bool table_is_large(const struct table *table)
{
    return page_count(table) > MAX_SMALL_PAGES;
}

static bool begin_copy(struct postgres *postgres, const char *sql, ExecStatusType expected)
{
    g_autoptr(PGresult) result = PQexec(postgres->admin, sql);
    return PQresultStatus(result) == expected;
}

static bool end_copy(struct postgres *postgres)
{
    g_autoptr(PGresult) result = PQgetResult(postgres->admin);
    PQclear(PQgetResult(postgres->admin));
    return PQresultStatus(result) == PGRES_COMMAND_OK;
}

static void start_page(struct table *table)
{
    off_t offset = ftello(table->rows);
    g_array_append_val(table->page_starts, offset);
}

static bool save_rows(struct table *table, struct postgres *postgres)
{
    g_autofree char *copy = g_strdup_printf(
        IN_PAGE_ORDER "COPY (SELECT ctid, %s FROM ONLY %s) TO STDOUT", table->columns, table->name);
    if (!begin_copy(postgres, copy, PGRES_COPY_OUT))
        return false;
    char *line;
    for (int size; (size = PQgetCopyData(postgres->admin, &line, false)) > 0; PQfreemem(line)) {
        unsigned long page = strtoul(line + 1, NULL, 10);
        while (table->page_starts->len <= page)
            start_page(table);
        (void)fwrite(line, 1, (size_t)size, table->rows);
    }
    return end_copy(postgres) && fflush(table->rows) == 0 && !ferror(table->rows);
}

struct table *table_take(struct postgres *postgres, const char *id, const char *name,
                         const char *columns, bool may_have_rows, FILE *rows)
{
    struct table *table = g_new(struct table, 1);
    *table = (struct table){.id = g_strdup(id),
                            .name = g_strdup(name),
                            .columns = g_strdup(columns),
                            .rows = rows,
                            .page_starts = g_array_new(false, false, sizeof(off_t)),
                            .intact = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    bool saved = !may_have_rows || save_rows(table, postgres);
    start_page(table);
    if (saved)
        return table;
    table_free(table);
    return NULL;
}

void table_free(struct table *table)
{
    table_watch(table, false);
    g_free(table->id);
    g_free(table->name);
    g_free(table->columns);
    g_array_unref(table->page_starts);
    g_hash_table_unref(table->intact);
    g_free(table);
}

bool table_open_maps(struct postgres *postgres)
{
    return postgres_do(postgres, CREATE_MAP, NULL);
}

void table_watch(struct table *table, bool by_page)
{
    g_clear_pointer(&table->written_pages, g_byte_array_unref);
    if (by_page)
        table->written_pages = g_byte_array_new();
}

/* A page stays on the list, since a VACUUM may freeze it with a hole where a row was. */
static bool note_written_pages(struct table *table, struct postgres *postgres)
{
    g_autoptr(json_t) pages = postgres_rows(postgres, LIST_WRITTEN_PAGES, table->id, NULL);
    for (size_t i = 0; i < json_array_size(pages); i++) {
        unsigned long page =
            strtoul(json_string_value(json_array_get(json_array_get(pages, i), 0)), NULL, 10);
        while (table->written_pages->len <= page)
            g_byte_array_append(table->written_pages, &(guint8){false}, 1);
        table->written_pages->data[page] = true;
    }
    return pages != NULL;
}

/* Finds the next written pages that lie side by side, from `*end` on. */
static bool next_run(const struct table *table, guint *first, guint *end)
{
    const GByteArray *written = table->written_pages;
    for (*first = *end; *first < written->len && !written->data[*first];)
        ++*first;
    for (*end = *first; *end < written->len && written->data[*end];)
        ++*end;
    return *end > *first;
}

bool table_clear(struct table *table, struct postgres *postgres, const char *first_id,
                 GString *statements)
{
    g_hash_table_remove_all(table->intact);
    if (!table->written_pages) {
        g_string_append_printf(statements, "; DELETE FROM ONLY %s", table->name);
        return true;
    }
    if (!note_written_pages(table, postgres))
        return false;
    for (guint first, end = 0; next_run(table, &first, &end);) {
        g_autofree char *rows = g_strdup_printf("FROM ONLY %s WHERE ctid >= '(%u,0)' AND ctid < "
                                                "'(%u,0)' AND age(xmin) > age('%s'::xid)",
                                                table->name, first, end, first_id);
        g_string_append_printf(statements, "; DELETE %s IS FALSE", rows);
        g_autofree char *list = g_strconcat("SELECT ctid ", rows, NULL);
        g_autoptr(PGresult) places = PQexec(postgres->admin, list);
        if (PQresultStatus(places) != PGRES_TUPLES_OK)
            return false;
        for (int i = 0; i < PQntuples(places); i++)
            g_hash_table_add(table->intact, g_strdup(PQgetvalue(places, i, 0)));
    }
    return true;
}

static bool send_missing_rows(struct table *table, struct postgres *postgres, guint first,
                              guint end)
{
    off_t offset = g_array_index(table->page_starts, off_t, MIN(first, page_count(table)));
    off_t end_offset = g_array_index(table->page_starts, off_t, MIN(end, page_count(table)));
    char *line = NULL;
    size_t capacity = 0;
    bool sent = fseeko(table->rows, offset, SEEK_SET) == 0;
    for (ssize_t size; sent && offset < end_offset; offset += size) {
        size = getline(&line, &capacity, table->rows);
        char *values = size > 0 ? line : NULL;
        const char *place = strsep(&values, "\t");
        sent = values && (g_hash_table_contains(table->intact, place) ||
                          PQputCopyData(postgres->admin, values, (int)(line + size - values)) == 1);
    }
    free(line);
    return sent;
}

bool table_fill(struct table *table, struct postgres *postgres)
{
    g_autofree char *copy = g_strdup_printf("COPY %s (%s) FROM STDIN", table->name, table->columns);
    if (!begin_copy(postgres, copy, PGRES_COPY_IN))
        return false;
    bool sent = table->written_pages || send_missing_rows(table, postgres, 0, page_count(table));
    for (guint first, end = 0; sent && table->written_pages && next_run(table, &first, &end);)
        sent = send_missing_rows(table, postgres, first, end);
    PQputCopyEnd(postgres->admin, sent ? NULL : "the saved rows cannot be read");
    return end_copy(postgres);
}
