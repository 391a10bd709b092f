/* A solo is one scenario on one lane, for the commands that show a single trial. */
#pragma once

#include "runner/pool.h"

struct solo {
    GPtrArray *suite;
    const struct scenario *scenario;
    struct pool *pool;
};

bool solo_load(struct solo *solo, const char *file, GError **error);
bool solo_start(struct solo *solo, GError **error);

/* A failure may be the coarse clock's doing, so then the careful run is returned. */
struct trial_result *solo_clean_run(struct solo *solo, GError **error);

/* Call it after any of the above. An error that is already set stays. */
void solo_close(struct solo *solo, GError **error);
