/*
 * Windows. All that an origin asks of a target is an order, which the target carries out when it next waits or tests,
 * and answers. A rank knows nothing of the others' memory: displacements are scaled and checked at the target.
 */
#ifndef MARTLET_SIM_MPI_WINDOW_WINDOW_H
#define MARTLET_SIM_MPI_WINDOW_WINDOW_H

#include "sim/mpi/courier.h"

/* Private tags, on the window's own communicator. */
enum { TAG_ORDER, TAG_ANSWER, TAG_GRANT, TAG_POST, TAG_COMPLETE };

/* An order's first bytes. Those for an access are followed by its runs, and then by its data. */
typedef struct {
    enum { ORDER_UPDATE, ORDER_FETCH, ORDER_COMPARE_AND_SWAP, ORDER_LOCK, ORDER_UNLOCK } kind;
    int lock_type;
    MPI_Op op;
    MPI_Datatype unit; /* of the operation */
    int64_t displacement, run_count, bytes;
} window_order;

/* Part of a window, in bytes from an order's displacement. */
typedef struct {
    int64_t offset, bytes;
} window_run;

typedef struct {
    int32_t rank;
    int type; /* 0 for one that was taken with MPI_MODE_NOCHECK, of which its target knows nothing */
} window_lock;

typedef struct {
    window_lock *locks;
    int count;
} lock_list;

/* A rank's part of a window. */
typedef struct {
    char *base;
    MPI_Aint size;
    int disp_unit;
} window_part;

typedef struct {
    mpi_object object;
    mpi_comm *comm;
    window_part own;
    int flavor, model;
    window_part *shared; /* a shared window's parts, in a block of rank 0's that also holds their memory */
    range *attached;     /* to a dynamic window */
    int attached_count;
    uint32_t sends; /* unfinished */

    /* As an origin. */
    uint32_t unanswered, unanswered_fetches;
    int error; /* that a target has answered with */
    bool is_fenced, has_locked_all;
    int lock_all_type;
    lock_list held;          /* in order of rank */
    const rank_set *started; /* the targets of MPI_Win_start */

    /* As a target. */
    listener listener;
    bool is_posted;
    uint32_t awaited_origins;
    int holders; /* of its lock; -1 for an exclusive one */
    lock_list queue;
} mpi_window;

/* The call's errors go to `*blamed` from then on. */
int window_find(MPI_Win handle, mpi_window **window, mpi_comm **blamed);

#define ENTER_WINDOW(handle) \
    ENTER();                 \
    mpi_window *window;      \
    CHECK(window_find(handle, &window, &call.comm))

/* The value of a predefined attribute. */
const void *window_attribute(MPI_Win handle, int keyval);

static inline message_pattern window_address(const mpi_window *window, int32_t world_rank, int tag)
{
    return (message_pattern){window->comm->context, world_rank, private_tag(tag)};
}

/* Takes over the message. */
static inline void window_send(mpi_window *window, int32_t rank, int tag, sim_message *message)
{
    courier_post(window_address(window, set_member(window->comm->peers, rank), tag), message, false, &window->sends);
}

/* Waits for the answers to all accesses, and returns the first error among them. */
int window_flush(mpi_window *window);

static inline int expect_assertion(int assertion, int allowed)
{
    return EXPECT((assertion & ~allowed) == 0, MPI_ERR_ASSERT, "%#x is not an assertion for this call",
                  (unsigned)assertion);
}

/* target.c */
void window_hear(listener *self, const sim_message *message);

/* passive.c. Whether the target is locked. Under MPI_Win_lock_all, it is locked now if it has not been. */
bool window_ensure_lock(mpi_window *window, int32_t rank);

#endif
