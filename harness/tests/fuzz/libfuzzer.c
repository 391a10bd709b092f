/* libFuzzer's way in. $FUZZ_TARGET names the target. */
#include "fuzz.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static fuzz_function chosen;

int LLVMFuzzerInitialize(int *, char ***)
{
    static const struct fuzz_target targets[] = {
        {"postgres", fuzz_postgres}, {"redis", fuzz_redis},       {"amqp", fuzz_amqp},
        {"kafka", fuzz_kafka},       {"schedule", fuzz_schedule}, {"scenario", fuzz_scenario},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        if (g_strcmp0(targets[i].name, g_getenv("FUZZ_TARGET")) == 0)
            chosen = targets[i].run;
    if (!chosen)
        g_error("FUZZ_TARGET names no target");
    fuzz_abort_at_warnings();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    chosen((struct cursor){(const char *)bytes, size});
    return 0;
}
