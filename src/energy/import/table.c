#include "energy/import/table.h"

#include "base/memory.h"
#include "base/text_file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_ROWS = 4000000, MOST_CELLS = 16000000 };

martlet_status table_read_file(const char *path, char **text)
{
    MARTLET_TRY(text_file_read(path, TABLE_LARGEST_FILE, text));
    text_make_plain(*text);
    char *kept = strchrnul(*text, '\r');
    for (const char *next = kept; *next; next++)
        if (*next != '\r' || next[1] != '\n')
            *kept++ = (char)(*next == '\r' ? '\n' : *next);
    *kept = '\0';
    return MARTLET_OK;
}

void table_add_row(text_table *table, int line)
{
    if (table->fault)
        return;
    if (table->count == MOST_ROWS)
        table->fault = TABLE_TOO_LONG;
    else if (MEMORY_GROW(table->rows, &table->room, table->count + 1) != MARTLET_OK)
        table->fault = TABLE_OUT_OF_MEMORY;
    else
        table->rows[table->count++] = (table_row){table->cells.count, .line = line};
}

/* Returns where the copy starts. */
static int64_t store_text(text_table *table, const char *text, size_t length)
{
    int64_t start = table->cells.bytes;
    int64_t end = start + (int64_t)length + 1;
    if (MEMORY_GROW(table->cells.text, &table->cells.byte_room, end) != MARTLET_OK) {
        table->fault = TABLE_OUT_OF_MEMORY;
        return 0;
    }
    *(char *)mempcpy(table->cells.text + start, text, length) = '\0';
    table->cells.bytes = end;
    return start;
}

void table_add_cell(text_table *table, const char *text, size_t length)
{
    if (table->fault)
        return;
    table_row *row = &table->rows[table->count - 1];
    if (row->count == TABLE_MOST_COLUMNS)
        table->fault = TABLE_TOO_WIDE;
    else if (table->cells.count == MOST_CELLS)
        table->fault = TABLE_TOO_LONG;
    else if (MEMORY_GROW(table->cells.starts, &table->cells.room, table->cells.count + 1) != MARTLET_OK)
        table->fault = TABLE_OUT_OF_MEMORY;
    else
        table->cells.starts[table->cells.count++] = store_text(table, text, length);
    row->count += !table->fault;
}

void table_set_cell(text_table *table, int64_t row, int column, const char *text)
{
    table->cells.starts[table->rows[row].first + column] = store_text(table, text, strlen(text));
}

martlet_status table_check_whole(const text_table *table)
{
    if (table->fault == TABLE_WHOLE)
        return MARTLET_OK;
    if (table->fault == TABLE_OUT_OF_MEMORY)
        return MARTLET_FAIL(MARTLET_FAILED, "%s: out of memory", table->path);
    if (table->fault == TABLE_TOO_WIDE)
        status_set_message("more than the limit of %d columns", TABLE_MOST_COLUMNS);
    else
        status_set_message("more than the limit of %d rows or %d cells", MOST_ROWS, MOST_CELLS);
    return table_blame(table, table->count - 1, NO_COLUMN, MARTLET_BAD_INPUT);
}

void table_add_text(text_table *table, const char *text)
{
    table_add_cell(table, text, strlen(text));
}

void table_add_number(text_table *table, double value)
{
    char text[32] = "";
    if (isfinite(value))
        snprintf(text, sizeof text, "%.15g", value);
    table_add_text(table, text);
}

void table_add_header(text_table *table, const char *const *names)
{
    table->has_fixed_roles = true;
    table->decimal_mark = '.';
    table_add_row(table, 0);
    for (; *names; names++)
        table_add_text(table, *names);
}

const char *table_cell(const text_table *table, int64_t row, int column)
{
    if (column < 0 || column >= table->rows[row].count)
        return "";
    return table->cells.text + table->cells.starts[table->rows[row].first + column];
}

int table_find_column(const text_table *table, const char *name)
{
    for (int column = 0; column < table->rows[0].count; column++)
        if (strcasecmp(table_cell(table, 0, column), name) == 0)
            return column;
    return NO_COLUMN;
}

void table_keep_rows(text_table *table, row_test is_kept, const void *context)
{
    int64_t kept = 0;
    for (int64_t row = 0; row < table->count; row++)
        if (is_kept(table, row, context))
            table->rows[kept++] = table->rows[row];
    table->count = kept;
}

void table_destroy(text_table *table)
{
    free(table->cells.starts);
    free(table->cells.text);
    free(table->rows);
    *table = (text_table){.path = table->path};
}

martlet_status table_blame(const text_table *table, int64_t row, int column, martlet_status status)
{
    if (status == MARTLET_OK)
        return status;
    if (column != NO_COLUMN)
        status_set_message("column \"%.60s\": %s", table_cell(table, 0, column), martlet_message());
    if (table->rows[row].line == 0)
        return MARTLET_FAIL(status, "%s: %s", table->path, martlet_message());
    return MARTLET_FAIL(status, "%s:%d: %s", table->path, table->rows[row].line, martlet_message());
}
