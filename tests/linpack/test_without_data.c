/* The schedule on a device that holds no data, so that its work and its messages can be counted. On 16 ranks. */
#include "linpack/hollow_device.h"
#include "linpack/hollow_mpi.h"
#include "support/mpi_test.h"

#include <sys/resource.h>

/* Summed over the ranks. */
typedef struct {
    int64_t update_flops, columns_factored, blocks_solved, bytes_sent, bytes_received;
} totals;

static totals run_hollow(int64_t n, int64_t nb, grid_shape shape, range sample)
{
    hollow_device device;
    lu_grid grid = grid_create(MPI_COMM_WORLD, shape, comm_rank(MPI_COMM_WORLD));
    lu_problem problem = {{.n = n}, nb, &grid, hollow_backend(&device), .sample = sample};
    traffic = (traffic_count){0};
    if (grid.all != MPI_COMM_NULL) {
        lu_solver *lu = NULL;
        assert_ok(lu_solver_create(&problem, &lu));
        lu_solve(lu);
        lu_solver_destroy(lu);
    }
    grid_destroy(&grid);
    totals sum = {device.update_flops, device.columns_factored, device.blocks_solved, traffic.bytes_sent,
                  traffic.bytes_received};
    message_rest(MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &sum, sizeof sum / sizeof(int64_t), MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    assert_int_equal(sum.bytes_sent, sum.bytes_received);
    return sum;
}

static int64_t update_flops(int64_t n, int64_t nb, range panels)
{
    int64_t flops = 0;
    for (int64_t k = panels.begin; k < panels.end; k++) {
        int64_t below = max64(n - (k + 1) * nb, 0);
        flops += 2 * below * nb * (below + 1);
    }
    return flops;
}

TEST(a_whole_run_asks_for_each_operation_once)
{
    totals sum = run_hollow(1003, 40, (grid_shape){3, 5}, (range){0});
    assert_int_equal(sum.update_flops, update_flops(1003, 40, (range){0, 26}));
    assert_int_equal(sum.columns_factored, 3 * 1003);
    assert_int_equal(sum.blocks_solved, 26);
}

TEST(a_sample_of_a_huge_run_needs_no_memory_and_sends_over_2_gib_at_once)
{
    const int64_t n = 20000000;
    const range sample = {700, 702};
    totals sum = run_hollow(n, 1000, (grid_shape){2, 2}, sample);
    assert_int_equal(sum.update_flops, update_flops(n, 1000, sample));
    assert_int_equal(sum.blocks_solved, 0);
    assert_true(comm_rank(MPI_COMM_WORLD) >= 4 || traffic.largest_message > INT32_MAX);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    assert_true(usage.ru_maxrss < 500000); /* in KiB, against a matrix of 3.2 PB */
}

TEST(a_panel_goes_to_each_rank_once_and_through_two_neighbours_at_most)
{
    const int64_t rows[] = {2000, 200000}; /* by tree, and by ring */
    for (int i = 0; i < COUNT_OF(rows); i++) {
        totals sum = run_hollow(rows[i], 96, (grid_shape){1, 16}, (range){0, 1});
        double panel_bytes = 8.0 * 96 * (double)rows[i];
        assert_near((double)sum.bytes_sent, 15 * panel_bytes, 0.02 * 15 * panel_bytes);
        assert_in_range(__builtin_popcountll(traffic.destinations), 0, 2);
    }
}

TEST(swaps_use_a_logarithmic_number_of_peers_and_little_more_than_the_bytes_of_u)
{
    const int64_t n = 20000;
    totals sum = run_hollow(n, 64, (grid_shape){16, 1}, (range){5, 6});
    double u_bytes = 8.0 * 64 * (double)(n - 6 * INT64_C(64));
    /* Fifteen ranks lack each pivot row, and a displaced row takes two of the tree's four steps on average. */
    assert_near((double)sum.bytes_sent, 17 * u_bytes, 0.5 * u_bytes);
    assert_in_range(__builtin_popcountll(traffic.destinations), 1, 2 * 4);
}

int main(void)
{
    const struct CMUnitTest without_data[] = {
        cmocka_unit_test(a_whole_run_asks_for_each_operation_once),
        cmocka_unit_test(a_sample_of_a_huge_run_needs_no_memory_and_sends_over_2_gib_at_once),
        cmocka_unit_test(a_panel_goes_to_each_rank_once_and_through_two_neighbours_at_most),
        cmocka_unit_test(swaps_use_a_logarithmic_number_of_peers_and_little_more_than_the_bytes_of_u),
    };
    return RUN_MPI_TESTS(without_data);
}
