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
        trial_answer found = trial_solve(&(trial){lu_benchmark_system(known.n), nb, grids[i], trial_fastest_isa(), 1});
        assert_near(found.accuracy.norm_a, known.norm_a, 1e-14 * known.norm_a);
        assert_near(found.accuracy.norm_b, known.norm_b, 0);
        assert_near(found.accuracy.norm_x, known.norm_x, 1e-10 * known.norm_x);
        assert_near(found.x[0], known.x0, 1e-10 * known.norm_x);
        assert_true(found.accuracy.residual < 1);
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

int main(void)
{
    const struct CMUnitTest known_answers[] = {
        cmocka_unit_test(order_100_with_blocks_that_divide_it_do_not_and_exceed_it),
        cmocka_unit_test(order_1000),
        cmocka_unit_test(order_1_is_the_ratio_of_the_generators_first_two_numbers),
    };
    return RUN_MPI_TESTS(known_answers);
}
