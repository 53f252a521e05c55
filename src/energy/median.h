/* The median of some numbers. */
#ifndef MARTLET_ENERGY_MEDIAN_H
#define MARTLET_ENERGY_MEDIAN_H

#include <stdint.h>
#include <stdlib.h>

/* For qsort, of doubles or of structs that start with one. */
static inline int compare_doubles(const void *a, const void *b)
{
    double left = *(const double *)a;
    double right = *(const double *)b;
    return (left > right) - (left < right);
}

/* Of one value or more, which it sorts. */
static inline double median(double *values, int64_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

#endif
