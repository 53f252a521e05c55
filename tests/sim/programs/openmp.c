/* Reductions, schedules, tasks and teams of a stated size. The argument, if any, names a case to run as well. */
#include "../mpi/check.h"

#include <omp.h>
#include <signal.h>

static int own;
static int thread_private;
#pragma omp threadprivate(thread_private)

static void sum_in_parallel(bool waits_inside)
{
    int sum = 0;
    int entries = 0;
#pragma omp parallel reduction(+ : sum)
    {
        thread_private = own;
#pragma omp for schedule(dynamic, 3)
        for (int i = 0; i < 100; i++) {
            sum += i * own;
            if (waits_inside && i % 10 == 0)
                MPI_Barrier(WORLD);
        }
#pragma omp critical
        {
            entries++;
            if (waits_inside)
                MPI_Barrier(WORLD);
        }
#pragma omp task shared(entries)
        entries += omp_get_level();
#pragma omp taskwait
    }
    MPI_Barrier(WORLD);
    CHECK(sum == 4950 * own && entries == 2 && thread_private == own && omp_get_level() == 0);
}

static void divide_by_hand(void)
{
    omp_set_num_threads(4);
    int threads = omp_get_max_threads();
    int done = 0;
#pragma omp parallel reduction(+ : done)
    done += 100 / threads;
    CHECK(done == 100);
}

/* Each thread takes the share that a team of that size would give it, and keeps its own variable between regions. */
static void count_on_team_size(void)
{
    int shares[4] = {0};
    int entries = 0;
#pragma omp parallel num_threads(4)
    {
        shares[omp_get_thread_num()] = thread_private = own + omp_get_thread_num() + (MPI_Wtime() < 0);
        for (int i = 0; i < 10000; i++) {
#pragma omp critical
            entries++;
        }
    }
    MPI_Barrier(WORLD);
    omp_set_num_threads(4);
#pragma omp parallel
    shares[omp_get_thread_num()] += thread_private;
    CHECK(entries == 40000 && shares[0] == 2 * own && shares[3] == 2 * (own + 3));
    omp_set_num_threads(2 + own);
    MPI_Barrier(WORLD);
    CHECK(omp_get_max_threads() == 2 + own);
}

static void go_wrong_on_thread(int thread, bool crashes)
{
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == thread && crashes)
        raise(SIGSEGV);
    else if (omp_get_thread_num() == thread)
        MPI_Barrier(WORLD);
}

int main(int argc, char **argv)
{
    const char *also = argc > 1 ? argv[1] : "";
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    CHECK(level == MPI_THREAD_FUNNELED && omp_get_max_threads() == 1);
    own = rank_in(WORLD);
    sum_in_parallel(strcmp(also, "inside") == 0);
    if (strcmp(also, "team") == 0)
        count_on_team_size();
    if (strcmp(also, "first") == 0 || strcmp(also, "second") == 0 || strcmp(also, "crash") == 0)
        go_wrong_on_thread(strcmp(also, "first") != 0, strcmp(also, "crash") == 0);
    if (strcmp(also, "divide") == 0)
        divide_by_hand();
    return finish();
}
