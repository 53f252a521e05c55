/* Weighing, seating and sharing, with made-up rates and memory. On four ranks. */
#include "linpack/cpu/cpu_kernels.h"
#include "linpack/plan.h"
#include "support/mpi_test.h"

enum { MOST_RANKS = 64 };

static void make_alike(test_random *random, rank_speed *ranks, int count)
{
    for (int i = 0; i < count; i++)
        ranks[i] = (rank_speed){i, 7, true, 100 * (0.85 + 0.15 * random_unit(random))};
}

TEST(noise_leaves_like_ranks_equal_and_a_slow_one_stands_out)
{
    test_random random = {1};
    for (int trial = 0; trial < 200; trial++) {
        rank_speed ranks[MOST_RANKS];
        int count = random_between(&random, 2, MOST_RANKS);
        make_alike(&random, ranks, count);
        assert_false(balance_settle(ranks, count));

        int slow = random_between(&random, 0, count - 1);
        make_alike(&random, ranks, count);
        ranks[slow].measured = 60;
        ranks[slow].is_steady = trial % 2;
        assert_int_equal(balance_settle(ranks, count), trial % 2);
        for (int seat = 0; trial % 2 && seat < count; seat++) {
            assert_int_equal(rank_is_slow(&ranks[seat]), seat == count - 1);
            assert_near(ranks[seat].speed, seat == count - 1 ? 60 : ranks[0].speed, 0);
        }
        assert_true(trial % 2 == 0 || ranks[count - 1].rank == slow);
    }
}

static double best_rate(rank_speed *ranks, int count, grid_shape *shape)
{
    double lines[2 * MOST_RANKS];
    balance_settle(ranks, count);
    grid_seating seating = {balance_choose_grid(ranks, count, lines), lines, lines + count};
    balance_seat(ranks, &seating);
    *shape = seating.shape;
    for (int seat = 0; grid_includes(*shape, seat); seat++)
        assert_true(seating.rows[grid_row_of(*shape, seat)] * seating.columns[grid_column_of(*shape, seat)] <=
                    ranks[seat].speed * (1 + 1e-12));
    return seating.rate;
}

TEST(two_kinds_that_fill_whole_lines_lose_nothing)
{
    rank_speed ranks[16];
    grid_shape shape;
    for (int i = 0; i < 16; i++)
        ranks[i] = (rank_speed){i, i % 4 == 1, true, i % 4 == 1 ? 400 : 100};
    assert_near(best_rate(ranks, 16, &shape), 4 * 400 + 12 * 100, 1e-9);
    assert_true(shape.p == 4 && shape.q == 4 && !rank_is_slow(&ranks[15]));
}

TEST(adding_a_slow_rank_never_costs_much)
{
    test_random random = {2};
    for (int count = 1; count < MOST_RANKS; count++) {
        rank_speed ranks[MOST_RANKS];
        grid_shape shape;
        for (int i = 0; i <= count; i++)
            ranks[i] = (rank_speed){i, i == count, true, i < count ? 100 : 90 * random_unit(&random)};
        assert_true(best_rate(ranks, count + 1, &shape) >= 0.95 * 100 * count);
    }
}

/* Each rank is a node of its own. Odd ranks are three times as fast. */
static lu_job made_up_job(compute_node *node, double memory)
{
    int rank = comm_rank(MPI_COMM_WORLD);
    *node = (compute_node){MPI_COMM_SELF, .shared_memory = {memory, "free"}, .private_memory = {INFINITY, ""}};
    assert_ok(cpu_device_create(&(cpu_options){isa_fastest(), 1, 1 << 20}, &node->cpu));
    lu_job job = {MPI_COMM_WORLD, node, lu_cpu_backend(node->cpu, UPDATE_BUILTIN, PRECISION_FP64)};
    job.rates.update = rank % 2 ? 3e9 : 1e9;
    assert_ok(job_weigh(&job, rank % 2, true));
    return job;
}

static double own_share(const lu_job *job, const lu_test *test)
{
    lu_shares shares;
    assert_ok(job_share(job, test, true, &shares));
    lu_layout layout = grid_layout(shares.shape, job_seat(job), test->n, test->nb, PRECISION_FP64);
    double elements = (double)axis_local_length(&layout.rows) * (double)axis_local_length(&layout.columns);
    shares_destroy(&shares);
    return elements / pow((double)test->n, 2);
}

TEST(shares_follow_speed_until_memory_runs_out)
{
    const grid_shape grids[] = {{2, 2}, {1, 4}, {4, 1}};
    bool is_fast = comm_rank(MPI_COMM_WORLD) % 2;
    for (int i = 0; i < COUNT_OF(grids); i++) {
        compute_node node;
        lu_job job = made_up_job(&node, is_fast ? 4e9 : 16e9);
        lu_test small = {grids[i], 30000, 96};
        assert_near(own_share(&job, &small), is_fast ? 0.375 : 0.125, 0.01);
        lu_test large = {grids[i], 60000, 96}; /* 29 GB, of which the fast ranks can take 8 */
        assert_near(own_share(&job, &large), is_fast ? 0.13 : 0.37, 0.01);
        assert_true(memory_fits(plan_memory(&job, &large)));
        assert_false(memory_fits(plan_memory(&job, &(lu_test){grids[i], 72000, 96})));
        job_forget_weights(&job);
        node.cpu->ops->destroy(node.cpu);
    }
}

TEST(the_account_finds_each_loss_at_its_own_stage)
{
    /* Equal work, but the first rank updates at half the others' rate. */
    double update = comm_rank(MPI_COMM_WORLD) == 0 ? 40 : 80;
    lu_tally tally = {0.9 * update, {[PROCESSOR_CPU] = 1, [PROCESSOR_CUDA] = 2}};
    lu_account account = account_for(MPI_COMM_WORLD, (lu_rates){100, 90, update}, tally, 108);
    const double losses[] = {0, 0.1, 1 - 280.0 / 360, 1 - 160.0 / 280, 0.1, 0.25};
    for (account_stage stage = STAGE_KERNEL; stage < STAGE_COUNT; stage++)
        assert_near(account_loss(&account, stage), losses[stage], 1e-12);
    assert_near(account.flops[PROCESSOR_CUDA], 8, 0);
}

int main(void)
{
    const struct CMUnitTest balance[] = {
        cmocka_unit_test(noise_leaves_like_ranks_equal_and_a_slow_one_stands_out),
        cmocka_unit_test(two_kinds_that_fill_whole_lines_lose_nothing),
        cmocka_unit_test(adding_a_slow_rank_never_costs_much),
        cmocka_unit_test(shares_follow_speed_until_memory_runs_out),
        cmocka_unit_test(the_account_finds_each_loss_at_its_own_stage),
    };
    return RUN_MPI_TESTS(balance);
}
