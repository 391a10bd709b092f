/* Makes PostgreSQL's processes cheap to start and to end, and safe to kill. The symbols are the
 * server's own, so in any other program these functions are libc's. */
#include "preload/preload.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/shm.h>
#include <unistd.h>

extern bool IsPostmasterEnvironment __attribute__((weak, visibility("default")));
extern bool proc_exit_inprogress __attribute__((weak, visibility("default")));

/* It only wants a process group. A session would also be a scheduling group, to which the lane
 * cannot yield its core. */
EXPORT pid_t setsid(void)
{
    if (&IsPostmasterEnvironment && IsPostmasterEnvironment)
        return setpgid(0, 0) == 0 ? getpid() : -1;
    return REAL(setsid)();
}

/* The server has cleaned up by now. Its libraries would only free their memory, page by page. */
EXPORT void exit(int status)
{
    if (&proc_exit_inprogress && proc_exit_inprogress)
        (void)fflush(NULL);
    else
        REAL(exit)(status);
    _exit(status);
}

/* Its System V segment would outlive a SIGKILL. Marked now, it goes with its last process. */
EXPORT void *shmat(int id, const void *address, int flags)
{
    void *attached = REAL(shmat)(id, address, flags);
    struct shmid_ds segment;
    if (&IsPostmasterEnvironment && shmctl(id, IPC_STAT, &segment) == 0 &&
        segment.shm_cpid == getpid())
        shmctl(id, IPC_RMID, NULL);
    return attached;
}
