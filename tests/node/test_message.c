/* On two ranks. */
#include "base/memory.h"
#include "node/memory_limit.h"
#include "support/mpi_test.h"

TEST(a_message_over_2_gib_arrives_whole)
{
    const int64_t bytes = (INT64_C(1) << 31) + 12345;
    const int64_t marks[] = {0, (1 << 30) - 1, 1 << 30, INT32_MAX, bytes - 1};
    bool roomy = memory_limit_shared("/proc", "/sys").bytes > 2.5 * (double)bytes;
    if (message_agree(MPI_COMM_WORLD, roomy ? MARTLET_OK : MARTLET_FAILED) != MARTLET_OK)
        skip();
    memory_block block;
    assert_ok(memory_block_create(bytes + 1, &block));
    char *data = block.data;
    MPI_Request request = MPI_REQUEST_NULL;
    if (comm_rank(MPI_COMM_WORLD) == 0) {
        for (int i = 0; i < COUNT_OF(marks); i++)
            data[marks[i]] = (char)(i + 1);
        message_send(data, bytes, 1, 0, MPI_COMM_WORLD, &request);
    } else {
        message_receive(data, bytes, 0, 0, MPI_COMM_WORLD, &request);
    }
    data[bytes] = (char)(comm_rank(MPI_COMM_WORLD) + 1);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < COUNT_OF(marks); i++)
        assert_int_equal(data[marks[i]], i + 1);
    assert_int_equal(data[bytes], comm_rank(MPI_COMM_WORLD) + 1);
    memory_block_destroy(&block);
}

TEST(every_rank_learns_of_one_ranks_failure)
{
    assert_ok(message_agree(MPI_COMM_WORLD, MARTLET_OK));
    martlet_status own = comm_rank(MPI_COMM_WORLD) == 1 ? MARTLET_FAIL(MARTLET_BAD_INPUT, "no luck") : MARTLET_OK;
    assert_refused(message_agree(MPI_COMM_WORLD, own), "rank 1: no luck");
}

int main(void)
{
    const struct CMUnitTest messages[] = {
        cmocka_unit_test(a_message_over_2_gib_arrives_whole),
        cmocka_unit_test(every_rank_learns_of_one_ranks_failure),
    };
    return RUN_MPI_TESTS(messages);
}
