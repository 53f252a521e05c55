/* The folder that a run writes to. For the root alone. */
#ifndef MARTLET_PIC_OUTPUT_RUN_FOLDER_H
#define MARTLET_PIC_OUTPUT_RUN_FOLDER_H

#include "base/status.h"

#include <limits.h>

/* Leaves room in a path for any name within it. */
enum { RUN_FOLDER_BYTES = PATH_MAX - 256 };

/* Refuses a folder that another run is using. Closing `*lock`, unless it is -1, lets the folder go. */
martlet_status run_folder_lock(const char *folder, int *lock);

/* Renames FOLDER/NAME to the first free FOLDER/NAME.N, which it gives in `moved`; or leaves that empty. */
martlet_status run_folder_set_aside(const char *folder, const char *name, char moved[PATH_MAX]);

#endif
