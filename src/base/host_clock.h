/* The host's own clock, for code that may run without MPI or beside a simulated one. */
#ifndef MARTLET_BASE_HOST_CLOCK_H
#define MARTLET_BASE_HOST_CLOCK_H

#include <time.h>

static inline double host_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
