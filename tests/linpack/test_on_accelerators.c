/*
 * The known answers on a real plug-in, on four ranks: OpenCL, which is PoCL in CI, or the one that the first argument
 * names. A second argument adds the lower precisions, which take as long again to compile.
 */
#include "linpack/trial.h"

static const char *plugin = "opencl";
static bool in_every_precision;

/* Opened once, since each opening compiles. Two streams through one device stand for two devices. */
static accelerator_set small, large;

enum { N = 1000, NB = 96 };

typedef enum { CPU, STREAMED, CPU_AND_STREAMED, CPU_AND_TWO_STREAMED, RESIDENT, MIXES } device_mix;

static trial_answer solve_with(device_mix mix, grid_shape grid, lu_precision precision)
{
    trial setup = {lu_benchmark_system(N, precision), NB, grid, isa_fastest(), 1, .precision = precision};
    setup.is_resident = mix == RESIDENT;
    setup.without_cpu = mix == STREAMED;
    setup.accelerators = mix == RESIDENT ? large : small;
    setup.accelerators.count = mix == CPU_AND_TWO_STREAMED ? 2 : mix != CPU;
    trial_answer found = trial_solve(&setup);
    assert_true(found.accuracy.residual < 1 && found.refinement.iterations < 6);
    if (precision_pivots(precision)) {
        double tolerance = precision_refines(precision) ? 1e-8 : 1e-10;
        assert_near(found.accuracy.norm_x, 11.35129736102699, tolerance);
        assert_near(found.x[0], -2.9303949303866976, tolerance);
    }
    return found;
}

static void assert_every_mix(grid_shape grid)
{
    for (lu_precision precision = 0; precision < (in_every_precision ? PRECISION_COUNT : 1); precision++) {
        for (device_mix mix = STREAMED; mix < MIXES; mix++) {
            trial_answer found = solve_with(mix, grid, precision);
            const double *flops = found.account.flops;
            assert_true(flops[PROCESSOR_CUDA] + flops[PROCESSOR_OPENCL] > 0);
            assert_int_equal(flops[PROCESSOR_CPU] == 0, mix == RESIDENT);
        }
    }
}

/* The streams have an eighth of the matrix's 8 MB. The first rank also fills the compiler's cache for the rest. */
TEST(every_mix_on_one_rank)
{
    trial_open_accelerator(plugin, 0, 1e6, &small);
    trial_open_accelerator(plugin, 0, 1e6, &small);
    trial_open_accelerator(plugin, 0, 2e7, &large);
    assert_every_mix((grid_shape){1, 1});
}

TEST(every_mix_on_two_by_two)
{
    assert_every_mix((grid_shape){2, 2});
}

TEST(a_different_mix_on_each_rank)
{
    const device_mix mixes[] = {RESIDENT, CPU, CPU_AND_STREAMED, RESIDENT};
    solve_with(mixes[comm_rank(MPI_COMM_WORLD)], (grid_shape){2, 2}, PRECISION_FP64);
    accelerator_set_close(&small);
    accelerator_set_close(&large);
}

int main(int argc, char **argv)
{
    plugin = argc > 1 ? argv[1] : plugin;
    in_every_precision = argc > 2;
    const struct CMUnitTest on_accelerators[] = {
        cmocka_unit_test(every_mix_on_one_rank),
        cmocka_unit_test(every_mix_on_two_by_two),
        cmocka_unit_test(a_different_mix_on_each_rank),
    };
    return RUN_MPI_TESTS(on_accelerators);
}
