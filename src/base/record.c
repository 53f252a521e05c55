#include "base/record.h"

#include "base/text_file.h"
#include "martlet/version.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

json_t *record_create(const char *command, const char *host, json_t *input)
{
    char own_host[HOST_NAME_MAX + 1] = "";
    gethostname(own_host, sizeof own_host - 1);
    return json_pack("{s:i, s:s, s:s, s:o, s:o, s:[]}", "format", RECORD_FORMAT, "command", command, "version",
                     MARTLET_VERSION, "host", record_text(host ? host : own_host), "input", input, "results");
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

json_t *record_words(const char *const *words)
{
    json_t *list = json_array();
    for (; *words; words++)
        json_array_append_new(list, record_text(*words));
    return list;
}

martlet_status record_check(const char *path, const json_t *record)
{
    const json_t *results = json_object_get(record, "results");
    bool is_record = json_is_array(results) && json_is_number(json_object_get(record, "format"));
    for (size_t i = 0; i < json_array_size(results); i++)
        is_record &= json_is_object(json_array_get(results, i));
    if (!is_record)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s: this JSON is not a record, such as --json writes", path);
    if (json_number_value(json_object_get(record, "format")) > RECORD_FORMAT)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s: this record is of a later format than %d; use a newer Martlet",
                            path, RECORD_FORMAT);
    return MARTLET_OK;
}

martlet_status record_check_size(const char *text)
{
    enum { MOST_VALUES = 5000000 };
    int values = 0;
    for (bool is_quoted = false; *text && values <= MOST_VALUES; text += 1 + (*text == '\\' && text[1])) {
        is_quoted ^= *text == '"';
        values += !is_quoted && (*text == ',' || *text == '[' || *text == '{');
    }
    return values <= MOST_VALUES ? MARTLET_OK
                                 : MARTLET_FAIL(MARTLET_BAD_INPUT, "more than the limit of %d values", MOST_VALUES);
}

martlet_status record_read(const char *path, json_t **record)
{
    enum { LARGEST_RECORD = 1 << 27 };
    char *text = NULL;
    json_error_t error;
    martlet_status status = text_file_read(path, LARGEST_RECORD, &text);
    if (status == MARTLET_OK)
        status = status_at(path, record_check_size(text));
    *record = status == MARTLET_OK ? json_loads(text, 0, &error) : NULL;
    free(text);
    MARTLET_TRY(status);
    if (!*record)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s:%d: not a record, such as --json writes: %s", path, error.line,
                            error.text);
    status = record_check(path, *record);
    if (status != MARTLET_OK) {
        json_decref(*record);
        *record = NULL;
    }
    return status;
}

typedef enum { TARGET_FILE, TARGET_STREAM, TARGET_OTHER } target_kind;

static bool is_open_as(const struct stat *file, int descriptor)
{
    struct stat open_file;
    return fstat(descriptor, &open_file) == 0 && open_file.st_dev == file->st_dev && open_file.st_ino == file->st_ino;
}

/* /dev/stdout is a stream even when it leads to a log file. */
static target_kind kind_of(const char *path)
{
    struct stat existing;
    if (stat(path, &existing) != 0)
        return *path ? TARGET_FILE : TARGET_OTHER;
    if (S_ISDIR(existing.st_mode))
        return TARGET_OTHER;
    if (!S_ISREG(existing.st_mode) || is_open_as(&existing, STDOUT_FILENO) || is_open_as(&existing, STDERR_FILENO))
        return TARGET_STREAM;
    FILE *file = fopen(path, "r");
    int first = file ? fgetc(file) : 0;
    if (file)
        fclose(file);
    return first == '{' || first == EOF ? TARGET_FILE : TARGET_OTHER;
}

static martlet_status cannot_write(martlet_status status, const char *path)
{
    return MARTLET_FAIL(status, "%s: cannot write the record: %s", path, strerror(errno));
}

/* Writes a draft beside the file, or beside the one that it links to. Then moves it there, or else removes it. */
static bool write_draft(const json_t *record, const char *path, bool keep)
{
    char resolved[PATH_MAX];
    char draft[PATH_MAX + 32];
    const char *target = realpath(path, resolved) ? resolved : path;
    snprintf(draft, sizeof draft, "%s.%d.part", target, (int)getpid());
    bool written = json_dump_file(record, draft, JSON_INDENT(2)) == 0 && (!keep || rename(draft, target) == 0);
    int cause = errno;
    unlink(draft);
    errno = cause;
    return written;
}

static bool append_to_stream(const json_t *record, const char *path)
{
    fflush(NULL);
    FILE *stream = fopen(path, "a");
    if (!stream)
        return false;
    bool written = json_dumpf(record, stream, JSON_INDENT(2)) == 0 && fputc('\n', stream) != EOF;
    return fclose(stream) == 0 && written;
}

static martlet_status refuse_other(martlet_status status, const char *path)
{
    return MARTLET_FAIL(status, "the record will not replace \"%s\", which is not one; name another file", path);
}

martlet_status record_check_writable(const char *path)
{
    target_kind kind = kind_of(path);
    if (kind == TARGET_OTHER)
        return refuse_other(MARTLET_BAD_INPUT, path);
    json_t *empty = json_object();
    bool writable = kind == TARGET_STREAM ? access(path, W_OK) == 0 : write_draft(empty, path, false);
    json_decref(empty);
    return writable ? MARTLET_OK : cannot_write(MARTLET_BAD_INPUT, path);
}

martlet_status record_write(const json_t *record, const char *path, bool is_final)
{
    target_kind kind = kind_of(path);
    if (kind == TARGET_OTHER)
        return refuse_other(MARTLET_FAILED, path);
    bool written =
        kind == TARGET_STREAM ? !is_final || append_to_stream(record, path) : write_draft(record, path, true);
    return written ? MARTLET_OK : cannot_write(MARTLET_FAILED, path);
}
