/* Epochs that the origin alone opens, by locks. */
#include "sim/mpi/heap.h"
#include "sim/mpi/window/window.h"

/* Where a rank's lock is among those held, or would go. */
static int place_of(const lock_list *held, int32_t rank)
{
    int low = 0;
    for (int high = held->count; low < high;) {
        int middle = (low + high) / 2;
        if (held->locks[middle].rank < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool holds(const mpi_window *window, int32_t rank)
{
    int place = place_of(&window->held, rank);
    return place < window->held.count && window->held.locks[place].rank == rank;
}

static void ask(mpi_window *window, window_lock lock, int kind, uint32_t *unanswered)
{
    if (lock.type == 0)
        return;
    window_order order = {kind, lock.type};
    courier_expect(window_address(window, set_member(window->comm->peers, lock.rank), TAG_GRANT), unanswered);
    window_send(window, lock.rank, TAG_ORDER, courier_wrap(&order, sizeof order, window->comm->local.rank));
}

static void acquire(mpi_window *window, window_lock lock)
{
    lock_list *held = &window->held;
    int place = place_of(held, lock.rank);
    window->is_fenced = false;
    HEAP_GROW(held->locks, held->count);
    memmove(&held->locks[place + 1], &held->locks[place], (held->count++ - place) * sizeof lock);
    held->locks[place] = lock;
    uint32_t unanswered = 0;
    ask(window, lock, ORDER_LOCK, &unanswered);
    courier_await(&unanswered);
}

static int release(mpi_window *window, int first, int count)
{
    lock_list *held = &window->held;
    uint32_t unanswered = 0;
    for (int i = first; i < first + count; i++)
        ask(window, held->locks[i], ORDER_UNLOCK, &unanswered);
    held->count -= count;
    memmove(&held->locks[first], &held->locks[first + count], (held->count - first) * sizeof *held->locks);
    courier_await(&unanswered);
    return window_flush(window);
}

bool window_ensure_lock(mpi_window *window, int32_t rank)
{
    if (window->has_locked_all && !holds(window, rank))
        acquire(window, (window_lock){rank, window->lock_all_type});
    return holds(window, rank);
}

int MPI_Win_lock(int lock_type, int rank, int assertion, MPI_Win win)
{
    ENTER_WINDOW(win);
    CHECK(EXPECT(lock_type == MPI_LOCK_SHARED || lock_type == MPI_LOCK_EXCLUSIVE, MPI_ERR_LOCKTYPE, "it is %d",
                 lock_type));
    CHECK(expect_assertion(assertion, MPI_MODE_NOCHECK));
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    CHECK(expect_rank(rank, call.comm->local.size, MPI_ERR_RANK));
    CHECK(EXPECT(!holds(window, rank) && !window->has_locked_all && !window->started, MPI_ERR_RMA_SYNC,
                 "an epoch for rank %d is open already", rank));
    acquire(window, (window_lock){rank, assertion ? 0 : lock_type});
    return MPI_SUCCESS;
}

int MPI_Win_unlock(int rank, MPI_Win win)
{
    ENTER_WINDOW(win);
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    CHECK(
        EXPECT(holds(window, rank) && !window->has_locked_all, MPI_ERR_RMA_SYNC, "rank %d has not been locked", rank));
    return conclude(call.comm, release(window, place_of(&window->held, rank), 1));
}

/* Only memory that this rank can load from is locked at once. Other targets are locked when they are first used. */
int MPI_Win_lock_all(int assertion, MPI_Win win)
{
    ENTER_WINDOW(win);
    CHECK(expect_assertion(assertion, MPI_MODE_NOCHECK));
    CHECK(EXPECT(window->held.count == 0 && !window->started, MPI_ERR_RMA_SYNC, "an epoch of access is open already"));
    window->has_locked_all = true;
    window->lock_all_type = assertion ? 0 : MPI_LOCK_SHARED;
    for (int32_t rank = 0; window->shared && rank < call.comm->local.size; rank++)
        window_ensure_lock(window, rank);
    window_ensure_lock(window, call.comm->local.rank);
    return MPI_SUCCESS;
}

int MPI_Win_unlock_all(MPI_Win win)
{
    ENTER_WINDOW(win);
    CHECK(EXPECT(window->has_locked_all, MPI_ERR_RMA_SYNC, "there was no MPI_Win_lock_all"));
    window->has_locked_all = false;
    return conclude(call.comm, release(window, 0, window->held.count));
}

/* A program may wait for a change to its memory in a loop on these calls, so they serve orders and let time pass. */
static void serve_orders(void)
{
    if (!transfer_progress())
        transfer_poll_in_vain();
}

/* Each completes the accesses to all targets. Those that fetch nothing are complete here as soon as they start. */
static int flush(mpi_window *window, bool is_local)
{
    TRY(EXPECT(window->held.count > 0, MPI_ERR_RMA_SYNC, "no rank has been locked"));
    if (window->unanswered == 0)
        serve_orders();
    courier_await(&window->unanswered_fetches);
    return is_local ? MPI_SUCCESS : window_flush(window);
}

static int flush_one(mpi_window *window, int rank, bool is_local)
{
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    TRY(expect_rank(rank, window->comm->local.size, MPI_ERR_RANK));
    return flush(window, is_local);
}

int MPI_Win_flush(int rank, MPI_Win win)
{
    ENTER_WINDOW(win);
    return conclude(call.comm, flush_one(window, rank, false));
}

int MPI_Win_flush_local(int rank, MPI_Win win)
{
    ENTER_WINDOW(win);
    return conclude(call.comm, flush_one(window, rank, true));
}

int MPI_Win_flush_all(MPI_Win win)
{
    ENTER_WINDOW(win);
    return conclude(call.comm, flush(window, false));
}

int MPI_Win_flush_local_all(MPI_Win win)
{
    ENTER_WINDOW(win);
    return conclude(call.comm, flush(window, true));
}

int MPI_Win_sync(MPI_Win win)
{
    ENTER_WINDOW(win);
    serve_orders();
    return MPI_SUCCESS;
}
