/* A point names a crash window for libfiu, which can make it fail. Without FIU_ENABLE it always
 * succeeds, and compiles away. */
#pragma once

#include "base/error.h"

#ifdef FIU_ENABLE
#include <fiu.h>
#define point_init() ((void)fiu_init(0))
#define point_fails(name) fiu_fail(name)
#else
#define point_init() ((void)0)
#define point_fails(name) false
#endif

static inline bool point(const char *name, GError **error)
{
    return !point_fails(name) || fail(error, ERROR_UNAVAILABLE, "failure injected at %s", name);
}
