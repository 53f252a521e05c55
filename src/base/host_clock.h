/* The host's own clocks, for code that may run without MPI or beside a simulated one. */
#ifndef MARTLET_BASE_HOST_CLOCK_H
#define MARTLET_BASE_HOST_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline int64_t clock_nanoseconds(clockid_t which)
{
    struct timespec now;
    clock_gettime(which, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline double clock_seconds(clockid_t which)
{
    return (double)clock_nanoseconds(which) * 1e-9;
}

static inline double host_seconds(void)
{
    return clock_seconds(CLOCK_MONOTONIC);
}

static inline struct timespec timespec_of(double seconds)
{
    time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - (double)whole) * 1e9)};
}

static inline void sleep_seconds(double seconds)
{
    struct timespec pause = timespec_of(seconds);
    nanosleep(&pause, NULL);
}

#endif
