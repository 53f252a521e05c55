/* A table of text. Every format that Martlet imports is first turned into one. */
#ifndef MARTLET_ENERGY_TABLE_H
#define MARTLET_ENERGY_TABLE_H

#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TABLE_LARGEST_FILE = 64 << 20, TABLE_MOST_COLUMNS = 10000, NO_COLUMN = -1 };

/* What a column can be for. */
typedef enum {
    ROLE_CORES,
    ROLE_CLOCK,
    ROLE_TIME,
    ROLE_ENERGY,
    ROLE_POWER,
    ROLE_SERIES,
    ROLE_SETTING,
    ROLE_REPEAT,
    ROLE_ORIGIN,
    ROLE_COUNT
} column_role;

typedef struct {
    int64_t first; /* among the table's cells */
    int count, line;
} table_row;

typedef enum { TABLE_WHOLE, TABLE_OUT_OF_MEMORY, TABLE_TOO_LONG, TABLE_TOO_WIDE } table_fault;

/* Starts as zeros, but for the path. The first row is the header. */
typedef struct {
    const char *path;
    table_row *rows;
    int64_t count, room;
    struct {
        int64_t *starts; /* in the text, where each ends with a 0 */
        char *text;
        int64_t count, room, bytes, byte_room;
    } cells;
    char decimal_mark;             /* 0 if the file does not show which it is */
    bool has_fixed_roles;          /* its format says what each column is for, so nothing is guessed */
    const char *roles[ROLE_COUNT]; /* the names of those columns */
    table_fault fault;             /* after which additions do nothing */
} text_table;

/* A whole file, made plain, and with every line end as \n. The caller frees the text, even on failure. */
martlet_status table_read_file(const char *path, char **text);

void table_add_row(text_table *table, int line);

/* These add a cell to the last row. A number that is not finite gives an empty one. */
void table_add_cell(text_table *table, const char *text, size_t length);
void table_add_text(text_table *table, const char *text);
void table_add_number(text_table *table, double value);

/* Whether all that was added is there. */
martlet_status table_check_whole(const text_table *table);

/* Starts a table of a known format, from a header that ends with NULL. */
void table_add_header(text_table *table, const char *const *names);

/* The cell must exist, and the text must not be one of the table's own. */
void table_set_cell(text_table *table, int64_t row, int column, const char *text);

/* Empty if the row is too short, or for NO_COLUMN. It lasts until the table next gains a cell. */
const char *table_cell(const text_table *table, int64_t row, int column);

/* In any letter case. */
int table_find_column(const text_table *table, const char *name);

typedef bool (*row_test)(const text_table *table, int64_t row, const void *context);
void table_keep_rows(text_table *table, row_test is_kept, const void *context);

void table_destroy(text_table *table);

/* Puts the file, the row's line and the column's name before the message of a failure. */
martlet_status table_blame(const text_table *table, int64_t row, int column, martlet_status status);

#endif
