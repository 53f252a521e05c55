#include "linpack/distribution.h"
#include "support/test.h"

enum { MOST_RANKS = 7 };

/* Walks the axis and counts, as the closed forms must. Returns the rank's local length. */
static int64_t assert_matches_counting(const lu_axis *axis)
{
    int64_t blocks = 0;
    int64_t indices = 0;
    for (int64_t block = 0; block < axis_blocks(axis); block++) {
        assert_int_equal(axis_blocks_before(axis, block), blocks);
        assert_int_equal(axis_indices_before(axis, block), indices);
        if (!axis_owns(axis, block))
            continue;
        assert_int_equal(axis_global_block(axis, blocks++), block);
        for (int64_t index = axis_span(axis, block).begin; index < axis_span(axis, block).end; index++) {
            assert_int_equal(axis_local_index(axis, index), indices);
            assert_int_equal(axis_global_index(axis, indices++), index);
        }
    }
    assert_int_equal(axis_local_length(axis), indices);
    return indices;
}

static block_deal random_deal(test_random *random, const lu_axis *axis, double *speeds)
{
    for (int rank = 0; rank < axis->ranks; rank++)
        speeds[rank] = pow(30, random_unit(random));
    block_deal deal;
    assert_ok(block_deal_create(axis->ranks, speeds, NULL, (int)axis_blocks(axis), &deal));
    return deal;
}

TEST(each_index_has_one_owner_and_maps_both_ways)
{
    test_random random = {2};
    for (int trial = 0; trial < 300; trial++) {
        double speeds[MOST_RANKS];
        lu_axis axis = {.length = random_between(&random, 1, 400)};
        axis.block_size = random_between(&random, 1, 20);
        axis.ranks = random_between(&random, 1, MOST_RANKS);
        block_deal deal = random_deal(&random, &axis, speeds);
        axis.deal = trial % 2 ? &deal : NULL;
        axis.to_and_fro = trial % 4 == 0;
        int64_t total = 0;
        for (; axis.rank < axis.ranks; axis.rank++)
            total += assert_matches_counting(&axis);
        assert_int_equal(total, axis.length);
        block_deal_destroy(&deal);
    }
}

TEST(no_rank_has_much_over_its_share_of_any_trailing_part)
{
    test_random random = {3};
    for (int trial = 0; trial < 100; trial++) {
        double speeds[MOST_RANKS];
        lu_axis axis = {.length = 500, .block_size = 1, .ranks = random_between(&random, 2, MOST_RANKS)};
        block_deal deal = random_deal(&random, &axis, speeds);
        axis.deal = &deal;
        double total = 0;
        for (int rank = 0; rank < axis.ranks; rank++)
            total += speeds[rank];
        for (; axis.rank < axis.ranks; axis.rank++) {
            for (int64_t block = 0; block < axis.length; block++) {
                int64_t trailing = axis_local_length(&axis) - axis_blocks_before(&axis, block);
                assert_true(trailing <=
                            (double)(axis.length - block + 2 * (int64_t)axis.ranks) * speeds[axis.rank] / total);
            }
        }
        block_deal_destroy(&deal);
    }
}

TEST(a_very_slow_rank_gets_nothing_and_a_full_one_only_the_last_blocks)
{
    block_deal deal;
    assert_ok(block_deal_create(3, (double[]){1000, 1, 100}, (double[]){10, 100, 100}, 30, &deal));
    assert_memory_equal(deal.first_turn, ((int[]){0, 10 + 1, 11, 31}), 4 * sizeof(int));
    assert_int_equal(deal.turns[0], 20);
    block_deal_destroy(&deal);
}

int main(void)
{
    const struct CMUnitTest distribution[] = {
        cmocka_unit_test(each_index_has_one_owner_and_maps_both_ways),
        cmocka_unit_test(no_rank_has_much_over_its_share_of_any_trailing_part),
        cmocka_unit_test(a_very_slow_rank_gets_nothing_and_a_full_one_only_the_last_blocks),
    };
    return cmocka_run_group_tests(distribution, NULL, NULL);
}
