/* Files for a test to read, under its working folder. */
#ifndef MARTLET_TESTS_SCRATCH_H
#define MARTLET_TESTS_SCRATCH_H

#include "support/test.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

/* Makes any missing folders. */
static inline void scratch_write(const char *path, const char *text)
{
    char folder[PATH_MAX];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, S_IRWXU);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

#endif
