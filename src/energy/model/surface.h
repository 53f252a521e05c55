/* Time or power over cores and clock: a blend of a law's fitted forms, times its own residuals interpolated. */
#ifndef MARTLET_ENERGY_SURFACE_H
#define MARTLET_ENERGY_SURFACE_H

#include "energy/model/kriging.h"

#include <stdbool.h>

typedef struct {
    const model_law *law;
    double terms[MOST_FORMS][MOST_TERMS];
    double shares[MOST_FORMS]; /* of the blend, which is geometric */
    int best;                  /* the form that predicts best by itself, without its residuals */
    double *residual_weights;
} model_surface;

typedef struct {
    const kriging *field; /* it has the count */
    const model_input *inputs;
    const double *values;
    const bool *is_tested; /* the points to hold out in turn */
} surface_data;

/*
 * A form's share goes inversely as its held-out errors, without and with its residuals. `misses` gets the logarithm of
 * each tested value over the blend's prediction without it. Free `residual_weights` afterwards, even on failure.
 */
martlet_status surface_fit(const model_law *law, const surface_data *data, model_surface *surface, double *misses);

/* The best form alone, which also holds where nothing was measured. */
double surface_best_form(const model_surface *surface, model_input input);

double surface_at(const model_surface *surface, const kriging *field, model_input input);

#endif
