/* Lists of core counts or clocks. */
#ifndef MARTLET_ENERGY_VALUE_LIST_H
#define MARTLET_ENERGY_VALUE_LIST_H

#include "base/status.h"

enum { LIST_MOST_VALUES = 512 };

typedef struct {
    double values[LIST_MOST_VALUES];
    int count;
} value_list;

typedef martlet_status (*value_parser)(const char *text, double *value);
martlet_status value_parse_cores(const char *text, double *cores);
martlet_status value_parse_clock(const char *text, double *ghz);

/* Between commas: values, and ranges FIRST-LAST or FIRST-LAST:STEP. A value that comes twice is refused. */
martlet_status value_list_parse(const char *text, value_parser parse, double default_step, value_list *list);

/* Unless the list has it already, or is full. */
void value_list_add(value_list *list, double value);

#endif
