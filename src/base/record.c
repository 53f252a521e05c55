#include "base/record.h"

#include "martlet/version.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

json_t *record_create(const char *command, const char *host, json_t *input)
{
    return json_pack("{s:i, s:s, s:s, s:o, s:o, s:[]}", "format", RECORD_FORMAT, "command", command, "version",
                     MARTLET_VERSION, "host", record_text(host), "input", input, "results");
}

void record_add_result(json_t *record, double seconds, json_t *more)
{
    json_t *result = json_pack("{s:o, s:n, s:s, s:n}", "seconds", record_number(seconds), "joules", "origin",
                               "measured", "energy_origin");
    json_object_update_new(result, more);
    json_array_append_new(json_object_get(record, "results"), result);
}

json_t *record_object(const record_entry *entries)
{
    json_t *object = json_object();
    for (; entries->key; entries++)
        json_object_set_new(object, entries->key, entries->value);
    return object;
}

json_t *record_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *record_text(const char *text)
{
    json_t *string = json_string(text);
    if (string || !text)
        return string ? string : json_null();
    char *plain = strdup(text);
    for (char *byte = plain; byte && *byte; byte++)
        if ((unsigned char)*byte > SCHAR_MAX)
            *byte = '?';
    string = json_string(plain);
    free(plain);
    return string;
}

/* The file that is written first. A link, a pipe or a device such as /dev/stdout is written in place. */
static bool draft_path(const char *path, char draft[PATH_MAX])
{
    struct stat existing;
    bool in_place = lstat(path, &existing) == 0 && !S_ISREG(existing.st_mode);
    if (in_place)
        snprintf(draft, PATH_MAX, "%s", path);
    else
        snprintf(draft, PATH_MAX, "%s.%d.part", path, (int)getpid());
    return !in_place;
}

static martlet_status cannot_write(martlet_status status, const char *path)
{
    return MARTLET_FAIL(status, "%s: cannot write the record: %s", path, strerror(errno));
}

martlet_status record_check_writable(const char *path)
{
    char draft[PATH_MAX];
    struct stat target;
    if (*path == '\0' || (stat(path, &target) == 0 && S_ISDIR(target.st_mode)))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%s\" is not a file name for the record", path);
    if (!draft_path(path, draft))
        return access(path, W_OK) == 0 ? MARTLET_OK : cannot_write(MARTLET_BAD_INPUT, path);
    FILE *file = fopen(draft, "w");
    if (!file)
        return cannot_write(MARTLET_BAD_INPUT, path);
    fclose(file);
    unlink(draft);
    return MARTLET_OK;
}

martlet_status record_write(const json_t *record, const char *path)
{
    char draft[PATH_MAX];
    bool replace = draft_path(path, draft);
    if (json_dump_file(record, draft, JSON_INDENT(2)) == 0 && (!replace || rename(draft, path) == 0))
        return MARTLET_OK;
    martlet_status status = cannot_write(MARTLET_FAILED, path);
    if (replace)
        unlink(draft);
    return status;
}
