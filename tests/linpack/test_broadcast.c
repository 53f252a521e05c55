/* On seven ranks, so that the ring and the tree both have ranks in the middle. */
#include "linpack/broadcast.h"
#include "support/mpi_test.h"

static void assert_delivers(int root, int64_t words)
{
    int64_t *data = calloc(words, sizeof *data);
    for (int64_t i = 0; comm_rank(MPI_COMM_WORLD) == root && i < words; i++)
        data[i] = i + root + 1;
    lu_broadcast broadcast;
    int64_t bytes = words * (int64_t)sizeof *data;
    broadcast_start(&broadcast,
                    (broadcast_message){MPI_COMM_WORLD, root, 0, {data, bytes}, bytes, .downwards = root % 2});
    while (!broadcast_is_finished(&broadcast))
        broadcast_advance(&broadcast);
    int64_t wrong = 0;
    for (int64_t i = 0; i < words; i++)
        wrong += data[i] != i + root + 1;
    free(data);
    assert_int_equal(wrong, 0);
}

TEST(every_root_reaches_every_rank_by_tree_and_by_ring)
{
    const int64_t words[] = {1, 300001, 700001};
    for (int root = 0; root < comm_size(MPI_COMM_WORLD); root++)
        for (int i = 0; i < COUNT_OF(words); i++)
            assert_delivers(root, words[i]);
}

int main(void)
{
    const struct CMUnitTest broadcast[] = {cmocka_unit_test(every_root_reaches_every_rank_by_tree_and_by_ring)};
    return RUN_MPI_TESTS(broadcast);
}
