/* The Z-plot: energy to solution against performance. */
#ifndef MARTLET_REPORT_ZPLOT_H
#define MARTLET_REPORT_ZPLOT_H

#include "base/status.h"

#include <stdbool.h>

enum { ZPLOT_MOST_MARKS = 4 };

typedef struct {
    double cores, ghz; /* 0 if not known */
    double seconds, joules;
    const char *label; /* may be NULL */
} z_point;

/* Neighbours with equal cores are joined by a line. Of points at a single clock, all are, unless many share their
 * cores. */
typedef struct {
    z_point *points;
    int count;
} z_path;

typedef struct {
    const char *name; /* for the key; may be empty */
    z_path runs;
    z_path curves; /* a model's; may be empty */
} z_series;

typedef struct {
    const z_series *series;
    int series_count;
    z_path front; /* the Pareto front, in order */
    z_point marks[ZPLOT_MOST_MARKS];
    int mark_count;
    const char *energy_origin; /* such as "modelled", for the axis; NULL if it was measured */
    bool is_model_alone;       /* the runs only sample the curves */
} z_plot;

martlet_status zplot_draw(const z_plot *plot, const char *path);

#endif
