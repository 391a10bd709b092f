/* What every part of the harness shares: its error domain, time units and two small idioms. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

#define CRASHWINDOW_ERROR g_quark_from_static_string("crashwindow")

enum error_code {
    ERROR_SETUP,       /* Bad usage, scenario or set-up: the user has something to fix. */
    ERROR_INTERRUPTED, /* A signal asked us to stop. */
    ERROR_LOCKED,      /* A query of ours waited too long for a lock that a service holds. */
    ERROR_REFUSED,     /* A broker did not take a message, and may do so later. */
};

/* Sets an ERROR_SETUP and gives false, for `return FAIL(error, ...)`. */
#define FAIL(error, ...) (g_set_error(error, CRASHWINDOW_ERROR, ERROR_SETUP, __VA_ARGS__), false)

/* Loops over a GPtrArray of `type *`. `item_index` is the position; the array may grow. */
#define EACH(type, item, array)                                                                    \
    for (guint item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                    \
        for (typeof(type) *(item);                                                                 \
             item##_index < (array)->len && ((item) = (array)->pdata[item##_index], true);         \
             item##_index++)

/* Times and durations are microseconds, as in GLib. */
#define MILLISECOND_US G_TIME_SPAN_MILLISECOND
#define SECOND_US G_TIME_SPAN_SECOND
#define MINUTE_US G_TIME_SPAN_MINUTE
#define HOUR_US G_TIME_SPAN_HOUR

/* "250ms", "30s", "1h 5m": at most two units, for people. */
char *duration_text(int64_t duration_us);

/* Valid UTF-8 on one line, without control characters, cut with an ellipsis past `max_chars`. */
char *text_excerpt(const char *bytes, size_t size, size_t max_chars);

/* A copy without the codes that colour a log. */
char *text_without_colour(const char *text);

/* A JSON string of any bytes: invalid UTF-8 and NUL become U+FFFD. */
json_t *json_text(const char *bytes, size_t size);

/* As one word of a shell command: quoted, if it needs that. */
char *shell_word(const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Compactly. Unlike json_dumps(), it makes no copy of a large text. */
bool json_append_to(GString *text, const json_t *json);
