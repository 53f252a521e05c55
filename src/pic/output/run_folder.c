#include "pic/output/run_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* Some parallel file systems have no locks, and a run there must go ahead without. */
martlet_status run_folder_lock(const char *folder, int *lock)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.lock", folder);
    *lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (*lock >= 0 && flock(*lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%.800s: another run is writing there; choose another with --out",
                            folder);
    return MARTLET_OK;
}

martlet_status run_folder_set_aside(const char *folder, const char *name, char moved[PATH_MAX])
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    *moved = '\0';
    if (access(path, F_OK) != 0)
        return MARTLET_OK;
    int number = 0;
    do
        snprintf(moved, PATH_MAX, "%s/%s.%d", folder, name, ++number);
    while (access(moved, F_OK) == 0);
    return rename(path, moved) == 0
               ? MARTLET_OK
               : MARTLET_FAIL(MARTLET_BAD_INPUT, "%.800s: cannot move it aside: %s", path, strerror(errno));
}
