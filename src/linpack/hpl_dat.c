#include "linpack/hpl_dat.h"

#include "base/text_file.h"
#include "base/units.h"
#include "linpack/solver.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 20, TITLE_LINES = 2, SETTING_LINES = 29, LARGEST_HINT = 99999 };

typedef enum {
    FIELD_FILE,
    FIELD_DEVICE,
    FIELD_COUNT,
    FIELD_LIST,
    FIELD_PMAP,
    FIELD_THRESHOLD,
    FIELD_UNUSED
} field_kind;

typedef struct {
    field_kind kind;
    suite_list_id list;
    const char *name;
    int64_t least, most;
} field;

#define COUNT_FIELD(name)                                            \
    {                                                                \
        FIELD_COUNT, 0, "the number of " name, 1, SUITE_LONGEST_LIST \
    }
#define COUNTED_LIST(list, name, least, most)      \
    COUNT_FIELD(name),                             \
    {                                              \
        FIELD_LIST, list, "the " name, least, most \
    }

/* One entry for each line after the titles. */
static const field fields[SETTING_LINES] = {
    {FIELD_FILE, 0, "the output file's name", 0, 0},
    {FIELD_DEVICE, 0, "the output device", INT_MIN, INT_MAX},
    COUNTED_LIST(LIST_N, "Ns", 1, LU_LARGEST_N),
    COUNTED_LIST(LIST_NB, "NBs", 1, LU_LARGEST_NB),
    {FIELD_PMAP, 0, "PMAP", 0, 1},
    COUNT_FIELD("grids"),
    {FIELD_LIST, LIST_P, "the Ps", 1, GRID_LONGEST_SIDE},
    {FIELD_LIST, LIST_Q, "the Qs", 1, GRID_LONGEST_SIDE},
    {FIELD_THRESHOLD, 0, "the threshold", 0, 0},
    COUNTED_LIST(LIST_PFACT, "PFACTs", 0, 2),
    COUNTED_LIST(LIST_NBMIN, "NBMINs", 1, LARGEST_HINT),
    COUNTED_LIST(LIST_NDIV, "NDIVs", 2, LARGEST_HINT),
    COUNTED_LIST(LIST_RFACT, "RFACTs", 0, 2),
    COUNTED_LIST(LIST_BCAST, "BCASTs", 0, LARGEST_HINT),
    COUNTED_LIST(LIST_DEPTH, "DEPTHs", 0, LARGEST_HINT),
    {FIELD_UNUSED, 0, "SWAP", 0, INT_MAX},
    {FIELD_UNUSED, 0, "the swapping threshold", 0, INT_MAX},
    {FIELD_UNUSED, 0, "the form of L1", 0, 1},
    {FIELD_UNUSED, 0, "the form of U", 0, 1},
    {FIELD_UNUSED, 0, "equilibration", 0, 1},
    {FIELD_UNUSED, 0, "the memory alignment", 0, INT_MAX},
};

typedef struct {
    char *text; /* what is left of it, from the next word on */
    int number;
} source_line;

/* The lines that are not blank, as far as they can matter. */
typedef struct {
    source_line lines[TITLE_LINES + SETTING_LINES];
    int count;
} source_lines;

/* Includes the no-break space, which text copied from a web page is full of. */
static size_t space_length(const char *text)
{
    return strncmp(text, "\xC2\xA0", 2) == 0 ? 2 : isspace((unsigned char)*text) != 0;
}

static char *skip_spaces(char *text)
{
    while (space_length(text) > 0)
        text += space_length(text);
    return text;
}

static source_lines split_lines(char *text)
{
    source_lines source = {0};
    for (int number = 1; *text && source.count < COUNT_OF(source.lines); number++) {
        char *end = text + strcspn(text, "\r\n");
        char *next = end + strspn(end, "\r");
        next = *next == '\n' ? next + 1 : end + (*end != '\0');
        *end = '\0';
        if (*skip_spaces(text))
            source.lines[source.count++] = (source_line){skip_spaces(text), number};
        text = next;
    }
    return source;
}

/* Ends at a space, or at `stop`. */
static const char *next_word(source_line *line, char stop)
{
    char *word = line->text;
    char *end = word;
    while (*end && *end != stop && space_length(end) == 0)
        end++;
    line->text = *end == stop ? end : skip_spaces(end);
    *end = '\0';
    return word;
}

static bool starts_with_number(const char *text)
{
    return isdigit((unsigned char)text[strspn(text, "+-.")]);
}

static bool starts_with_integer(const char *text)
{
    size_t length = strspn(text, "+-0123456789");
    return length > 0 && (text[length] == '\0' || text[length] == '#' || space_length(text + length) > 0);
}

/* Titles may be blank. The output file's name is the line before the device and the count and list of Ns. */
static int count_titles(const source_lines *source)
{
    for (int titles = 0; titles < TITLE_LINES && titles + 3 < source->count; titles++) {
        const source_line *line = &source->lines[titles];
        if (!starts_with_integer(line[0].text) && starts_with_integer(line[1].text) &&
            starts_with_integer(line[2].text) && starts_with_number(line[3].text))
            return titles;
    }
    return TITLE_LINES;
}

/* Such as the 000 of "10 000". */
static bool is_digit_group(const char *text)
{
    return text[0] == '0' && strspn(text, "0123456789") == 3;
}

static martlet_status read_integer(source_line *line, const field *spec, int64_t *value)
{
    const char *word = next_word(line, '#');
    MARTLET_TRY(units_parse_integer(word, spec->least, spec->most, value));
    if (is_digit_group(line->text))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%s %.3s\" looks like one number; write it without the space", word,
                            line->text);
    return MARTLET_OK;
}

typedef struct {
    int64_t count;
    int line;
} announced_count;

static martlet_status read_list(source_line *line, const field *spec, announced_count announced, suite_list *list)
{
    *list = (suite_list){.line = line->number};
    for (; list->count < announced.count; list->count++) {
        if (list->count > 0 && !starts_with_number(line->text))
            return MARTLET_FAIL(MARTLET_BAD_INPUT,
                                "line %d announces %d but this one has %d; add values or lower the count",
                                announced.line, (int)announced.count, list->count);
        MARTLET_TRY(read_integer(line, spec, &list->values[list->count]));
    }
    return MARTLET_OK;
}

static martlet_status read_file_name(source_line *line, lu_suite *suite)
{
    if (snprintf(suite->output_file, SUITE_NAME_BYTES, "%s", next_word(line, '\0')) >= SUITE_NAME_BYTES)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "longer than the limit of %d bytes", SUITE_NAME_BYTES - 1);
    return MARTLET_OK;
}

static martlet_status read_field(source_line *line, const field *spec, announced_count *announced, lu_suite *suite)
{
    if (spec->kind == FIELD_FILE)
        return read_file_name(line, suite);
    if (spec->kind == FIELD_LIST)
        return read_list(line, spec, *announced, &suite->lists[spec->list]);
    if (spec->kind == FIELD_THRESHOLD)
        return units_parse_number(next_word(line, '#'), &suite->threshold);
    int64_t value = 0;
    MARTLET_TRY(read_integer(line, spec, &value));
    if (spec->kind == FIELD_COUNT)
        *announced = (announced_count){value, line->number};
    if (spec->kind == FIELD_PMAP)
        suite->column_major = value;
    if (spec->kind == FIELD_DEVICE)
        suite->output = value == 6 ? OUTPUT_STDOUT : value == 7 ? OUTPUT_STDERR : OUTPUT_FILE;
    return MARTLET_OK;
}

static martlet_status read_settings(const char *path, source_line *lines, int count, lu_suite *suite)
{
    announced_count announced = {0};
    for (int i = 0; i < SETTING_LINES; i++) {
        if (i == count)
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s:%d: the file ends before %s", path, lines[i - 1].number + 1,
                                fields[i].name);
        if (read_field(&lines[i], &fields[i], &announced, suite) != MARTLET_OK)
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s:%d: %s: %s", path, lines[i].number, fields[i].name,
                                martlet_message());
    }
    return MARTLET_OK;
}

martlet_status hpl_dat_parse(const char *path, char *text, lu_suite *suite)
{
    *suite = (lu_suite){0};
    source_lines source = split_lines(text);
    int titles = count_titles(&source);
    int settings = source.count - titles;
    if (settings <= 0)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s:%d: no settings; an HPL.dat has %d lines of them after two titles",
                            path, source.count > 0 ? source.lines[source.count - 1].number + 1 : 1, SETTING_LINES);
    martlet_status status = read_settings(path, source.lines + titles, settings, suite);
    if (status != MARTLET_OK && settings < SETTING_LINES)
        status_set_message("%s. It has %d lines of settings where HPL's format has %d: a line is missing, or it is in "
                           "another program's dialect",
                           martlet_message(), settings, SETTING_LINES);
    return status;
}

martlet_status hpl_dat_read(const char *path, lu_suite *suite)
{
    char *text = NULL;
    martlet_status status = text_file_read(path, LARGEST_FILE, &text);
    if (status == MARTLET_OK)
        status = hpl_dat_parse(path, text, suite);
    free(text);
    return status;
}
