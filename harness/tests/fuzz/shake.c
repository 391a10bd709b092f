/* Seeds, and the few mutations of them that the ordinary tests have time for. */
#include "fuzz.h"

enum { MAX_DAMAGES = 4, MAX_SPAN_BYTES = 48 };

void fuzz_abort_at_warnings(void)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
}

void fuzz_keep_seed(const char *target_name, struct cursor input)
{
    const char *root = g_getenv("FUZZ_SEEDS");
    if (!root)
        return;
    g_autofree char *folder = g_build_filename(root, target_name, NULL);
    g_autofree char *name =
        g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)input.at, input.size);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;
    g_mkdir_with_parents(folder, 0700);
    g_file_set_contents_full(path, input.at, (gssize)input.size, 0, 0600, &error);
    g_assert_no_error(error);
}

static void damage(GString *bytes, GRand *random)
{
    size_t at = g_rand_int(random) % bytes->len;
    size_t wanted = 1 + g_rand_int(random) % MAX_SPAN_BYTES, span = MIN(wanted, bytes->len - at);
    switch (g_rand_int(random) % 4) {
    case 0:
        bytes->str[at] = (char)g_rand_int(random);
        break;
    case 1:
        bytes->str[at] = bytes->str[g_rand_int(random) % bytes->len];
        break;
    case 2:
        g_string_erase(bytes, (gssize)at, (gssize)span);
        break;
    default:
        g_string_insert_len(bytes, (gssize)(g_rand_int(random) % bytes->len), bytes->str + at,
                            (gssize)span);
    }
}

void fuzz_shake(struct fuzz_target target, struct cursor seed, unsigned copies)
{
    fuzz_abort_at_warnings();
    fuzz_keep_seed(target.name, seed);
    target.run(seed);
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)seed.size);
    for (unsigned i = 0; i < copies; i++) {
        g_autoptr(GString) copy = g_string_new_len(seed.at, (gssize)seed.size);
        for (unsigned damages = 0; damages <= i % MAX_DAMAGES && copy->len > 0; damages++)
            damage(copy, random);
        target.run((struct cursor){copy->str, copy->len});
    }
}
