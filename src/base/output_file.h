/*
 * A file of results, which only ever shows what has been committed. It is a draft beside its place until the first
 * commit, and after a failure it is cut back to the last. A link is followed. A device, a pipe or a standard stream
 * is simply written to.
 */
#ifndef MARTLET_BASE_OUTPUT_FILE_H
#define MARTLET_BASE_OUTPUT_FILE_H

#include "base/status.h"
#include "base/unfinished.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

/* It must not be moved while it is open. */
typedef struct {
    FILE *file; /* NULL unless it is open */
    char path[PATH_MAX];
    char earlier[PATH_MAX]; /* where the first commit moved the earlier one; empty if there was none */
    /* Private. */
    char draft[PATH_MAX];
    bool is_stream, replaces, numbers_stem;
    unfinished_file unfinished;
} output_file;

/* An earlier file will become PATH.1, or the next such name that is free. */
martlet_status output_file_open_path(const char *path, output_file *output);

/* Opens FOLDER/STEM.ENDING, and makes the folder if need be. An earlier file will become STEM.1.ENDING. */
martlet_status output_file_open_as(const char *folder, const char *stem, const char *ending, output_file *output);

static inline martlet_status output_file_open(const char *folder, const char *stem, output_file *output)
{
    return output_file_open_as(folder, stem, "csv", output);
}

/* An earlier file will be replaced. */
martlet_status output_file_open_over(const char *path, output_file *output);

/* Goes on with a file, from which it drops all but so many bytes. */
martlet_status output_file_continue(const char *path, int64_t bytes, output_file *output);

/* Finds a failure early, and commits nothing. */
martlet_status output_file_flush(output_file *output);

martlet_status output_file_commit(output_file *output);

/* Commits all of them, or none if one fails or `so_far` is a failure, which is passed on. Any may be all zeros. */
martlet_status output_files_close(output_file *outputs, int count, martlet_status so_far);

static inline martlet_status output_file_close(output_file *output, martlet_status so_far)
{
    return output_files_close(output, 1, so_far);
}

/* False, with errno, if this or any earlier write has failed. */
bool stream_flush(FILE *stream);

bool output_file_is_stream(const char *path);

/* For use before a long run, so that its results are not lost at the end. It changes nothing. */
martlet_status output_file_check(const char *path);

#endif
