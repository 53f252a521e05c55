#include "linpack/benchmark.h"

#include "node/message.h"

#include <math.h>

static martlet_status solve_and_check(const lu_problem *problem, double threshold, lu_result *result)
{
    lu_solver *lu = NULL;
    MARTLET_TRY(lu_solver_create(problem, &lu));
    result->seconds = lu_solve(lu);
    result->ended = time(NULL);
    result->started = result->ended - lround(result->seconds);
    result->flop_rate = lu_flops((double)problem->system.n) / result->seconds;
    result->refinement = lu_refinement_of(lu);
    if (threshold <= 0 && !(result->refinement.residual < USUAL_THRESHOLD))
        threshold = USUAL_THRESHOLD; /* a failure to converge is reported even if no check was asked for */
    if (threshold > 0) {
        result->accuracy = lu_check(lu);
        result->verdict = result->accuracy.residual < threshold ? VERDICT_PASSED : VERDICT_FAILED;
    }
    lu_solver_destroy(lu);
    return MARTLET_OK;
}

martlet_status lu_benchmark(const lu_machine *machine, const lu_grid *grid, const lu_test *test, double threshold,
                            run_observer observer, lu_result *result)
{
    *result = (lu_result){
        .test = *test,
        .precision = machine->backend.precision,
        .rates = plan_rates(machine, test->grid),
        .accuracy = {NAN, NAN, NAN, NAN, NAN},
        .verdict = VERDICT_UNCHECKED,
    };
    lu_problem problem = {
        .system = lu_benchmark_system(test->n, machine->backend.precision),
        .nb = test->nb,
        .grid = grid,
        .backend = machine->backend,
        .observer = observer,
        .threshold = threshold,
    };
    martlet_status status = grid->all != MPI_COMM_NULL ? solve_and_check(&problem, threshold, result) : MARTLET_OK;
    if (grid_includes(test->grid, comm_size(machine->world) - 1))
        return status;
    message_rest(machine->world);
    return message_agree(machine->world, status);
}
