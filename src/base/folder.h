/* Making folders for output. */
#ifndef MARTLET_BASE_FOLDER_H
#define MARTLET_BASE_FOLDER_H

#include "base/status.h"

/* With any missing parents. One that exists is no failure. */
martlet_status folder_create(const char *path);

#endif
