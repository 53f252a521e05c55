/* What a column's name says: what the column is for, and its unit. */
#ifndef MARTLET_ENERGY_HEADING_H
#define MARTLET_ENERGY_HEADING_H

#include "energy/import/table.h"

const char *role_name(column_role role);

/* A unit's size in seconds, joules, watts or GHz. Letter case matters only between m and M. */
martlet_status unit_size(const char *unit, column_role role, double *size);

/* Whether it is a unit alone, in brackets or not. */
bool heading_is_unit(const char *heading);

/* The size of the unit in a heading such as "Time (ms)" or "energy_kJ"; 0 if it has none. */
martlet_status heading_unit(const char *heading, column_role role, double *size);

typedef enum { MATCH_NONE, MATCH_MENTION, MATCH_EXACT } heading_match;

/* "Total time [s]" is exactly a time, and "time per epoch" mentions one. */
heading_match heading_matches(const char *heading, column_role role);

#endif
