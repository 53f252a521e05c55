/* The numbers in a table's cells, as any locale writes them. */
#ifndef MARTLET_ENERGY_CELL_H
#define MARTLET_ENERGY_CELL_H

#include "energy/import/heading.h"

/* As a table's decimal mark: 1.234 is taken to have a point, but 1,234 is ambiguous. */
enum { DECIMAL_POINT_ASSUMED = '?' };

bool cell_is_numeric(const char *text);

/* The decimal mark that this number alone proves, or 0: 1,5 and 1.234,5 prove a comma, and 1,234 proves nothing. */
char cell_decimal_mark(const char *text);

/* NaN unless it is a bare number. `mark` is its decimal mark where it does not prove one. */
double cell_number(const char *text, char mark);

/*
 * Reads a number with any unit after it, or for a time also [days-]hours:minutes:seconds. `unit` is the size of the
 * column's, for a cell that has none. A cell that is empty, or says that it is, gives NaN.
 */
martlet_status cell_read(const text_table *table, int64_t row, int column, column_role role, double unit,
                         double *value);

#endif
