#include "base/folder.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

martlet_status folder_create(const char *path)
{
    char whole[PATH_MAX];
    snprintf(whole, sizeof whole, "%s/", path);
    int cause = ENOENT;
    for (char *slash = whole; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(whole, S_IRWXU | S_IRWXG | S_IRWXO) != 0 && (cause == ENOENT || cause == EEXIST))
            cause = errno;
        *slash = '/';
    }
    struct stat made;
    if (stat(path, &made) == 0 && S_ISDIR(made.st_mode))
        return MARTLET_OK;
    return MARTLET_FAIL(MARTLET_BAD_INPUT, "%.800s: cannot write there: %s", path, strerror(cause));
}
