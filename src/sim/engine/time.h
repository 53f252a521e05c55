/* Simulated time: whole picoseconds, so that sums do not depend on their order. */
#ifndef MARTLET_SIM_ENGINE_TIME_H
#define MARTLET_SIM_ENGINE_TIME_H

#include <stdint.h>

typedef int64_t sim_time;

#define NANOSECOND ((sim_time)1000)
#define SECOND ((sim_time)1000000000000)
/* Runs stop here, at 46 days, and two such times can still be added. */
#define END_OF_TIME (4000000 * SECOND)
#define NEVER INT64_MAX

static inline sim_time time_from_picoseconds(double picoseconds)
{
    return picoseconds < (double)END_OF_TIME ? (sim_time)(picoseconds + 0.5) : END_OF_TIME; // NOLINT: not negative
}

static inline sim_time time_from_seconds(double seconds)
{
    return time_from_picoseconds(seconds * (double)SECOND);
}

static inline double time_in_seconds(sim_time time)
{
    return (double)time / (double)SECOND;
}

/* A rate of 0 stands for no cost. */
static inline sim_time time_at_rate(int64_t bytes, double bytes_a_second)
{
    return bytes_a_second > 0 ? time_from_seconds((double)bytes / bytes_a_second) : 0;
}

#endif
