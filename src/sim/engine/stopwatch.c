/* The wall clock is cheap to read and the thread's CPU clock is not, so the second is read only to correct long times.
 */
#include "sim/engine/stopwatch.h"

#include "base/arith.h"

#include <time.h>

enum { LONG_NANOSECONDS = 40000, CALIBRATION_TRIALS = 100 };

static struct {
    int64_t started;
    int64_t own_cost;
    int64_t compared_at, time_away; /* the wall clock less the CPU's */
} watch;

static int64_t nanoseconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Returns the time away since the last comparison. */
static int64_t compare_clocks(int64_t wall)
{
    int64_t before = watch.time_away;
    watch.time_away = wall - nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
    watch.compared_at = wall;
    return watch.time_away - before;
}

void stopwatch_start(void)
{
    watch.started = nanoseconds_on(CLOCK_MONOTONIC);
    if (watch.started - watch.compared_at > LONG_NANOSECONDS) {
        compare_clocks(watch.started);
        watch.started = nanoseconds_on(CLOCK_MONOTONIC);
    }
}

int64_t stopwatch_read(void)
{
    int64_t now = nanoseconds_on(CLOCK_MONOTONIC);
    int64_t elapsed = now - watch.started - watch.own_cost;
    if (elapsed > LONG_NANOSECONDS)
        elapsed -= max64(compare_clocks(now), 0);
    return max64(elapsed, 0);
}

void stopwatch_calibrate(void)
{
    int64_t least = INT64_MAX;
    watch.own_cost = 0;
    for (int trial = 0; trial < CALIBRATION_TRIALS; trial++) {
        stopwatch_start();
        least = min64(least, stopwatch_read());
    }
    watch.own_cost = least;
}
