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

static block_deal random_deal(test_random *random, int ranks, int *weights)
{
    for (int rank = 0; rank < ranks; rank++)
        weights[rank] = random_between(random, 1, 9);
    block_deal deal;
    assert_ok(block_deal_create(ranks, weights, &deal));
    return deal;
}

TEST(each_index_has_one_owner_and_maps_both_ways)
{
    test_random random = {2};
    for (int trial = 0; trial < 300; trial++) {
        int weights[MOST_RANKS];
        lu_axis axis = {.length = random_between(&random, 1, 400)};
        axis.block_size = random_between(&random, 1, 20);
        axis.ranks = random_between(&random, 1, MOST_RANKS);
        block_deal deal = random_deal(&random, axis.ranks, weights);
        axis.deal = trial % 2 ? &deal : NULL;
        axis.to_and_fro = trial % 4 == 0;
        int64_t total = 0;
        for (; axis.rank < axis.ranks; axis.rank++)
            total += assert_matches_counting(&axis);
        assert_int_equal(total, axis.length);
        block_deal_destroy(&deal);
    }
}

TEST(every_leading_part_is_shared_by_weight)
{
    test_random random = {3};
    for (int trial = 0; trial < 100; trial++) {
        int weights[MOST_RANKS];
        lu_axis axis = {.length = 500, .block_size = 1, .ranks = random_between(&random, 2, MOST_RANKS)};
        block_deal deal = random_deal(&random, axis.ranks, weights);
        axis.deal = &deal;
        for (; axis.rank < axis.ranks; axis.rank++)
            for (int64_t block = 0; block < axis.length; block++)
                assert_near((double)axis_blocks_before(&axis, block), (double)block * weights[axis.rank] / deal.period,
                            2);
        block_deal_destroy(&deal);
    }
}

TEST(equal_weights_are_the_cyclic_deal)
{
    block_deal deal;
    assert_ok(block_deal_create(3, (int[]){4, 4, 4}, &deal));
    for (int turn = 0; turn < deal.period; turn++)
        assert_int_equal(deal.owners[turn], turn % 3);
    block_deal_destroy(&deal);
}

int main(void)
{
    const struct CMUnitTest distribution[] = {
        cmocka_unit_test(each_index_has_one_owner_and_maps_both_ways),
        cmocka_unit_test(every_leading_part_is_shared_by_weight),
        cmocka_unit_test(equal_weights_are_the_cyclic_deal),
    };
    return cmocka_run_group_tests(distribution, NULL, NULL);
}
