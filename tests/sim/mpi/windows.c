/* One-sided communication, with each way of synchronising and each kind of window. */
#include "check.h"

enum { SLOTS = 16, TURNS = 5 };

static int own, ranks, next, previous;
static int memory[SLOTS]; /* a global, so every rank's is at the same address */

static void check_fence(MPI_Win window)
{
    MPI_Datatype odd;
    MPI_Type_vector(3, 1, 2, MPI_INT, &odd);
    MPI_Type_commit(&odd);
    MPI_Win_fence(0, window);
    MPI_Put((int[]){own, 10, 20}, 3, MPI_INT, next, 1, 1, odd, window);
    MPI_Accumulate(&own, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, window);
    MPI_Win_fence(0, window);
    CHECK(memory[1] == previous && memory[2] == 0 && memory[3] == 10 && memory[5] == 20);
    int fetched[5] = {0};
    MPI_Get(fetched, 1, odd, 0, 0, 3, MPI_INT, window);
    MPI_Type_free(&odd);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    CHECK(fetched[0] == ranks * (ranks - 1) / 2 && fetched[1] == 0 && fetched[2] == ranks - 1);
}

static MPI_Group group_of(int rank)
{
    MPI_Group everyone;
    MPI_Group group;
    MPI_Comm_group(WORLD, &everyone);
    MPI_Group_incl(everyone, 1, &rank, &group);
    MPI_Group_free(&everyone);
    return group;
}

static void check_post_and_start(MPI_Win window)
{
    MPI_Group origin = group_of(previous);
    MPI_Group target = group_of(next);
    for (int turn = 0; turn < TURNS; turn++) {
        memory[6] = 1000;
        MPI_Win_post(origin, 0, window);
        MPI_Win_start(target, 0, window);
        MPI_Accumulate(&(int){own + turn}, 1, MPI_INT, next, 6, 1, MPI_INT, MPI_MIN, window);
        MPI_Win_complete(window);
        for (int is_over = false; !is_over;)
            MPI_Win_test(window, &is_over);
        CHECK(memory[6] == previous + turn);
    }
    MPI_Group_free(&origin);
    MPI_Group_free(&target);
}

/* Three counters on rank 0: one under an exclusive lock, one by fetch-and-add, one by compare-and-swap. */
static void count_up(MPI_Win window)
{
    int value;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Get(&value, 1, MPI_INT, 0, 7, 1, MPI_INT, window);
    MPI_Win_flush(0, window);
    MPI_Put(&(int){value + 1}, 1, MPI_INT, 0, 7, 1, MPI_INT, window);
    MPI_Win_unlock(0, window);
    MPI_Win_lock_all(0, window);
    MPI_Fetch_and_op(&(int){1}, &value, MPI_INT, 0, 8, MPI_SUM, window);
    MPI_Win_flush_local_all(window);
    for (int guess = -1; guess != value;) {
        guess = value;
        MPI_Compare_and_swap(&(int){guess + 1}, &guess, &value, MPI_INT, 0, 9, window);
        MPI_Win_flush(0, window);
    }
    MPI_Win_unlock_all(window);
}

static void check_locks(MPI_Win window)
{
    for (int turn = 0; turn < TURNS; turn++)
        count_up(window);
    MPI_Barrier(WORLD);
    CHECK(own > 0 || (memory[7] == TURNS * ranks && memory[8] == memory[7] && memory[9] == memory[7]));
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    CHECK(MPI_Put(&own, 1, MPI_INT, next, 0, 1, MPI_INT, window) == MPI_ERR_RMA_SYNC);
    MPI_Win_lock(MPI_LOCK_SHARED, next, 0, window);
    MPI_Put(memory, 2, MPI_INT, next, SLOTS - 1, 2, MPI_INT, window);
    CHECK(MPI_Win_unlock(next, window) == MPI_ERR_RMA_RANGE);
}

static void check_dynamic(void)
{
    MPI_Win window;
    MPI_Aint address;
    MPI_Aint remote;
    int value = 100 + own;
    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &window);
    MPI_Win_attach(window, &value, sizeof value);
    MPI_Get_address(&value, &address);
    MPI_Sendrecv(&address, 1, MPI_AINT, previous, 0, &remote, 1, MPI_AINT, next, 0, WORLD, MPI_STATUS_IGNORE);
    int fetched;
    MPI_Request request;
    MPI_Win_lock_all(0, window);
    MPI_Rget_accumulate(&own, 1, MPI_INT, &fetched, 1, MPI_INT, next, remote, 1, MPI_INT, MPI_REPLACE, window,
                        &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(fetched == 100 + next);
    while (*(volatile int *)&value != previous)
        MPI_Win_sync(window);
    MPI_Win_unlock_all(window);
    MPI_Win_detach(window, &value);
    MPI_Win_free(&window);
}

/* Many more accesses than may be under way at once, each across the seam between two attached regions. */
static void check_flood(void)
{
    static int pair[2];
    MPI_Win window;
    MPI_Aint address;
    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &window);
    MPI_Win_attach(window, &pair[1], sizeof *pair);
    MPI_Win_attach(window, &pair[0], sizeof *pair);
    MPI_Get_address(pair, &address);
    MPI_Sendrecv_replace(&address, 1, MPI_AINT, previous, 0, next, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Win_fence(0, window);
    for (int i = 0; i < 500; i++)
        MPI_Accumulate((int[]){1, 2}, 2, MPI_INT, next, address, 2, MPI_INT, MPI_SUM, window);
    MPI_Win_fence(0, window);
    CHECK(pair[0] == 500 && pair[1] == 1000);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    CHECK(MPI_Compare_and_swap(pair, pair, pair, MPI_FLOAT, next, address, window) == MPI_ERR_TYPE);
    MPI_Win_lock(MPI_LOCK_SHARED, next, 0, window);
    MPI_Put((int[]){1, 2, 3}, 3, MPI_INT, next, address, 3, MPI_INT, window);
    CHECK(MPI_Win_unlock(next, window) == MPI_ERR_RMA_RANGE);
    CHECK(MPI_Put(pair, 1, MPI_INT, next, address, 1, MPI_INT, window) == MPI_ERR_RMA_SYNC);
    MPI_Win_free(&window);
}

static void check_shared(void)
{
    MPI_Comm node;
    MPI_Win window;
    int *slot;
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    CHECK(size_of(node) > 1 && size_of(node) < ranks);
    MPI_Win_allocate_shared(sizeof *slot, sizeof *slot, MPI_INFO_NULL, node, &slot, &window);
    *slot = rank_in(node);
    MPI_Win_fence(0, window);
    MPI_Win_shared_query(window, 0, &(MPI_Aint){0}, &(int){0}, &slot);
    for (int i = 0; i < size_of(node); i++)
        CHECK(slot[i] == i);
    MPI_Win_free(&window);
    MPI_Comm_free(&node);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    own = rank_in(WORLD);
    ranks = size_of(WORLD);
    next = (own + 1) % ranks;
    previous = (own + ranks - 1) % ranks;
    MPI_Win window;
    MPI_Win_create(memory, sizeof memory, sizeof *memory, MPI_INFO_NULL, WORLD, &window);
    check_fence(window);
    check_post_and_start(window);
    check_locks(window);
    MPI_Win_free(&window);
    check_dynamic();
    check_flood();
    check_shared();
    return finish();
}
