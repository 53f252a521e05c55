/* Which column of a table has which role. */
#ifndef MARTLET_ENERGY_COLUMNS_H
#define MARTLET_ENERGY_COLUMNS_H

#include "energy/import/table.h"

#include <jansson.h>

/* The names that the user gave. NULL leaves a role to be found, and an empty name leaves it unfilled. */
typedef struct {
    const char *names[ROLE_COUNT];
} column_choices;

/* Takes ROLE=NAME, which must outlive the choices. */
martlet_status columns_choose(column_choices *choices, const char *choice);

json_t *columns_json(const column_choices *choices);

/* A column that the user named. Its unit may be left off, or be added if the header has none. */
martlet_status columns_find_named(const text_table *table, const char *name, int *column);

typedef struct {
    int index;   /* or NO_COLUMN */
    double unit; /* its size, or 0 if none is stated */
} table_column;

/* By the user's choice, or else by the table's format, or else by the headings. Two equal claims are refused. */
martlet_status columns_find(const text_table *table, const column_choices *choices, column_role role,
                            table_column *column);

/* Says that there is no column for a role, and lists those that there are. */
martlet_status columns_refuse_missing(const text_table *table, const char *what, const char *choice);

#endif
