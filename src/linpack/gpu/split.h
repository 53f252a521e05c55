/* Dividing work among providers of update speed, so that all finish together. Their rates follow what they achieve. */
#ifndef MARTLET_LINPACK_GPU_SPLIT_H
#define MARTLET_LINPACK_GPU_SPLIT_H

#include <stdbool.h>

/* Starts with both rates the same and the rest zero. */
typedef struct {
    double probed_rate; /* 0 for one that takes no work */
    double rate;        /* lately, whatever else it had to do in that time */
    double weight;      /* the seconds that `rate` is an average over */
    double backlog;     /* the operations of its unfinished parts */
    double since;       /* when it last finished one, or was given one when idle */
    int parts;
} provider;

void provider_begin(provider *self, double flops, double now);
void provider_finish(provider *self, double flops, double now);

/* For one whose share came to nothing, so that a bad moment does not shut it out for good. */
void provider_passed_over(provider *self);

/* Sets each one's fraction of some work. The first is the host, which does urgent work before its backlog. */
void split_work(const provider *providers, int count, double flops, bool is_urgent, double now, double *fractions);

#endif
