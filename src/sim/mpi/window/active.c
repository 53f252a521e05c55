/* Epochs in which the target takes part: fences, and post, start, complete and wait. */
#include "sim/mpi/group.h"
#include "sim/mpi/intern.h"
#include "sim/mpi/window/window.h"

static void signal_each(mpi_window *window, const rank_set *ranks, int tag)
{
    for (int32_t i = 0; i < ranks->size; i++)
        courier_post(window_address(window, set_member(ranks, i), tag), courier_wrap(NULL, 0, 0), false,
                     &window->sends);
}

static void expect_each(const mpi_window *window, const rank_set *ranks, int tag, uint32_t *unfinished)
{
    for (int32_t i = 0; i < ranks->size; i++)
        courier_expect(window_address(window, set_member(ranks, i), tag), unfinished);
}

int MPI_Win_fence(int assertion, MPI_Win win)
{
    ENTER_WINDOW(win);
    CHECK(expect_assertion(assertion, MPI_MODE_NOSTORE | MPI_MODE_NOPUT | MPI_MODE_NOPRECEDE | MPI_MODE_NOSUCCEED));
    CHECK(EXPECT(window->held.count == 0 && !window->started && !window->is_posted, MPI_ERR_RMA_SYNC,
                 "an epoch of another kind is open"));
    courier_await(&window->unanswered);
    courier_barrier(window->comm);
    window->is_fenced = !(assertion & MPI_MODE_NOSUCCEED);
    return conclude(call.comm, window_flush(window));
}

int MPI_Win_post(MPI_Group group, int assertion, MPI_Win win)
{
    ENTER_WINDOW(win);
    const rank_set *origins;
    CHECK(group_find(group, &origins));
    CHECK(expect_assertion(assertion, MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT));
    CHECK(EXPECT(!window->is_posted, MPI_ERR_RMA_SYNC, "the window has been posted already"));
    window->is_posted = true;
    expect_each(window, origins, TAG_COMPLETE, &window->awaited_origins);
    if (!(assertion & MPI_MODE_NOCHECK))
        signal_each(window, origins, TAG_POST);
    return MPI_SUCCESS;
}

int MPI_Win_start(MPI_Group group, int assertion, MPI_Win win)
{
    ENTER_WINDOW(win);
    const rank_set *targets;
    CHECK(group_find(group, &targets));
    CHECK(expect_assertion(assertion, MPI_MODE_NOCHECK));
    CHECK(EXPECT(!window->started && window->held.count == 0, MPI_ERR_RMA_SYNC, "an epoch of access is open already"));
    window->started = set_slice(targets, 0, targets->size);
    uint32_t unposted = 0;
    if (!(assertion & MPI_MODE_NOCHECK))
        expect_each(window, targets, TAG_POST, &unposted);
    courier_await(&unposted);
    return MPI_SUCCESS;
}

int MPI_Win_complete(MPI_Win win)
{
    ENTER_WINDOW(win);
    CHECK(EXPECT(window->started, MPI_ERR_RMA_SYNC, "there was no MPI_Win_start"));
    courier_await(&window->unanswered);
    signal_each(window, window->started, TAG_COMPLETE);
    intern_release(window->started);
    window->started = NULL;
    return conclude(call.comm, window_flush(window));
}

int MPI_Win_wait(MPI_Win win)
{
    ENTER_WINDOW(win);
    CHECK(EXPECT(window->is_posted, MPI_ERR_RMA_SYNC, "there was no MPI_Win_post"));
    courier_await(&window->awaited_origins);
    window->is_posted = false;
    return MPI_SUCCESS;
}

int MPI_Win_test(MPI_Win win, int *flag)
{
    ENTER_WINDOW(win);
    CHECK(EXPECT(window->is_posted, MPI_ERR_RMA_SYNC, "there was no MPI_Win_post"));
    transfer_progress();
    GIVE(flag, window->awaited_origins == 0);
    window->is_posted = !*flag;
    if (window->is_posted)
        transfer_poll_in_vain();
    return MPI_SUCCESS;
}
