#include "lane/bounds.h"

#include "lane/process.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

enum { MAX_LOG_MIB = 256, MAX_THREADS = 4000, MIN_FREE_MIB = 2, MAX_MEMORY_MIB = 1024 };
#define MIB ((uint64_t)1 << 20)

bool bounds_hold_for(const struct party *party, GError **error)
{
    struct stat log;
    if (stat(party->log, &log) == 0 && (uint64_t)log.st_size > MAX_LOG_MIB * MIB)
        return party_blame(party, error, "%s floods its log: it has printed over %d MiB",
                           party->name, MAX_LOG_MIB);
    return party->threads <= MAX_THREADS ||
           FAIL(error, "%s runs over %d processes and threads", party->name, MAX_THREADS);
}

static bool disk_has_room(const char *folder, GError **error)
{
    struct statvfs disk;
    return statvfs(folder, &disk) != 0 || disk.f_blocks == 0 ||
           disk.f_bavail * disk.f_frsize >= MIN_FREE_MIB * MIB ||
           FAIL(error, "the disk that holds %s is full; TMPDIR chooses another", folder);
}

bool bounds_hold_record(uint64_t bytes, GError **error)
{
    return bytes <= MAX_MEMORY_MIB * MIB ||
           FAIL(error, "the services sent so much in one trial that its record took over %d MiB",
                MAX_MEMORY_MIB);
}

bool bounds_hold(const struct tree *tree, const char *folder, GError **error)
{
    EACH (struct party, party, tree->parties)
        if (!bounds_hold_for(party, error))
            return false;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return bounds_hold_record((uint64_t)usage.ru_maxrss * 1024, error) &&
           disk_has_room(folder, error);
}
