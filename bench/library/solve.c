/*
 * solve N PAIRS BLOCK [mixed]: times martlet_solver_solve beside LAPACK on one rank, or ScaLAPACK on a row of ranks.
 * Martlet's time has all its copies and its check; the peer's leaves out the copy that it destroys. A line a pair.
 */
#include "martlet/solver.h"

#include <lapacke.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinit(int *context, const char *order, int rows, int columns);
void pdgesv_(const int *n, const int *sides, double *a, const int *row, const int *column, const int *a_layout,
             int *pivots, double *b, const int *b_row, const int *b_column, const int *b_layout, int *info);

static int rank, ranks, context, n, block;
static bool is_mixed;

static double now(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Wtime();
}

static void require(bool holds)
{
    if (!holds)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

/* `a` is followed by b, and then by room for x. */
static double time_peer(const double *a, int64_t elements, double *work, int *pivots)
{
    const int one = 1;
    const int a_layout[] = {1, context, n, n, block, block, 0, 0, n};
    const int b_layout[] = {1, context, n, 1, block, block, 0, 0, n};
    double *b = (double *)memcpy(work, a, (elements + n) * sizeof *a) + elements;
    int info = 0;
    double start = now();
    if (ranks > 1)
        pdgesv_(&n, &one, work, &one, &one, a_layout, pivots, b, &one, &one, b_layout, &info);
    else if (is_mixed)
        info = LAPACKE_dsgesv(LAPACK_COL_MAJOR, n, 1, work, n, pivots, b, n, b + n, n, &(int){0});
    else
        info = LAPACKE_dgesv(LAPACK_COL_MAJOR, n, 1, work, n, pivots, b, n);
    require(info == 0);
    return now() - start;
}

static void run_pairs(int pairs)
{
    martlet_layout layout = {.grid_columns = ranks, .block_columns = block};
    int64_t elements = n * martlet_layout_share(&layout, n, rank).columns;
    double *a = malloc((elements + n) * sizeof *a);
    double *work = malloc((elements + 2 * (int64_t)n) * sizeof *work);
    int *pivots = malloc((n + block) * sizeof *pivots);
    unsigned short seed[] = {1, 2, (unsigned short)rank};
    for (int64_t i = 0; i < elements + n; i++)
        a[i] = erand48(seed) - 0.5;
    martlet_solver *solver = NULL;
    double start = now();
    require(!martlet_solver_create(MPI_COMM_WORLD, &(martlet_solver_options){.precision = is_mixed}, &solver));
    double creating = now() - start;
    for (int i = 0; i < pairs; i++) {
        martlet_solver_report report;
        start = now();
        require(!martlet_solver_solve(solver, &(martlet_system){n, a, a + elements, .layout = layout}, work, &report));
        double ours = now() - start;
        double theirs = time_peer(a, elements, work, pivots);
        if (rank == 0)
            printf("%g %g %g %g %g\n", ours, theirs, theirs / ours, report.seconds / ours, creating);
    }
    martlet_solver_destroy(solver);
    free(pivots);
    free(work);
    free(a);
}

int main(int argc, char **argv)
{
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    require(argc >= 4);
    n = (int)strtol(argv[1], NULL, 10);
    block = (int)strtol(argv[3], NULL, 10);
    is_mixed = argc > 4;
    LAPACKE_set_nancheck(0);
    Cblacs_get(-1, 0, &context);
    Cblacs_gridinit(&context, "Row", 1, ranks);
    run_pairs((int)strtol(argv[2], NULL, 10));
    return MPI_Finalize();
}
