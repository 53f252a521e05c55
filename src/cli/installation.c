#include "cli/installation.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool resolve(const char *wanted, char path[PATH_MAX])
{
    if (realpath(wanted, path))
        return true;
    fprintf(stderr, "martlet: cannot find %s: %s. Link to martlet, or move its whole installation\n", wanted,
            strerror(errno));
    return false;
}

bool installation_find(installed_folder which, char path[PATH_MAX])
{
    char self[PATH_MAX];
    char wanted[2 * PATH_MAX];
    if (!resolve("/proc/self/exe", self))
        return false;
    snprintf(wanted, sizeof wanted, "%s/%s", dirname(self),
             which == INSTALLED_PRIVATE ? BIN_TO_PRIVATE : BIN_TO_MANUAL);
    return resolve(wanted, path);
}
