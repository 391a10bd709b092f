/* libfiu's points as steps. Its own callbacks are told the pattern that matched, not the point, so
 * this replaces fiu_fail() and asks the harness, which may hold the thread here or kill it. */
#include "preload/preload.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* One connection a point: a kept one would need care around threads, forks and closed files. */
static bool harness_fails(const char *name)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *path = getenv(POINTS_VARIABLE);
    if (!path || strlen(path) >= sizeof address.sun_path)
        return false;
    memcpy(address.sun_path, path, strlen(path));

    char answer = POINT_PASS;
    int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return false;
    if (TEMP_FAILURE_RETRY(connect(fd, (struct sockaddr *)&address, sizeof address)) == 0 &&
        send(fd, name, strnlen(name, MAX_POINT_NAME), MSG_NOSIGNAL) > 0)
        TEMP_FAILURE_RETRY(recv(fd, &answer, 1, 0));
    close(fd);
    return answer == POINT_FAIL;
}

EXPORT int fiu_fail(const char *name)
{
    int saved_errno = errno;
    bool fails = harness_fails(name);
    errno = saved_errno;
    if (fails)
        return 1;
    return REAL(fiu_fail) ? REAL(fiu_fail)(name) : 0;
}
