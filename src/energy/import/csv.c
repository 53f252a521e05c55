/* Tables as people and spreadsheets save them. */
#include "base/arith.h"
#include "energy/import/cell.h"
#include "energy/import/formats.h"
#include "energy/import/heading.h"

#include <csv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The header must be within this much of the start. */
enum { TRIAL_BYTES = 32 << 10 };

typedef struct {
    text_table *table;
    char separator;
    int line;
    bool is_in_row;
} csv_reader;

static void take_cell(void *text, size_t length, void *context)
{
    csv_reader *reader = context;
    if (reader->separator == ' ' && (length == 0 || (length == 1 && *(char *)text == '#' && !reader->is_in_row)))
        return;
    if (!reader->is_in_row)
        table_add_row(reader->table, reader->line);
    reader->is_in_row = true;
    table_add_cell(reader->table, length > 0 ? text : "", length);
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    ((csv_reader *)context)->is_in_row = false;
}

/* libcsv is fed a line at a time, so that rows know where they came from. Returns whether every quote was closed. */
static bool split(const char *text, size_t bytes, char separator, text_table *table)
{
    csv_reader reader = {table, separator, 1, false};
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    for (const char *line = text, *end = text + bytes; line < end && !table->fault; reader.line++) {
        const char *last = memchr(line, '\n', end - line);
        size_t length = (last ? last + 1 : end) - line;
        if (csv_parse(&parser, line, length, take_cell, end_row, &reader) != length)
            table->fault = TABLE_OUT_OF_MEMORY;
        line += length;
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    bool is_closed = csv_fini(&parser, take_cell, end_row, &reader) == 0;
    csv_free(&parser);
    return is_closed;
}

static bool is_filled(const char *cell)
{
    return *cell;
}

static int count_cells(const text_table *table, int64_t row, bool (*counts)(const char *))
{
    int count = 0;
    for (int column = 0; column < table->rows[row].count; column++)
        count += counts(table_cell(table, row, column));
    return count;
}

static bool is_name(const char *cell)
{
    return *cell && strcmp(cell, "-") != 0 && !heading_is_unit(cell);
}

static bool is_comment(const text_table *table, int64_t row)
{
    return *table_cell(table, row, 0) == '#';
}

/* The fullest row above the first that holds two numbers; -1 if there is no such pair of rows. */
static int64_t find_header(const text_table *table)
{
    int64_t header = -1;
    int fullest = 1;
    for (int64_t row = 0; row < table->count; row++) {
        int filled = count_cells(table, row, is_filled);
        if (header >= 0 && count_cells(table, row, cell_is_numeric) >= 2 && !is_comment(table, row))
            return header;
        bool is_below_comment = header >= 0 && is_comment(table, header) && !is_comment(table, row);
        bool is_candidate = filled >= 2 && 2 * count_cells(table, row, cell_is_numeric) < filled;
        bool is_fuller = filled >= fullest && count_cells(table, row, is_name) > 1;
        if (is_candidate && (is_fuller || header < 0 || is_below_comment))
            header = row, fullest = filled;
    }
    return -1;
}

static char find_separator(const char *text)
{
    for (const char *separator = "\t;|, "; *separator; separator++) {
        text_table trial = {0};
        split(text, strnlen(text, TRIAL_BYTES), *separator, &trial);
        bool fits = find_header(&trial) >= 0;
        table_destroy(&trial);
        if (fits)
            return *separator;
    }
    return 0;
}

/* Leaves out titles, comments, footnotes, empty rows and repeats of the header, which is at the given line. */
static bool is_content(const text_table *table, int64_t row, const void *header_line)
{
    int after = table->rows[row].line - *(const int *)header_line;
    if (after <= 0)
        return after == 0;
    int filled = count_cells(table, row, is_filled);
    bool is_repeat = strcmp(table_cell(table, row, 1), table_cell(table, 0, 1)) == 0 && *table_cell(table, 0, 1);
    return !is_comment(table, row) && !is_repeat && (filled > 1 || count_cells(table, row, cell_is_numeric) > 0);
}

static bool starts_like_summary(const text_table *table, int64_t row)
{
    static const char *const words[] = {"total",   "totals", "grand total", "sum", "mean",
                                        "average", "median", "min",         "max"};
    for (int i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(table_cell(table, row, 0), words[i]) == 0)
            return true;
    return false;
}

static bool is_above(const text_table *table, int64_t row, const void *end)
{
    (void)table;
    return row < *(const int64_t *)end;
}

static bool names_another_row(const text_table *table, int64_t row)
{
    for (int64_t other = 1; other < row; other++)
        if (strcmp(table_cell(table, other, 0), table_cell(table, row, 0)) == 0)
            return true;
    return false;
}

/* A spreadsheet's sums and means, under the runs. A word that recurs is a label. */
static void drop_summaries(text_table *table)
{
    int64_t end = table->count;
    while (end > 2 && starts_like_summary(table, end - 1) && !names_another_row(table, end - 1))
        end--;
    table_keep_rows(table, is_above, &end);
}

/* Sets a column's name, which may be another's, with any unit after it. */
static void set_heading(text_table *table, int column, const char *name, const char *unit)
{
    char *heading = NULL;
    if (asprintf(&heading, !*unit ? "%s%s" : strchr("[(", *unit) ? "%s %s" : "%s [%s]", name, unit) < 0) {
        table->fault = TABLE_OUT_OF_MEMORY;
        return;
    }
    table_set_cell(table, 0, column, heading);
    free(heading);
}

static bool is_not_second(const text_table *table, int64_t row, const void *context)
{
    (void)table, (void)context;
    return row != 1;
}

/* Units may have a row of their own, under the names. */
static void absorb_unit_row(text_table *table)
{
    if (table->count < 2 || count_cells(table, 1, cell_is_numeric) > 0 || count_cells(table, 1, heading_is_unit) == 0)
        return;
    for (int column = 0; column < table->rows[0].count; column++)
        if (heading_is_unit(table_cell(table, 1, column)))
            set_heading(table, column, table_cell(table, 0, column), table_cell(table, 1, column));
    table_keep_rows(table, is_not_second, NULL);
}

/* Where spaces separate cells, they have also cut "time [s]" in two. */
static void rejoin_units(text_table *table)
{
    table_row *header = &table->rows[0];
    int kept = 1;
    for (int column = 1; column < header->count; column++) {
        const char *cell = table_cell(table, 0, column);
        if (strchr("[(", *cell))
            set_heading(table, kept - 1, table_cell(table, 0, kept - 1), cell);
        else
            set_heading(table, kept++, cell, "");
    }
    header->count = kept;
}

static martlet_status check_widths(const text_table *table, char separator)
{
    int width = table->rows[0].count;
    for (int64_t row = 1; row < table->count; row++) {
        bool has_gap = separator == ' ' && table->rows[row].count < width;
        bool overflows = false;
        for (int column = width; column < table->rows[row].count; column++)
            overflows |= is_filled(table_cell(table, row, column));
        if (has_gap || overflows)
            return table_blame(table, row, NO_COLUMN,
                               MARTLET_FAIL(MARTLET_BAD_INPUT,
                                            "%d cells under a header of %d; quote any cell that holds a \"%c\"",
                                            table->rows[row].count, width, separator));
    }
    return MARTLET_OK;
}

/* With nothing to go by, 1.234 has a decimal point, except among semicolons, where it often has not. */
static char find_decimal_mark(const text_table *table, char separator)
{
    bool has_point = false;
    bool has_comma = false;
    for (int64_t row = 1; row < table->count; row++) {
        for (int column = 0; column < table->rows[row].count; column++) {
            char mark = cell_decimal_mark(table_cell(table, row, column));
            has_point |= mark == '.';
            has_comma |= mark == ',';
        }
    }
    if (has_point != has_comma)
        return has_point ? '.' : ',';
    return has_point || separator == ';' ? 0 : DECIMAL_POINT_ASSUMED;
}

martlet_status csv_read(char *text, text_table *table)
{
    char separator = find_separator(text);
    if (!separator)
        return MARTLET_FAIL(MARTLET_BAD_INPUT,
                            "%s: no table found; one needs a row of names above rows of numbers, in its first %d KiB",
                            table->path, TRIAL_BYTES >> 10);
    bool is_closed = split(text, strlen(text), separator, table);
    MARTLET_TRY(table_check_whole(table));
    if (!is_closed)
        return table_blame(
            table, table->count - 1, NO_COLUMN,
            MARTLET_FAIL(MARTLET_BAD_INPUT, "a quote that opens on this line or the next is never closed"));
    int header_line = table->rows[find_header(table)].line;
    table_keep_rows(table, is_content, &header_line);
    if (separator == ' ')
        rejoin_units(table);
    absorb_unit_row(table);
    drop_summaries(table);
    table->decimal_mark = find_decimal_mark(table, separator);
    MARTLET_TRY(table_check_whole(table));
    return check_widths(table, separator);
}
