/*
 * A long factorisation from a few windows of panels. A panel between two windows takes the longest of the ranks'
 * updates, which the distribution gives exactly, and an excess over that which lies between the windows' own.
 */
#ifndef MARTLET_PREDICT_SAMPLING_H
#define MARTLET_PREDICT_SAMPLING_H

#include "predict/cluster.h"

enum { MOST_WINDOWS = 17 };

typedef struct {
    int64_t panels;
    int count;
    range windows[MOST_WINDOWS]; /* the first begins the run and the last ends it */
} panel_sample;

/* About `wanted` panels, or all if that saves little. */
panel_sample sample_choose(int64_t panels, int64_t wanted);

/* Fills in the panels that are not steady ones. Returns an estimate of the error of their sum, in seconds. */
double sample_fill(const panel_sample *sample, const double *loads, run_stretch *panels);

#endif
