/* Reads the runs in files of any known format, and groups them into series of points. */
#ifndef MARTLET_ENERGY_IMPORT_H
#define MARTLET_ENERGY_IMPORT_H

#include "energy/import/columns.h"
#include "energy/series.h"

enum { MOST_CONDITIONS = 32, MOST_SERIES = 64 };

typedef struct {
    column_choices columns;
    /* Each is NAME=VALUE, and then comes NULL. Those on one column are alternatives. */
    const char *conditions[MOST_CONDITIONS + 1];
    int condition_count;
    bool allows_no_energy; /* runs that have only a time are kept */
} import_options;

martlet_status import_add_condition(import_options *options, const char *condition);

typedef struct {
    energy_series series[MOST_SERIES];
    int count;
    int64_t incomplete;      /* rows left out for want of a time or an energy */
    operating_point *points; /* of all the series */
} energy_study;

/*
 * Files make one series unless two of them share a setting, in which case each is a series named after it. Repeats
 * become one point, at their medians. The study must be destroyed even on failure.
 */
martlet_status study_import(const char *const *paths, int count, const import_options *options, energy_study *study);
void study_destroy(energy_study *study);

#endif
