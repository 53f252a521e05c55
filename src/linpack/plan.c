#include "linpack/plan.h"

#include "base/units.h"
#include "node/message.h"

#include <math.h>

static const double default_seconds = 30, default_memory_share = 0.8;

/* For MPI's buffers, a BLAS's, and the rounding to huge pages. */
static const double reserve_per_rank = 24e6;
/* An eight-byte entry for each 4 KiB, if huge pages are off. */
static const double page_table_share = 1.0 / 512;

grid_shape plan_grid(int ranks)
{
    int p = (int)sqrt(ranks);
    while (ranks % p != 0)
        p--;
    return (grid_shape){.p = p, .q = ranks / p};
}

/*
 * The passes over the matrix cost in proportion to 1/NB, and the panels and the idle start and end to NB/N, so the best
 * NB goes with the root of a rank's share of N. It is a multiple of every instruction set's strip.
 */
int64_t plan_block_size(int64_t n, grid_shape grid, lu_precision precision)
{
    enum { STRIP_BYTES = 192, SMALLEST = 48 };
    static const struct {
        double factor;
        int64_t largest;
    } rules[PRECISION_COUNT] = {{2.6, 288}, {2.6, 288}, {3.4, 384}};
    int64_t step = STRIP_BYTES / precision_element_bytes(precision);
    double local_order = (double)n / sqrt((double)grid.p * grid.q);
    return clamp64(llround(rules[precision].factor * sqrt(local_order) / (double)step) * step, SMALLEST,
                   rules[precision].largest);
}

static double rank_bytes(const lu_machine *machine, const lu_test *test)
{
    int rank = comm_rank(machine->world);
    if (!grid_includes(test->grid, rank))
        return 0;
    lu_layout layout = grid_layout(test->grid, rank, test->n, test->nb, machine->backend.precision);
    return (double)lu_solver_bytes(machine->backend, &layout) * (1 + page_table_share) + reserve_per_rank;
}

static memory_estimate memory_within(const lu_machine *machine, const lu_test *test, memory_budget budget)
{
    return memory_fit(machine->node, machine->world, rank_bytes(machine, test), budget);
}

memory_estimate plan_memory(const lu_machine *machine, const lu_test *test)
{
    return memory_within(machine, test, (memory_budget){.share = 1});
}

grid_rates plan_rates(const lu_machine *machine, grid_shape grid)
{
    bool included = grid_includes(grid, comm_rank(machine->world));
    double sums[] = {included ? machine->peak_rate : 0, included ? machine->update_rate : 0};
    double slowest = included ? machine->update_rate : INFINITY;
    MPI_Allreduce(MPI_IN_PLACE, sums, COUNT_OF(sums), MPI_DOUBLE, MPI_SUM, machine->world);
    MPI_Allreduce(MPI_IN_PLACE, &slowest, 1, MPI_DOUBLE, MPI_MIN, machine->world);
    return (grid_rates){sums[0], sums[1], slowest};
}

/* Equal shares make the slowest rank set the pace. The two overheads are those of plan_block_size. */
double plan_seconds(const lu_test *test, grid_rates rates)
{
    double nb = (double)min64(test->nb, test->n);
    double overhead = 1 + 3 / nb + nb * (test->grid.p + test->grid.q) / (2 * (double)test->n);
    return overhead * lu_flops((double)test->n) / (rates.slowest_update * test->grid.p * test->grid.q);
}

/* What the size of a run is chosen within. */
typedef struct {
    const lu_machine *machine;
    const lu_suite *suite;
    memory_budget budget;
    double seconds;
} size_limits;

static lu_test test_of_size(const lu_suite *suite, int64_t index, int64_t n)
{
    lu_suite sized = *suite;
    suite_set(&sized, LIST_N, n);
    grid_shape first = {.p = (int)suite->lists[LIST_P].values[0], .q = (int)suite->lists[LIST_Q].values[0]};
    if (sized.lists[LIST_NB].count == 0)
        suite_set(&sized, LIST_NB, plan_block_size(n, first, suite->precision));
    return suite_test(&sized, index * suite_tests_within(&sized, LIST_NB));
}

/* On every grid and with every NB. */
static bool size_fits(const size_limits *limits, int64_t n)
{
    const suite_list *lists = limits->suite->lists;
    for (int64_t i = 0; i < lists[LIST_P].count * max64(lists[LIST_NB].count, 1); i++) {
        lu_test test = test_of_size(limits->suite, i, n);
        if (!memory_fits(memory_within(limits->machine, &test, limits->budget)) ||
            plan_seconds(&test, plan_rates(limits->machine, test.grid)) > limits->seconds)
            return false;
    }
    return true;
}

static int64_t largest_size(const size_limits *limits)
{
    int64_t fits = 0;
    for (int64_t too_large = LU_LARGEST_N + 1; too_large - fits > 1;) {
        int64_t middle = (fits + too_large) / 2;
        *(size_fits(limits, middle) ? &fits : &too_large) = middle;
    }
    return fits;
}

static martlet_status choose_size(const lu_machine *machine, memory_budget budget, lu_suite *suite)
{
    size_limits limits = {machine, suite, budget, INFINITY};
    if (budget.share == 0 && budget.bytes == 0)
        limits = (size_limits){machine, suite, {.share = default_memory_share}, default_seconds};
    int64_t n = largest_size(&limits);
    lu_test test = test_of_size(suite, 0, max64(n, 1));
    if (n == 0) {
        memory_estimate least = memory_within(machine, &test, limits.budget);
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s of memory is too little: the smallest run needs %s on %s",
                            units_format_bytes(least.available).text, units_format_bytes(least.needed).text,
                            least.host);
    }
    suite_set(suite, LIST_N, n > test.nb ? n - n % test.nb : n);
    if (suite->lists[LIST_NB].count == 0)
        suite_set(suite, LIST_NB, test.nb);
    return MARTLET_OK;
}

martlet_status plan_complete(const lu_machine *machine, memory_budget budget, lu_suite *suite)
{
    if (suite->lists[LIST_P].count == 0) {
        grid_shape grid = plan_grid(comm_size(machine->world));
        suite_set(suite, LIST_P, grid.p);
        suite_set(suite, LIST_Q, grid.q);
    }
    if (suite->lists[LIST_N].count == 0)
        return choose_size(machine, budget, suite);
    if (suite->lists[LIST_NB].count == 0)
        suite_set(suite, LIST_NB, test_of_size(suite, 0, suite->lists[LIST_N].values[0]).nb);
    return MARTLET_OK;
}
