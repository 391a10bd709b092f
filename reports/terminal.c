/* Draws on a page, then writes the page whole, so that the bar never cuts into it. */
#include "reports/reports.h"

#include "reports/account.h"
#include "reports/evidence.h"
#include "reports/timeline.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_CELLS = 20, BAR_PERIOD_US = 50000 };

static const char erase_line[] = "\r\033[K";

struct terminal terminal_new(FILE *out)
{
    const char *no_colour = g_getenv("NO_COLOR");
    bool tty = isatty(fileno(out));
    return (struct terminal){.out = out, .tty = tty, .colour = tty && !(no_colour && *no_colour)};
}

static void write_text(struct terminal *terminal, const char *text, bool is_bar)
{
    fprintf(terminal->out, "%s%s", terminal->bar_shown ? erase_line : "", text);
    fflush(terminal->out);
    terminal->bar_shown = is_bar;
}

void terminal_clear(struct terminal *terminal)
{
    write_text(terminal, "", false);
}

/* A bar that wraps can no longer be erased. */
static size_t bar_max_chars(const struct terminal *terminal)
{
    struct winsize size = {0};
    ioctl(fileno(terminal->out), TIOCGWINSZ, &size);
    return size.ws_col > 2 ? size.ws_col - 2 : 78;
}

void terminal_progress(struct terminal *terminal, const char *name, unsigned done, unsigned total,
                       unsigned failures)
{
    int64_t now_us = g_get_monotonic_time();
    if (!terminal->tty || (terminal->bar_shown && now_us - terminal->bar_drawn_us < BAR_PERIOD_US))
        return;
    terminal->bar_drawn_us = now_us;

    g_autoptr(GString) bar = g_string_new("[");
    for (uint64_t cell = 1; cell <= BAR_CELLS; cell++)
        g_string_append_c(bar, done && cell * total <= (uint64_t)done * BAR_CELLS ? '=' : ' ');
    g_string_append_printf(bar, "] %u/%u", done, total);
    if (failures > 0)
        g_string_append_printf(bar, ", %u failed", failures);
    g_string_append_printf(bar, "  %s", name);
    g_autofree char *line = text_excerpt(bar->str, bar->len, bar_max_chars(terminal));
    write_text(terminal, line, true);
}

void terminal_scenario(struct terminal *terminal, const struct scenario_result *scenario)
{
    g_auto(Page) page = page_new(terminal->colour);
    page_scenario(&page, scenario);
    page_end_line(&page);
    write_text(terminal, page.text->str, false);
}

void terminal_run_summary(struct terminal *terminal, const struct run_result *run)
{
    g_auto(Page) page = page_new(terminal->colour);
    g_autofree char *totals = run_totals(run);
    page_verdict(&page, run_result_verdict(run));
    page_line(&page, STYLE_PLAIN, "%s", totals);
    EACH (struct scenario_result, scenario, run->scenarios)
        if (scenario->verdict != VERDICT_PASS && run->scenarios->len > 1)
            page_line(&page, STYLE_PLAIN, "  %s: %s (%s)", verdict_names[scenario->verdict],
                      scenario->name, scenario->file);
    write_text(terminal, page.text->str, false);
}

static void add_windows(struct grid *grid, const struct history_event *step, fault_set faults)
{
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!(step->faults[side] & faults))
            continue;
        struct window window = event_window(step, side);
        g_autofree char *name = window_text(&window);
        g_autofree char *kinds = fault_set_text(step->faults[side] & faults);
        grid_row(grid);
        grid_cell(grid, STYLE_PLAIN, "%s", name);
        grid_cell(grid, STYLE_DIM, "%s", kinds);
    }
}

void terminal_windows(struct terminal *terminal, const char *name, const struct trial_result *clean,
                      fault_set faults, unsigned estimated_trials, double estimated_seconds)
{
    g_auto(Page) page = page_new(terminal->colour);
    page_line(&page, STYLE_BOLD, "%s: the clean run", name);
    page_timeline(&page, clean);
    page_end_line(&page);

    g_auto(Grid) grid = grid_new(0);
    EACH (struct history_event, event, clean->history->events)
        add_windows(&grid, event, faults);
    page_line(&page, STYLE_BOLD, "%u window%s", grid.rows->len, plural(grid.rows->len));
    page_grid(&page, &grid, 2);
    page_end_line(&page);

    if (trial_result_verdict(clean) == VERDICT_PASS) {
        g_autofree char *time = seconds_text(estimated_seconds);
        page_remarks(&page, STYLE_DIM, "note", clean->notes);
        page_line(&page, STYLE_PLAIN, "A full run takes about %u trial%s and %s.", estimated_trials,
                  plural(estimated_trials), time);
    } else {
        page_judgement(&page, name, clean);
    }
    write_text(terminal, page.text->str, false);
}

static void put_log(struct page *page, const struct log *log)
{
    g_autofree char *text = g_strchomp(g_strdup(log->text));
    if (!*text)
        return;
    /* Without this, a coloured log would leave the remains of its codes all over the text. */
    g_autofree char *plain = text_without_colour(text);
    page_line(page, STYLE_BOLD, "log of %s", log->name);
    for (char *rest = plain; rest;)
        page_line(page, STYLE_PLAIN, "  %s", strsep(&rest, "\n"));
    page_end_line(page);
}

void terminal_trial(struct terminal *terminal, const char *name, const struct trial_result *trial)
{
    g_auto(Page) page = page_new(terminal->colour);
    page_line(&page, STYLE_BOLD, "%s: %s", name,
              *trial->schedule ? trial->schedule : "the clean run");
    page_timeline(&page, trial);
    page_end_line(&page);
    EACH (struct log, log, trial->logs)
        put_log(&page, log);
    page_judgement(&page, name, trial);
    write_text(terminal, page.text->str, false);
}
