/* The time and energy of one code at several settings. */
#ifndef MARTLET_ENERGY_SERIES_H
#define MARTLET_ENERGY_SERIES_H

#include <stdbool.h>
#include <stdint.h>

enum { LABEL_BYTES = 128 };

/* Modelled energy goes with a measured time. In a simulation, neither was measured. */
typedef enum { ORIGIN_MEASURED, ORIGIN_MODELLED, ORIGIN_SIMULATED, ORIGIN_KINDS } energy_origin;

static inline const char *origin_name(energy_origin origin)
{
    return (const char *[]){"measured", "modelled", "simulated"}[origin];
}

typedef struct {
    double cores, ghz;         /* 0 if not known */
    char setting[LABEL_BYTES]; /* whatever else sets it apart, such as a power limit */
    double seconds, joules;    /* the medians of its runs */
    int runs;                  /* 0 for a prediction */
    double spread;             /* the range of its runs' energies, over their median */
} operating_point;

static inline double point_watts(const operating_point *point)
{
    return point->joules / point->seconds;
}

typedef struct {
    char name[LABEL_BYTES];
    energy_origin origin;
    operating_point *points; /* by cores, and then by clock */
    int count;
} energy_series;

#endif
