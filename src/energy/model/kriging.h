/*
 * Interpolation between scattered points, in the logarithms of cores and clock. The kernel is exponential along each
 * axis and long, so that on a full grid this is close to bilinear interpolation, and never rings.
 */
#ifndef MARTLET_ENERGY_KRIGING_H
#define MARTLET_ENERGY_KRIGING_H

#include "base/status.h"
#include "energy/model/forms.h"

typedef struct {
    int count;
    double n_scale, f_scale; /* from a logarithm to a distance */
    double (*places)[2];
    double *inverse; /* of the kernel's matrix */
} kriging;

/* It must be destroyed even on failure. */
martlet_status kriging_create(const model_input *inputs, int count, kriging *field);
void kriging_destroy(kriging *field);

/* The weights with which kriging_at passes through these values. */
void kriging_solve(const kriging *field, const double *values, double *weights);
double kriging_at(const kriging *field, const double *weights, model_input input);

/* One point's value, less what the other points' values give at its place. */
double kriging_miss(const kriging *field, const double *values, int point);

#endif
