/* Where a rank is: its node, and its working folder. */
#include "sim/linked/hooks.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's
STAND_IN int gethostname(char *name, size_t room)
{
    if ((size_t)snprintf(name, room, "node%d", martlet_sim_node()) < room)
        return 0;
    errno = ENAMETOOLONG;
    return -1;
}

STAND_IN int chdir(const char *path)
{
    martlet_sim_own_folder();
    return ORIGINAL(chdir)(path);
}

STAND_IN int fchdir(int descriptor)
{
    martlet_sim_own_folder();
    return ORIGINAL(fchdir)(descriptor);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
