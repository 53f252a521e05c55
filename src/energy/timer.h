#ifndef MARTLET_ENERGY_TIMER_H
#define MARTLET_ENERGY_TIMER_H

#include <time.h>

static inline double clock_seconds(clockid_t which)
{
    struct timespec now;
    clock_gettime(which, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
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
