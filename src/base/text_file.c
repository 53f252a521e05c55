#include "base/text_file.h"

#include "base/units.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static martlet_status read_open_file(FILE *file, int64_t most_bytes, char *text)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    size_t length = fread(text, 1, most_bytes + 1, file);
    if (ferror(file))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "cannot read it: %s", strerror(errno));
    if ((int64_t)length > most_bytes)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "larger than the limit of %s",
                            units_format_bytes((double)most_bytes).text);
    if (strlen(text) != length)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "binary data or UTF-16; save it as plain ASCII or UTF-8 text");
    size_t mark = sizeof byte_order_mark - 1;
    if (strncmp(text, byte_order_mark, mark) == 0)
        memmove(text, text + mark, length - mark + 1);
    return MARTLET_OK;
}

martlet_status text_file_read(const char *path, int64_t most_bytes, char **text)
{
    *text = calloc(most_bytes + 2, 1); /* only the pages that the file fills are ever touched */
    if (!*text)
        return MARTLET_FAIL(MARTLET_FAILED, "%s: out of memory", path);
    FILE *file = fopen(path, "r");
    if (!file)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s: cannot open it: %s", path, strerror(errno));
    martlet_status status = status_at(path, read_open_file(file, most_bytes, *text));
    fclose(file);
    return status;
}

double text_file_number(const char *directory, const char *name, const char *key, double otherwise)
{
    char line[2 * PATH_MAX];
    snprintf(line, sizeof line, "%s/%s", directory, name);
    FILE *file = fopen(line, "r");
    if (!file)
        return otherwise;
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = strncmp(line, key, strlen(key)) == 0;
    fclose(file);
    char *end = line + strlen(key);
    double value = found ? strtod(end, &end) : 0;
    return end != line + strlen(key) ? value : otherwise;
}

bool text_file_is_foreign(const char *path, const char *heading)
{
    struct stat existing;
    if (stat(path, &existing) != 0 || !S_ISREG(existing.st_mode) || existing.st_size == 0)
        return false;
    FILE *file = fopen(path, "re");
    if (!file)
        return true;
    while (*heading && fgetc(file) == (unsigned char)*heading)
        heading++;
    fclose(file);
    return *heading != '\0';
}
