/* Seeded random systems, sizes, grids, weights, threads and kernels, against LAPACK's solution. On six ranks. */
#include "linpack/trial.h"

#include <float.h>
#include <lapacke.h>

typedef enum {
    MATRIX_UNIFORM,
    MATRIX_TIES,          /* small integers: many equal candidates for each pivot */
    MATRIX_ANTI_DIAGONAL, /* every pivot is far from the diagonal, and a wrong one is tiny */
    MATRIX_DIAGONAL,      /* no row moves */
    MATRIX_KINDS,
    MATRIX_DOMINANT, /* needs no pivoting */
    MATRIX_ALMOST_SINGULAR,
    MATRIX_SINGULAR,
    MATRIX_WITH_NAN,
} matrix_kind;

typedef struct {
    matrix_kind kind;
    uint64_t seed;
    int alike_columns;
} recipe;

static double entry(const lu_system *system, int64_t i, int64_t j)
{
    const recipe *how = system->context;
    test_random random = {how->seed + (uint64_t)(i * TRIAL_LARGEST_N + j) * 0x2545F4914F6CDD1DU};
    double value = random_unit(&random) - 0.5;
    if (how->kind == MATRIX_TIES)
        return floor(8 * value) + (i == j ? 0.5 : 0);
    if (how->kind == MATRIX_ANTI_DIAGONAL || how->kind == MATRIX_DIAGONAL)
        return j == system->n || j == (how->kind == MATRIX_DIAGONAL ? i : system->n - 1 - i) ? value + 1
                                                                                             : 1e-13 * value;
    if (how->kind == MATRIX_DOMINANT)
        return i == j ? value + (double)system->n / 2 + 1 : value;
    if (how->kind == MATRIX_ALMOST_SINGULAR) /* to FP32, its last columns but b differ only by rounding */
        return j < system->n && j >= system->n - how->alike_columns ? sin((double)i) + 1e-7 * value : value;
    if (j == system->n / 2 && how->kind != MATRIX_UNIFORM)
        return how->kind == MATRIX_SINGULAR ? 0 : NAN;
    return value;
}

static void fill(const lu_system *system, range rows, range columns, double *out, int64_t pitch)
{
    for (int64_t i = rows.begin; i < rows.end; i++)
        for (int64_t j = columns.begin; j < columns.end; j++)
            out[(i - rows.begin) * pitch + j - columns.begin] = entry(system, i, j);
}

/* The two solutions may differ by the rounding error times the condition number. Refinement stops at n times that. */
static void assert_matches_lapack(const trial *setup, const trial_answer *found)
{
    const lu_system *system = &setup->system;
    double slack = 16 + (precision_refines(setup->precision) ? (double)system->n : 0);
    int n = (int)system->n;
    double *a = calloc((size_t)n * n, sizeof *a);
    double x[TRIAL_LARGEST_N];
    lapack_int pivots[TRIAL_LARGEST_N];
    fill(system, (range){0, n}, (range){0, n}, a, n);
    fill(system, (range){0, n}, (range){n, n + 1}, x, 1);
    double norm_a = LAPACKE_dlange(LAPACK_ROW_MAJOR, 'I', n, n, a, n);
    double inverse_condition = 0;
    assert_int_equal(LAPACKE_dgesv(LAPACK_ROW_MAJOR, n, 1, a, n, pivots, x, 1), 0);
    assert_int_equal(LAPACKE_dgecon(LAPACK_ROW_MAJOR, 'I', n, a, n, norm_a, &inverse_condition), 0);
    free(a);
    double norm_x = LAPACKE_dlange(LAPACK_ROW_MAJOR, 'M', n, 1, x, 1);
    for (int i = 0; i < n; i++)
        assert_near(found->x[i], x[i], slack * DBL_EPSILON / inverse_condition * norm_x);
    assert_near(found->accuracy.norm_a, norm_a, 1e-13 * norm_a);
    assert_true(found->accuracy.residual < 2);
    assert_in_range(found->refinement.iterations, 0, 6); /* or wrong factors would pass, given enough of them */
}

static void solve_and_compare(const trial *setup)
{
    trial_answer found = trial_solve(setup);
    if (comm_rank(MPI_COMM_WORLD) == 0)
        assert_matches_lapack(setup, &found);
}

/* The same on every rank. */
static trial random_trial(test_random *random, recipe *how)
{
    int ranks = comm_size(MPI_COMM_WORLD);
    how->kind = random_between(random, 0, MATRIX_KINDS - 1);
    how->seed = random_bits(random);
    trial setup = {.system = {random_between(random, 1, 220), fill, how}, .isa = isa_fastest(), .threads = 1};
    setup.nb = random_between(random, 1, random_between(random, 4, 80));
    setup.grid.p = random_between(random, 1, random_between(random, 1, ranks));
    setup.grid.q = random_between(random, 1, ranks / setup.grid.p);
    setup.grid.column_major = random_between(random, 0, 1);
    setup.precision = random_between(random, 0, 1) ? PRECISION_FP64 : random_between(random, 1, PRECISION_COUNT - 1);
    if (!precision_pivots(setup.precision))
        how->kind = MATRIX_DOMINANT;
    return setup;
}

TEST(every_instruction_set_and_precision_with_either_update)
{
    for (isa_id isa = 0; isa < ISA_COUNT; isa++) {
        test_random random = {isa};
        for (int i = 0; isa_supported(isa) && i < 40; i++) {
            recipe how = {0};
            trial setup = random_trial(&random, &how);
            setup.isa = isa;
            setup.update = i % 4 ? UPDATE_BUILTIN : UPDATE_BLAS;
            solve_and_compare(&setup);
        }
    }
}

/* Tall enough for the threads to share a panel. */
TEST(threads_in_each_rank)
{
    const struct {
        int64_t n, nb;
        grid_shape grid;
        int threads;
        lu_precision precision;
    } cases[] = {{1600, 100, {1, 1}, 2, PRECISION_MIXED},
                 {1600, 101, {1, 1}, 2, PRECISION_MXP},
                 {1203, 150, {1, 1}, 3},
                 {900, 500, {1, 2}, 2},
                 {1650, 260, {2, 1}, 2},
                 {300, 16, {2, 2}, 2}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        recipe how = {precision_pivots(cases[i].precision) ? MATRIX_UNIFORM : MATRIX_DOMINANT, i};
        solve_and_compare(&(trial){{cases[i].n, fill, &how},
                                   cases[i].nb,
                                   cases[i].grid,
                                   isa_fastest(),
                                   cases[i].threads,
                                   .precision = cases[i].precision});
    }
}

static block_deal random_deal(test_random *random, int ranks, int64_t blocks)
{
    double speeds[16];
    for (int rank = 0; rank < ranks; rank++)
        speeds[rank] = pow(8, random_unit(random));
    block_deal deal;
    assert_ok(block_deal_create(ranks, speeds, NULL, (int)blocks, &deal));
    return deal;
}

/* Some ranks stay on the CPU. Streaming ones get little more memory than their smallest patches need. */
static void add_random_accelerators(test_random *own, trial *setup)
{
    setup->is_resident = random_between(own, 0, 2) == 0;
    setup->without_cpu = random_between(own, 0, 3) == 0;
    setup->has_feeder = random_between(own, 0, 1);
    setup->threads = setup->grid.p * setup->grid.q <= 2 ? 2 : 1;
    double least = 6 * 8 * 3 * pow((double)setup->nb + 17, 2);
    for (int count = random_between(own, setup->is_resident, 2); count > 0; count--)
        trial_open_accelerator("delaying", random_between(own, 1, 2),
                               setup->is_resident ? 1e8 : least * random_between(own, 1, 3), &setup->accelerators);
}

typedef enum { ON_CPUS, DELAYED, ACCELERATED } device_mix;

static void solve_unequally(test_random *shared, test_random *own, device_mix mix)
{
    recipe how = {0};
    trial setup = random_trial(shared, &how);
    block_deal rows = random_deal(shared, setup.grid.p, ceil_div(setup.system.n, setup.nb));
    block_deal columns = random_deal(shared, setup.grid.q, ceil_div(setup.system.n, setup.nb));
    setup.grid.row_deal = random_between(shared, 0, 2) ? &rows : NULL;
    setup.grid.column_deal = random_between(shared, 0, 2) ? &columns : NULL;
    do
        setup.isa = random_between(own, 0, ISA_COUNT - 1);
    while (!isa_supported(setup.isa));
    setup.update = random_between(own, 0, UPDATE_KINDS - 1);
    setup.delay_seed = mix == DELAYED ? random_bits(own) | 1 : 0;
    if (mix == ACCELERATED)
        add_random_accelerators(own, &setup);
    solve_and_compare(&setup);
    accelerator_set_close(&setup.accelerators);
    block_deal_destroy(&rows);
    block_deal_destroy(&columns);
}

TEST(ranks_with_unequal_shares_and_kernels)
{
    test_random shared = {10};
    test_random own = {100 + comm_rank(MPI_COMM_WORLD)};
    for (int i = 0; i < 60; i++)
        solve_unequally(&shared, &own, ON_CPUS);
}

TEST(a_device_that_delays_and_reorders)
{
    test_random shared = {11};
    test_random own = {200 + comm_rank(MPI_COMM_WORLD)};
    for (int i = 0; i < 100; i++)
        solve_unequally(&shared, &own, DELAYED);
}

TEST(ranks_that_stream_or_are_resident_on_accelerators_that_delay_and_reorder)
{
    test_random shared = {12};
    test_random own = {300 + comm_rank(MPI_COMM_WORLD)};
    for (int i = 0; i < 70; i++)
        solve_unequally(&shared, &own, ACCELERATED);
}

TEST(that_device_shows_a_missing_wait)
{
    const struct {
        kernel_call careless;
        grid_shape grid;
    } cases[] = {
        {CALL_FACTOR_PANEL, {1, 2}}, {CALL_SOLVE_ROWS, {1, 1}}, {CALL_UPDATE, {1, 1}}, {CALL_PACK_ROWS, {2, 1}}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        trial setup = {lu_benchmark_system(200, PRECISION_FP64), 8, cases[i].grid, isa_fastest(), 1, .delay_seed = 1};
        assert_true(trial_solve(&setup).accuracy.residual < 16);
        setup.careless = cases[i].careless;
        assert_false(trial_solve(&setup).accuracy.residual < 16);
    }
}

TEST(a_singular_or_spoilt_matrix_fails_the_check)
{
    for (matrix_kind kind = MATRIX_SINGULAR; kind <= MATRIX_WITH_NAN; kind++) {
        recipe how = {kind};
        for (int p = 1; p <= 3; p++)
            assert_false(trial_solve(&(trial){{90, fill, &how}, 16, {p, 2}, isa_fastest(), 1}).accuracy.residual < 16);
    }
}

TEST(gmres_converges_where_fp32_sees_a_singular_matrix_and_gives_up_in_time)
{
    recipe how = {MATRIX_ALMOST_SINGULAR, 1, 4};
    trial setup = {{200, fill, &how}, 16, {2, 2}, isa_fastest(), 1, .precision = PRECISION_MIXED};
    trial_answer found = trial_solve(&setup);
    assert_true(found.accuracy.residual < 1 && found.refinement.iterations > 3);
    how.alike_columns = 150;
    found = trial_solve(&setup);
    assert_true(found.accuracy.residual > 16 && found.refinement.accuracy.residual > 16);
    assert_int_equal(found.refinement.iterations, LU_MOST_ITERATIONS);
}

int main(void)
{
    const struct CMUnitTest against_lapack[] = {
        cmocka_unit_test(every_instruction_set_and_precision_with_either_update),
        cmocka_unit_test(threads_in_each_rank),
        cmocka_unit_test(ranks_with_unequal_shares_and_kernels),
        cmocka_unit_test(a_device_that_delays_and_reorders),
        cmocka_unit_test(ranks_that_stream_or_are_resident_on_accelerators_that_delay_and_reorder),
        cmocka_unit_test(that_device_shows_a_missing_wait),
        cmocka_unit_test(a_singular_or_spoilt_matrix_fails_the_check),
        cmocka_unit_test(gmres_converges_where_fp32_sees_a_singular_matrix_and_gives_up_in_time),
    };
    return RUN_MPI_TESTS(against_lapack);
}
