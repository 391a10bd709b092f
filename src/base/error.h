/* Every way in which Practice can fail. A function that fails returns false or NULL and sets a
 * GError with one of these codes; api/problem.c says what each one means over HTTP. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum error_code {
    ERROR_UNAVAILABLE,     /* Trying again later may work. */
    ERROR_OUTCOME_UNKNOWN, /* A COMMIT went unanswered: it may or may not have happened. */
    ERROR_BAD_DATA,        /* The data itself was refused, and will be refused again. */
    ERROR_USAGE,
    ERROR_NOT_FOUND,
    ERROR_WRONG_METHOD,
    ERROR_BAD_TOKEN,
    ERROR_MISSING_KEY,
    ERROR_INVALID_KEY,
    ERROR_KEY_CONFLICT,
    ERROR_TOO_LARGE,
    ERROR_TOO_DEEP,
    ERROR_MALFORMED_JSON,
    ERROR_DUPLICATE_MEMBER,
    ERROR_UNSAFE_NUMBER,
    ERROR_INVALID_PLAN,
    ERROR_UNKNOWN_EXERCISE,
    ERROR_STALE_CATALOG,
};

#define PRACTICE_ERROR g_quark_from_static_string("practice")

/* Sets the error and yields false, so that a failure is one `return`. */
#define fail(error, code, ...) (g_set_error(error, PRACTICE_ERROR, code, __VA_ARGS__), false)

/* Writes one line to the log, which is standard error. */
void report(const char *format, ...) G_GNUC_PRINTF(1, 2);
