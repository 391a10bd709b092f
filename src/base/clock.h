/* The clock for time-outs: it never goes back. Times that are stored come from PostgreSQL. */
#pragma once

#include <glib.h>

static inline gint64 clock_ms(void)
{
    return g_get_monotonic_time() / 1000;
}

static inline int clock_ms_until(gint64 deadline_ms)
{
    gint64 left_ms = deadline_ms - clock_ms();
    return (int)MAX(left_ms, 0);
}
