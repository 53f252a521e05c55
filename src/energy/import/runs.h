/* The runs that a table's rows describe. */
#ifndef MARTLET_ENERGY_RUNS_H
#define MARTLET_ENERGY_RUNS_H

#include "energy/import/columns.h"
#include "energy/series.h"

enum { MOST_RUNS = 100000 };

typedef struct {
    operating_point point;
    char series[LABEL_BYTES];
    energy_origin origin;
    int file;
    int64_t row;
} imported_run;

typedef struct {
    imported_run *runs;
    int64_t count, room;
    bool allows_no_energy;
    int64_t incomplete; /* rows left out for want of a time or an energy */
} run_list;

/* Appends the table's runs. Rows that are plainly not repeats, yet have one setting, are refused. */
martlet_status runs_read(const text_table *table, const column_choices *choices, int file, run_list *list);

/* For qsort: by series, and then by setting. 0 for repeats. */
int runs_compare(const void *a, const void *b);
int runs_compare_but_for_setting(const imported_run *left, const imported_run *right);

/* Any bytes, as one line of UTF-8 that fits. */
void label_set(char label[LABEL_BYTES], const char *text);

#endif
