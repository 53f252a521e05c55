#include "base/output_file.h"

#include "base/folder.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static martlet_status cannot_write(martlet_status status, const char *path)
{
    return MARTLET_FAIL(status, "%.800s: cannot write there: %s", path, strerror(errno));
}

static martlet_status set_earlier_aside(output_file *output, const char *head, const char *tail)
{
    struct stat existing;
    if (stat(output->path, &existing) != 0 || !S_ISREG(existing.st_mode))
        return MARTLET_OK;
    int number = 0;
    do
        snprintf(output->earlier, PATH_MAX, "%s.%d%s", head, ++number, tail);
    while (access(output->earlier, F_OK) == 0);
    return rename(output->path, output->earlier) == 0 ? MARTLET_OK : cannot_write(MARTLET_BAD_INPUT, output->earlier);
}

martlet_status output_file_open_as(const char *folder, const char *stem, const char *ending, output_file *output)
{
    enum { LONGEST_FOLDER = PATH_MAX - 64 };
    *output = (output_file){0};
    if (*folder == '\0' || strlen(folder) > LONGEST_FOLDER)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the output folder's name must have 1 to %d bytes", LONGEST_FOLDER);
    snprintf(output->path, PATH_MAX, "%s/%s.%s", folder, stem, ending);
    MARTLET_TRY(folder_create(folder));
    char head[PATH_MAX];
    snprintf(head, sizeof head, "%s/%s", folder, stem);
    MARTLET_TRY(set_earlier_aside(output, head, output->path + strlen(head)));
    output->file = fopen(output->path, "w");
    return output->file ? MARTLET_OK : cannot_write(MARTLET_BAD_INPUT, output->path);
}

martlet_status output_file_open_path(const char *path, output_file *output)
{
    *output = (output_file){0};
    snprintf(output->path, PATH_MAX, "%s", path);
    MARTLET_TRY(set_earlier_aside(output, path, ""));
    output->file = fopen(path, "w");
    return output->file ? MARTLET_OK : cannot_write(MARTLET_BAD_INPUT, path);
}

martlet_status output_file_flush(output_file *output)
{
    return fflush(output->file) == 0 && !ferror(output->file) ? MARTLET_OK : cannot_write(MARTLET_FAILED, output->path);
}

martlet_status output_file_close(output_file *output, martlet_status so_far)
{
    bool has_failed = output->file && (ferror(output->file) | fclose(output->file));
    output->file = NULL;
    return has_failed && so_far == MARTLET_OK ? cannot_write(MARTLET_FAILED, output->path) : so_far;
}
