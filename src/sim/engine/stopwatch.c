/* The wall clock is cheap to read and the thread's CPU clock is not, so the second is read only to correct long times.
 */
#include "sim/engine/stopwatch.h"

#include "base/arith.h"
#include "base/host_clock.h"

enum { LONG_NANOSECONDS = 40000, CALIBRATION_TRIALS = 100 };

static struct {
    int64_t started;
    int64_t own_cost;
    int64_t compared_at, time_away; /* the wall clock less the CPU's */
} watch;

/* Returns the time away since the last comparison. */
static int64_t compare_clocks(int64_t wall)
{
    int64_t before = watch.time_away;
    watch.time_away = wall - clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    watch.compared_at = wall;
    return watch.time_away - before;
}

void stopwatch_start(void)
{
    watch.started = clock_nanoseconds(CLOCK_MONOTONIC);
    if (watch.started - watch.compared_at > LONG_NANOSECONDS) {
        compare_clocks(watch.started);
        watch.started = clock_nanoseconds(CLOCK_MONOTONIC);
    }
}

int64_t stopwatch_read(void)
{
    int64_t now = clock_nanoseconds(CLOCK_MONOTONIC);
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
