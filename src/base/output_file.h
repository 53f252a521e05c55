/* A run's table in its output folder. An earlier run's is set aside, never overwritten. */
#ifndef MARTLET_BASE_OUTPUT_FILE_H
#define MARTLET_BASE_OUTPUT_FILE_H

#include "base/status.h"

#include <limits.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    char path[PATH_MAX];
    char earlier[PATH_MAX]; /* where the earlier one was moved; empty if there was none */
} output_file;

/* Opens FOLDER/STEM.ENDING, and makes the folder if need be. */
martlet_status output_file_open_as(const char *folder, const char *stem, const char *ending, output_file *output);

/* The same for a path that the user gave. An earlier file becomes PATH.1, or the next such name that is free. */
martlet_status output_file_open_path(const char *path, output_file *output);

static inline martlet_status output_file_open(const char *folder, const char *stem, output_file *output)
{
    return output_file_open_as(folder, stem, "csv", output);
}

martlet_status output_file_flush(output_file *output);

/* Takes one that is all zeros too. A failure in `so_far` is passed on with its message. */
martlet_status output_file_close(output_file *output, martlet_status so_far);

#endif
