#include "base/text_file.h"

#include "base/arith.h"
#include "base/memory.h"
#include "base/units.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static martlet_status refuse_size(int64_t most_bytes)
{
    return MARTLET_FAIL(MARTLET_BAD_INPUT, "larger than the limit of %s", units_format_bytes((double)most_bytes).text);
}

/* A pipe or a device has no size, and may have no end. */
static martlet_status read_to_end(FILE *file, int64_t most_bytes, char **text)
{
    int64_t room = 0;
    int64_t length = 0;
    do {
        MARTLET_TRY(MEMORY_GROW(*text, &room, length + BUFSIZ));
        size_t more = fread(*text + length, 1, room - length - 1, file);
        if (ferror(file))
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "cannot read it: %s", strerror(errno));
        if (memchr(*text + length, '\0', more))
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "binary data or UTF-16; save it as plain ASCII or UTF-8 text");
        length += (int64_t)more;
        if (length > most_bytes)
            return refuse_size(most_bytes);
        (*text)[length] = '\0';
    } while (!feof(file));
    return MARTLET_OK;
}

static martlet_status read_open_file(FILE *file, int64_t most_bytes, char **text)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    struct stat about;
    if (fstat(fileno(file), &about) == 0 && S_ISREG(about.st_mode) && about.st_size > most_bytes)
        return refuse_size(most_bytes);
    MARTLET_TRY(read_to_end(file, most_bytes, text));
    size_t mark = sizeof byte_order_mark - 1;
    if (strncmp(*text, byte_order_mark, mark) == 0)
        memmove(*text, *text + mark, strlen(*text) - mark + 1);
    return MARTLET_OK;
}

martlet_status text_file_read(const char *path, int64_t most_bytes, char **text)
{
    *text = NULL;
    FILE *file = fopen(path, "re");
    if (!file)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s: cannot open it: %s", path, strerror(errno));
    martlet_status status = status_at(path, read_open_file(file, most_bytes, text));
    fclose(file);
    return status;
}

static size_t colour_code_length(const char *text)
{
    size_t length = text[0] == '\033' && text[1] == '[' ? 2 + strspn(text + 2, "0123456789;") : 0;
    return length > 0 && text[length] == 'm' ? length + 1 : 0;
}

void text_make_plain(char *text)
{
    static const char *const likenesses[][2] = {{"\u00a0", " "}, {"\u3000", " "}, {"\uff08", "("}, {"\uff09", ")"}};
    char *kept = text;
    while (*text) {
        size_t passed = colour_code_length(text);
        for (int i = 0; !isascii(*text) && i < COUNT_OF(likenesses); i++) {
            if (passed == 0 && strncmp(text, likenesses[i][0], strlen(likenesses[i][0])) == 0) {
                passed = strlen(likenesses[i][0]);
                *kept++ = *likenesses[i][1];
            }
        }
        if (passed == 0)
            *kept++ = *text++;
        text += passed;
    }
    *kept = '\0';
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
