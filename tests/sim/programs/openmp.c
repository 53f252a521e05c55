/* Reductions, schedules and tasks, with MPI between parallel regions or, given an argument, within them. */
#include "../mpi/check.h"

#include <omp.h>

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

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    CHECK(level == MPI_THREAD_FUNNELED);
    own = rank_in(WORLD);
    sum_in_parallel(argc > 1);
    divide_by_hand();
    return finish();
}
