/* The solver's state, shared by the files that make up its schedule. */
#ifndef MARTLET_LINPACK_SCHEDULE_H
#define MARTLET_LINPACK_SCHEDULE_H

#include "linpack/broadcast.h"
#include "linpack/pivot_exchange.h"
#include "linpack/solver.h"
#include "linpack/swap_plan.h"

typedef struct {
    lu_panel panel;
    device_event factored;
    lu_broadcast broadcast;
    int reader_count;
    device_event readers[LU_SECTIONS + 1]; /* the updates that use it: each section's, and the look-ahead */
} panel_slot;

/* Serves one section at a time. */
typedef struct {
    swap_plan plan;
    device_buffer pivot_rows, displaced;
    device_event unpacked; /* after which all three may be written again */
} row_swap;

struct lu_solver {
    lu_problem problem;
    lu_layout layout;
    compute_device *device;
    const lu_kernels *kernels;
    lu_matrix *matrix;

    panel_slot slots[LU_PANELS_IN_FLIGHT];
    device_event section_updated[LU_SECTIONS];
    column_exchange pivot_exchange;
    row_swap swap;
    lu_vectors vectors;
    device_buffer row_sums;

    /* Only if the precision refines. */
    device_buffer pivots; /* of each local block column, a block apart */
    device_buffer krylov; /* GMRES's vectors */
    lu_refinement refinement;

    double started, seconds;
};

/* Where a block's part of x begins, in bytes. */
static inline int64_t lu_x_offset(const lu_layout *layout, int64_t block)
{
    return axis_blocks_before(&layout->columns, block) * layout_block_pitch(layout) * (int64_t)sizeof(double);
}

static inline int64_t lu_x_length(const lu_layout *layout)
{
    return lu_x_offset(layout, layout_panels(layout)) / (int64_t)sizeof(double);
}

static inline int64_t *lu_kept_pivots(const lu_solver *lu, int64_t block)
{
    const lu_axis *columns = &lu->layout.columns;
    return buffer_at(lu->pivots, axis_blocks_before(columns, block) * columns->block_size * (int64_t)sizeof(int64_t));
}

/* waiting.c. Every wait keeps the broadcasts moving, and lends the thread to the device between polls. */
void lu_await_event(lu_solver *lu, device_event event);
void lu_await_requests(lu_solver *lu, MPI_Request *requests, int count);
void lu_await_broadcast(lu_solver *lu, const lu_broadcast *broadcast, bool (*reached)(const lu_broadcast *));

/* row_swap.c. Both are collective over a grid column, and come after the panel has arrived. */
void lu_plan_swaps(lu_solver *lu, const lu_panel *panel);
/* Brings the panel's pivot rows to some block columns and queues the solve for their rows of U. */
device_event lu_swap_and_solve(lu_solver *lu, const lu_panel *panel, range blocks, device_queue queue,
                               device_event updated);

/* factorise.c and substitute.c. All return with the device idle. */
void lu_factorise(lu_solver *lu, range panels);
/* Finds x from the b that was factored with the matrix. */
void lu_substitute(lu_solver *lu);
/* Finds x from the y that every rank of a grid row holds. Needs the kept factors. */
void lu_solve_again(lu_solver *lu);

/* check.c. Both leave the whole rows' sums for x on every rank, and need a device that holds data. */
const lu_row_sums *lu_multiply(lu_solver *lu);
lu_accuracy lu_measure(lu_solver *lu);

/* refine.c */
int64_t lu_krylov_bytes(const lu_layout *layout);
void lu_refine(lu_solver *lu);

#endif
