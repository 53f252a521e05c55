/* Under --compute none, every clock shows exactly the time that was slept or stated. */
#include "../mpi/check.h"

#include <martlet/sim.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

static void check_clocks(void)
{
    time_t began = time(NULL);
    sleep(1000);
    usleep(250000);
    nanosleep(&(struct timespec){20, 250000000}, NULL);
    martlet_sim_compute(3);
    struct timespec exact;
    struct timeval calendar;
    struct rusage usage;
    clock_gettime(CLOCK_MONOTONIC, &exact);
    gettimeofday(&calendar, NULL);
    getrusage(RUSAGE_SELF, &usage);
    CHECK(MPI_Wtime() == 1023.5 && exact.tv_sec == 1023 && exact.tv_nsec == 500000000);
    CHECK(time(NULL) == began + 1023 && calendar.tv_sec == began + 1023 && calendar.tv_usec == 500000);
    CHECK(clock() == 1023500000 && usage.ru_utime.tv_sec == 1023);
    CHECK(times(&(struct tms){0}) == 2047 * sysconf(_SC_CLK_TCK) / 2);
    clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &(struct timespec){began + 1024}, NULL);
    CHECK(MPI_Wtime() == 1024);
    while (MPI_Wtime() < 1024.01)
        continue;
    CHECK(MPI_Wtime() < 1024.011);
}

/* Others must run while a rank sleeps or yields. */
static void check_waits_outside_mpi(void)
{
    MPI_Comm node;
    MPI_Win window;
    volatile int *flag;
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Win_allocate_shared(sizeof(int), 1, MPI_INFO_NULL, node, &flag, &window);
    CHECK(size_of(node) == 2);
    *flag = 0;
    MPI_Barrier(node);
    if (rank_in(node) == 0) {
        while (flag[1] == 0)
            sched_yield();
        flag[0] = 1;
    } else {
        usleep(100);
        flag[0] = 1;
        while (flag[-1] == 0)
            usleep(1);
    }
    MPI_Win_free(&window);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    check_clocks();
    check_waits_outside_mpi();
    return finish();
}
