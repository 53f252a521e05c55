/* Finds the parts of an installation, or of a build tree, from a program in its bin folder. */
#ifndef MARTLET_CLI_INSTALLATION_H
#define MARTLET_CLI_INSTALLATION_H

#include <limits.h>
#include <stdbool.h>

typedef enum {
    INSTALLED_PRIVATE, /* the commands' programs, and the simulator's headers and libraries */
    INSTALLED_MANUAL,  /* docs and examples */
} installed_folder;

/* Gives an absolute path. If there is no such folder, it prints why. */
bool installation_find(installed_folder which, char path[PATH_MAX]);

#endif
