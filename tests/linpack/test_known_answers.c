/* The benchmark's own system, against the figures that HPL 2.3 gets for it. On six ranks. */
#include "linpack/trial.h"

static const grid_shape grids[] = {{1, 1}, {1, 2}, {2, 1}, {2, 3}, {3, 2}, {3, 2, .column_major = true}};

typedef struct {
    int64_t n;
    double norm_a, norm_x, norm_b, x0;
} known_answer;

static void assert_on_every_grid(known_answer known, int64_t nb)
{
    for (int i = 0; i < COUNT_OF(grids); i++) {
        trial_answer found =
            trial_solve(&(trial){lu_benchmark_system(known.n, PRECISION_FP64), nb, grids[i], isa_fastest(), 1});
        assert_near(found.accuracy.norm_a, known.norm_a, 1e-14 * known.norm_a);
        assert_near(found.accuracy.norm_b, known.norm_b, 0);
        assert_near(found.accuracy.norm_x, known.norm_x, 1e-10 * known.norm_x);
        assert_near(found.x[0], known.x0, 1e-10 * known.norm_x);
        assert_true(found.accuracy.residual < 1);
        assert_near(found.account.flops[PROCESSOR_CPU], lu_flops((double)known.n), pow((double)known.n, 2));
    }
}

TEST(order_100_with_blocks_that_divide_it_do_not_and_exceed_it)
{
    const int64_t block_sizes[] = {1, 7, 20, 48, 100, 128};
    for (int i = 0; i < COUNT_OF(block_sizes); i++)
        assert_on_every_grid(
            (known_answer){100, 28.570777946416438, 2.7754205916667187, 0.4939698941111188, -0.069509079039540386},
            block_sizes[i]);
}

TEST(order_1000)
{
    assert_on_every_grid(
        (known_answer){1000, 262.77346763673688, 11.35129736102699, 0.49977571900750828, -2.9303949303866976}, 96);
}

TEST(order_1_is_the_ratio_of_the_generators_first_two_numbers)
{
    const uint64_t multiplier = 6364136223846793005U;
    uint64_t first = multiplier * 100 + 1;
    double a = 0.5 - (double)first * 0x1p-64;
    double b = 0.5 - (double)(multiplier * first + 1) * 0x1p-64;
    assert_on_every_grid((known_answer){1, fabs(a), fabs(b / a), fabs(b), b / a}, 64);
}

static trial_answer solve_benchmark(int64_t n, grid_shape grid, lu_precision precision)
{
    return trial_solve(&(trial){lu_benchmark_system(n, precision), 96, grid, isa_fastest(), 1, .precision = precision});
}

TEST(mixed_precision_refines_to_the_same_answer)
{
    trial_answer found = solve_benchmark(1000, (grid_shape){2, 3}, PRECISION_MIXED);
    assert_near(found.x[0], -2.9303949303866976, 1e-8);
    assert_true(found.accuracy.residual < 1);
    assert_in_range(found.refinement.iterations, 1, 5);
}

/* That matrix is so near to singular that plain refinement of FP32 factors can stall. */
TEST(mixed_precision_passes_at_order_1513)
{
    assert_true(solve_benchmark(1513, (grid_shape){1, 2}, PRECISION_MIXED).accuracy.residual < 1);
}

TEST(mxp_solves_its_own_matrix_as_fp64_does)
{
    trial_answer found = solve_benchmark(500, (grid_shape){3, 2}, PRECISION_MXP);
    trial_answer exact = trial_solve(&(trial){lu_benchmark_system(500, PRECISION_MXP), 64, {1, 1}, isa_fastest(), 1});
    for (int i = 0; i < 500; i++)
        assert_near(found.x[i], exact.x[i], 1e-12 * exact.accuracy.norm_x);
    assert_in_range(found.refinement.iterations, 1, 4);
}

int main(void)
{
    const struct CMUnitTest known_answers[] = {
        cmocka_unit_test(order_100_with_blocks_that_divide_it_do_not_and_exceed_it),
        cmocka_unit_test(order_1000),
        cmocka_unit_test(order_1_is_the_ratio_of_the_generators_first_two_numbers),
        cmocka_unit_test(mixed_precision_refines_to_the_same_answer),
        cmocka_unit_test(mixed_precision_passes_at_order_1513),
        cmocka_unit_test(mxp_solves_its_own_matrix_as_fp64_does),
    };
    return RUN_MPI_TESTS(known_answers);
}
