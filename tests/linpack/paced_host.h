/* The hollow device with a known speed: panels, solves and updates take their time, on a clock that it advances. */
#ifndef MARTLET_TESTS_PACED_HOST_H
#define MARTLET_TESTS_PACED_HOST_H

#include "linpack/hollow_device.h"

enum { PACED_MOST_JOBS = 256 };

typedef struct {
    hollow_device hollow;
    lu_kernels kernels;
    device_ops ops;
    double rate, tick, *now;
    double flops; /* all that it was given */
    device_event oldest, next;
    struct {
        double flops_left; /* infinite while it is held */
        device_order order;
        bool is_done;
    } jobs[PACED_MOST_JOBS];
} paced_host;

/* Each turn of a wait is one tick. */
lu_backend paced_backend(paced_host *host, double rate, double tick, double *now);

#endif
