/* Clocks and sleeps, in simulated time. */
#include "sim/linked/hooks.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter): the C library's
static const int64_t billion = 1000000000;

static int64_t nanoseconds_on(clockid_t clock)
{
    bool is_calendar = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
    return is_calendar ? martlet_sim_calendar_time() : martlet_sim_elapsed();
}

STAND_IN int clock_gettime(clockid_t clock, struct timespec *now)
{
    int64_t nanoseconds = nanoseconds_on(clock);
    *now = (struct timespec){nanoseconds / billion, nanoseconds % billion};
    return 0;
}

STAND_IN int timespec_get(struct timespec *now, int base)
{
    clock_gettime(CLOCK_REALTIME, now);
    return base;
}

STAND_IN int gettimeofday(struct timeval *now, void *zone)
{
    (void)zone;
    int64_t nanoseconds = martlet_sim_calendar_time();
    *now = (struct timeval){nanoseconds / billion, nanoseconds % billion / 1000};
    return 0;
}

STAND_IN time_t time(time_t *copy)
{
    time_t now = martlet_sim_calendar_time() / billion;
    return copy ? *copy = now : now;
}

STAND_IN clock_t clock(void)
{
    return martlet_sim_elapsed() / (billion / CLOCKS_PER_SEC);
}

STAND_IN int getrusage(__rusage_who_t who, struct rusage *usage)
{
    int status = ORIGINAL(getrusage)(who, usage);
    if (status == 0 && who != RUSAGE_CHILDREN) {
        int64_t nanoseconds = martlet_sim_elapsed();
        usage->ru_utime = (struct timeval){nanoseconds / billion, nanoseconds % billion / 1000};
        usage->ru_stime = (struct timeval){0};
    }
    return status;
}

STAND_IN clock_t times(struct tms *usage)
{
    clock_t ticks = martlet_sim_elapsed() / (billion / sysconf(_SC_CLK_TCK));
    if (usage)
        *usage = (struct tms){.tms_utime = ticks};
    return ticks;
}

/* As long as the system call takes, so that a loop on shared memory ends. */
STAND_IN int sched_yield(void)
{
    martlet_sim_sleep(1e-6);
    return 0;
}

STAND_IN int clock_nanosleep(clockid_t clock, int flags, const struct timespec *length, struct timespec *left)
{
    (void)left;
    int64_t from = flags & TIMER_ABSTIME ? nanoseconds_on(clock) : 0;
    int64_t seconds = length->tv_sec - from / billion;
    martlet_sim_sleep((double)seconds + (double)(length->tv_nsec - from % billion) * 1e-9);
    return 0;
}

STAND_IN int nanosleep(const struct timespec *length, struct timespec *left)
{
    return clock_nanosleep(CLOCK_MONOTONIC, 0, length, left);
}

STAND_IN int usleep(useconds_t microseconds)
{
    martlet_sim_sleep(microseconds * 1e-6);
    return 0;
}

STAND_IN unsigned sleep(unsigned seconds)
{
    martlet_sim_sleep(seconds);
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)

/* std::chrono's clocks, and OpenMP's. */
int64_t steady_clock_now(void) __asm__("_ZNSt6chrono3_V212steady_clock3nowEv");
int64_t system_clock_now(void) __asm__("_ZNSt6chrono3_V212system_clock3nowEv");
double omp_get_wtime(void);

STAND_IN int64_t steady_clock_now(void)
{
    return martlet_sim_elapsed();
}

STAND_IN int64_t system_clock_now(void)
{
    return martlet_sim_calendar_time();
}

STAND_IN double omp_get_wtime(void)
{
    return (double)martlet_sim_elapsed() * 1e-9;
}
