/* Making and freeing windows, and their memory. */
#include "sim/mpi/annotation.h"
#include "sim/mpi/comm_create.h"
#include "sim/mpi/errhandler.h"
#include "sim/mpi/heap.h"
#include "sim/mpi/info.h"
#include "sim/mpi/window/window.h"

static int check_part(const mpi_comm *comm, window_part own, MPI_Info info, const MPI_Win *win)
{
    TRY(comm_expect_intra(comm));
    TRY(EXPECT(own.size >= 0, MPI_ERR_SIZE, "the size is %ld", own.size));
    TRY(EXPECT(own.disp_unit > 0, MPI_ERR_DISP, "the unit of displacement is %d", own.disp_unit));
    TRY(info_check_hints(info));
    return EXPECT_POINTER(win);
}

static mpi_window *window_create(mpi_comm *parent, int flavor, window_part own, MPI_Win *win)
{
    mpi_window *window = object_create(KIND_WINDOW, sizeof *window);
    *window = (mpi_window){window->object, comm_derive(parent, parent->peers), own, flavor, MPI_WIN_UNIFIED};
    errhandler_set(window->comm, MPI_ERRORS_ARE_FATAL);
    window->comm->window = *win = object_grant(&window->object);
    listener_start(&window->listener, window->comm->context, private_tag(TAG_ORDER), window_hear);
    return window;
}

int MPI_Win_create(void *base, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, MPI_Win *win)
{
    ENTER_COMM(comm);
    window_part own = {base, size, disp_unit};
    CHECK(check_part(call.comm, own, info, win));
    CHECK(EXPECT(base || size == 0 || current_job.no_data, MPI_ERR_BASE, "the base is NULL"));
    window_create(call.comm, MPI_WIN_FLAVOR_CREATE, own, win);
    return MPI_SUCCESS;
}

int MPI_Win_allocate(MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void *baseptr, MPI_Win *win)
{
    ENTER_COMM(comm);
    window_part own = {NULL, size, disp_unit};
    CHECK(check_part(call.comm, own, info, win));
    void **memory = baseptr;
    GIVE(memory, own.base = heap_allocate(size));
    window_create(call.comm, MPI_WIN_FLAVOR_ALLOCATE, own, win);
    return MPI_SUCCESS;
}

/* NULL unless the ranks are on one node. */
static window_part *allocate_together(const rank_set *ranks, window_part *parts)
{
    int64_t table = round_up(ranks->size * (int64_t)sizeof *parts, _Alignof(max_align_t));
    int64_t total = table;
    for (int32_t i = 0; i < ranks->size; i++) {
        if (current_job.node_of_rank[set_member(ranks, i)] != running_rank->node) {
            heap_free(parts);
            return NULL;
        }
        total += parts[i].size;
    }
    parts = heap_resize(parts, total);
    for (int32_t i = 0; i < ranks->size; i++)
        parts[i].base = i == 0 ? (char *)parts + table : parts[i - 1].base + parts[i - 1].size;
    return parts;
}

int MPI_Win_allocate_shared(MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void *baseptr, MPI_Win *win)
{
    ENTER_COMM(comm);
    const rank_team *team = &call.comm->local;
    window_part own = {NULL, size, disp_unit};
    CHECK(check_part(call.comm, own, info, win));
    CHECK(EXPECT_POINTER(baseptr));
    window_part *parts = team->rank == 0 ? HEAP_NEW(window_part, team->size) : NULL;
    courier_gather(call.comm, &own, parts, sizeof own);
    if (parts)
        parts = allocate_together(team->members, parts);
    courier_broadcast(call.comm, &parts, sizeof(void *), 0);
    CHECK(EXPECT(parts, MPI_ERR_RMA_SHARED, "the ranks are not all on one node"));
    *(void **)baseptr = parts[team->rank].base;
    window_create(call.comm, MPI_WIN_FLAVOR_SHARED, parts[team->rank], win)->shared = parts;
    return MPI_SUCCESS;
}

int MPI_Win_shared_query(MPI_Win win, int rank, MPI_Aint *size, int *disp_unit, void *baseptr)
{
    ENTER_WINDOW(win);
    CHECK(EXPECT(window->shared, MPI_ERR_RMA_FLAVOR, "the window is not a shared one"));
    if (rank == MPI_PROC_NULL)
        for (rank = 0; rank + 1 < call.comm->local.size && window->shared[rank].size == 0;)
            rank++;
    CHECK(expect_rank(rank, call.comm->local.size, MPI_ERR_RANK));
    void **memory = baseptr;
    GIVE(size, window->shared[rank].size);
    GIVE(disp_unit, window->shared[rank].disp_unit);
    GIVE(memory, window->shared[rank].base);
    return MPI_SUCCESS;
}

int MPI_Win_create_dynamic(MPI_Info info, MPI_Comm comm, MPI_Win *win)
{
    ENTER_COMM(comm);
    window_part own = {MPI_BOTTOM, 0, 1};
    CHECK(check_part(call.comm, own, info, win));
    window_create(call.comm, MPI_WIN_FLAVOR_DYNAMIC, own, win);
    return MPI_SUCCESS;
}

int MPI_Win_attach(MPI_Win win, void *base, MPI_Aint size)
{
    ENTER_WINDOW(win);
    CHECK(EXPECT(window->flavor == MPI_WIN_FLAVOR_DYNAMIC, MPI_ERR_RMA_FLAVOR, "the window is not a dynamic one"));
    CHECK(EXPECT(size >= 0, MPI_ERR_SIZE, "the size is %ld", size));
    HEAP_GROW(window->attached, window->attached_count);
    window->attached[window->attached_count++] = (range){(MPI_Aint)base, (MPI_Aint)base + size};
    return MPI_SUCCESS;
}

int MPI_Win_detach(MPI_Win win, const void *base)
{
    ENTER_WINDOW(win);
    for (int i = 0; i < window->attached_count; i++) {
        if (window->attached[i].begin == (MPI_Aint)base) {
            window->attached[i] = window->attached[--window->attached_count];
            return MPI_SUCCESS;
        }
    }
    return conclude(call.comm, FAIL(MPI_ERR_BASE, "no memory is attached at this address"));
}

static void window_destroy(mpi_window *window)
{
    if (window->flavor == MPI_WIN_FLAVOR_ALLOCATE)
        heap_free(window->own.base);
    if (window->comm->local.rank == 0)
        heap_free(window->shared);
    heap_free(window->attached);
    heap_free(window->held.locks);
    heap_free(window->queue.locks);
    comm_release(window->comm);
    object_destroy(&window->object);
}

int MPI_Win_free(MPI_Win *win)
{
    ENTER();
    mpi_window *window;
    CHECK(EXPECT_POINTER(win));
    CHECK(window_find(*win, &window, &call.comm));
    CHECK(EXPECT(window->held.count == 0 && !window->started && !window->is_posted, MPI_ERR_RMA_SYNC,
                 "an epoch has not been ended"));
    CHECK(annotations_delete(*win));
    CHECK(window_flush(window));
    courier_barrier(window->comm);
    listener_stop(&window->listener);
    courier_await(&window->sends);
    window_destroy(object_revoke(&window->object, win));
    return MPI_SUCCESS;
}
