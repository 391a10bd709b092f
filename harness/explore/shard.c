/* Which shard does what. */
#include "explore/shard.h"

#include "model/result.h"

bool shard_parse(const char *text, unsigned *shard, unsigned *shards, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", 0);
    guint64 index, count;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, MAX_SHARDS, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 0, count, &index, NULL))
        return FAIL(error,
                    "expected I/N such as 2/4, where N is at most %d and I counts from 1 to N "
                    "or from 0 to N-1, not \"%s\"",
                    MAX_SHARDS, text);
    *shard = count > 1 ? (unsigned)index : 0;
    *shards = count > 1 ? (unsigned)count : 0;
    return true;
}

bool shard_owns(unsigned shard, unsigned shards, const char *scenario, const char *fault)
{
    enum { HEX_DIGITS_USED = 15 };
    if (shards == 0)
        return true;
    /* With the name, a folder of like scenarios does not load the same shards each time. */
    g_autofree char *key = g_strconcat(scenario, " ", fault, NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    hash[HEX_DIGITS_USED] = '\0';
    return g_ascii_strtoull(hash, NULL, 16) % shards == shard % shards;
}

bool shard_counts_clean_run(unsigned shard, unsigned shards)
{
    return shards == 0 || shard == 1;
}
