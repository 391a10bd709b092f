/* Windows, readings, counts and remarks, each bounded so that a big scenario still fits a screen.
 */
#include "reports/evidence.h"

#include <inttypes.h>
#include <string.h>

enum { PLACES_MAX = 40, PLACES_WIDTH = 84, REMARKS_MAX = 10, READING_MAX_CHARS = 80 };

/* A name and what was gathered under it: a service's places, or a place's occurrences. */
struct group {
    char *name;
    GPtrArray *members;
};

static void group_free(void *pointer)
{
    struct group *group = pointer;
    g_free(group->name);
    g_ptr_array_unref(group->members);
    g_free(group);
}

static GPtrArray *members_of(GPtrArray *groups, const char *name, GDestroyNotify free_member)
{
    EACH (struct group, known, groups)
        if (strcmp(known->name, name) == 0)
            return known->members;
    struct group *group = g_new(struct group, 1);
    *group = (struct group){g_strdup(name), g_ptr_array_new_with_free_func(free_member)};
    g_ptr_array_add(groups, group);
    return group->members;
}

/* A place is a window's name less its service and number: `after-publish:plans`. */
static GPtrArray *places_by_service(const GPtrArray *windows)
{
    GPtrArray *services = g_ptr_array_new_with_free_func(group_free);
    EACH (char, window, windows) {
        g_auto(GStrv) parts = g_strsplit(window, ":", 4);
        g_assert(g_strv_length(parts) == 4);
        g_autofree char *place = g_strconcat(parts[1], *parts[2] ? ":" : "", parts[2], NULL);
        g_ptr_array_add(members_of(members_of(services, parts[0], group_free), place, NULL),
                        window);
    }
    return services;
}

static void add_places(struct grid *grid, const char *service, GString *line)
{
    grid_row(grid);
    grid_cell(grid, STYLE_PLAIN, "%s", service);
    grid_cell(grid, STYLE_PLAIN, "%s", line->str);
    g_string_truncate(line, 0);
}

static char *place_text(const struct group *place)
{
    if (place->members->len == 1)
        return g_strdup(place->name);
    return g_strdup_printf("%s (%u)", place->name, place->members->len);
}

static void add_service(struct grid *grid, const struct group *service)
{
    const GPtrArray *places = service->members;
    const char *name = service->name;
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < places->len && i <= PLACES_MAX; i++) {
        g_autofree char *text = i < PLACES_MAX ? place_text(places->pdata[i])
                                               : g_strdup_printf("and %u more", places->len - i);
        if (line->len > 0 && line->len + strlen(text) > PLACES_WIDTH) {
            add_places(grid, name, line);
            name = "";
        }
        g_string_append_printf(line, "%s  ", text);
    }
    add_places(grid, name, line);
}

static void put_section(struct page *page, const char *title, const struct grid *grid)
{
    if (grid->rows->len == 0)
        return;
    page_line(page, STYLE_DIM, "  %s", title);
    page_grid(page, grid, 4);
}

void page_windows_tried(struct page *page, const GPtrArray *windows)
{
    g_autoptr(GPtrArray) services = places_by_service(windows);
    g_auto(Grid) grid = grid_new(0);
    EACH (struct group, service, services)
        add_service(&grid, service);
    put_section(page, "windows tried", &grid);
}

void page_readings(struct page *page, const char *title, const GPtrArray *readings)
{
    g_auto(Grid) grid = grid_new(0);
    EACH (struct reading, reading, readings) {
        const char *value = reading->value ? reading->value : "null";
        g_autofree char *shown = text_excerpt(value, strlen(value), READING_MAX_CHARS);
        grid_row(&grid);
        grid_cell(&grid, STYLE_PLAIN, "%s", reading->check);
        grid_cell(&grid, STYLE_PLAIN, "%s", shown);
    }
    put_section(page, title, &grid);
}

static const struct {
    const char *title;
    size_t offset;
} count_columns[] = {
    {"expected", offsetof(struct counts, expected)},
    {"attempts", offsetof(struct counts, attempts)},
    {"effects", offsetof(struct counts, effects)},
    {"duplicate attempts", offsetof(struct counts, duplicate_attempts)},
    {"duplicate effects", offsetof(struct counts, duplicate_effects)},
    {"lost", offsetof(struct counts, lost)},
    {"phantom", offsetof(struct counts, phantom)},
};

void page_counts(struct page *page, const char *title, const GPtrArray *counts)
{
    if (counts->len == 0)
        return;
    g_auto(Grid) grid = grid_new(~1U);
    grid_row(&grid);
    grid_cell(&grid, STYLE_DIM, "check");
    for (size_t i = 0; i < G_N_ELEMENTS(count_columns); i++)
        grid_cell(&grid, STYLE_DIM, "%s", count_columns[i].title);
    EACH (struct counts, row, counts) {
        grid_row(&grid);
        grid_cell(&grid, STYLE_PLAIN, "%s", row->check);
        for (size_t i = 0; i < G_N_ELEMENTS(count_columns); i++)
            grid_cell(&grid, STYLE_PLAIN, "%" PRId64,
                      G_STRUCT_MEMBER(int64_t, row, count_columns[i].offset));
    }
    put_section(page, title, &grid);
}

void page_pending_age(struct page *page, int64_t oldest_pending_us)
{
    if (oldest_pending_us <= 0)
        return;
    g_autofree char *age = duration_text(oldest_pending_us);
    page_put(page, STYLE_DIM, "  oldest pending age: ");
    page_line(page, STYLE_PLAIN, "%s", age);
}

void page_remarks(struct page *page, enum style style, const char *label, const GPtrArray *lines)
{
    for (guint i = 0; i < lines->len && i <= REMARKS_MAX; i++) {
        page_put(page, style, "  %s: ", label);
        if (i < REMARKS_MAX)
            page_line(page, STYLE_PLAIN, "%s", (const char *)lines->pdata[i]);
        else
            page_line(page, STYLE_PLAIN, "and %u more", lines->len - i);
    }
}
