/* Choosing what the user left open, and knowing beforehand what a test will take. */
#ifndef MARTLET_LINPACK_PLAN_H
#define MARTLET_LINPACK_PLAN_H

#include "linpack/solver.h"
#include "linpack/suite.h"
#include "node/memory_fit.h"

/* A job's ranks as one of them sees it. Functions that take one are collective over `world`. */
typedef struct {
    MPI_Comm world;
    const compute_node *node;
    lu_backend backend;
    double peak_rate, update_rate; /* this rank's, in FLOP/s */
} lu_machine;

typedef struct {
    double peak, update; /* summed over the grid's ranks */
    double slowest_update;
} grid_rates;

/* The grid nearest to square that uses every rank, with P <= Q. */
grid_shape plan_grid(int ranks);
int64_t plan_block_size(int64_t n, grid_shape grid, lu_precision precision);

/* Fills in the grid, N and NB where the suite has none. With an empty budget, N is for a short run. */
martlet_status plan_complete(const lu_machine *machine, memory_budget budget, lu_suite *suite);

memory_estimate plan_memory(const lu_machine *machine, const lu_test *test);
grid_rates plan_rates(const lu_machine *machine, grid_shape grid);

/* A rough model of the timed part, from the update rate alone. It knows nothing of the network. */
double plan_seconds(const lu_test *test, grid_rates rates);

#endif
