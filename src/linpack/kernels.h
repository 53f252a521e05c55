/*
 * All that the Linpack schedule asks of a device. A kernel that returns an event only queues its work. Structs are
 * copied when it is called; what they point to must stay as it is until the event completes.
 */
#ifndef MARTLET_LINPACK_KERNELS_H
#define MARTLET_LINPACK_KERNELS_H

#include "linpack/layout.h"
#include "linpack/system.h"

/*
 * The local block columns are cut into fixed sections. Each follows its own chain of events from panel to panel, so
 * one section's rows are exchanged while another is updated, and no step ends in a barrier.
 */
enum { LU_SECTIONS = 8, LU_PANELS_IN_FLIGHT = 2 };

/* The most that is streamed at once: enough for a GPU's full rate, and wide, as each group of columns needs L again. */
enum { LU_PATCH_ROWS = 2048, LU_PATCH_COLUMNS = 8192 };

static inline int64_t lu_blocks_per_section(const lu_layout *layout)
{
    return ceil_div(layout_local_blocks(layout), layout->is_one_section ? 1 : LU_SECTIONS);
}

/* One rank's part of [A|b], in whatever form its device likes. */
typedef struct lu_matrix lu_matrix;

/* What ranks that factor a panel together say to each other. Both block, and belong on the schedule's thread. */
typedef struct lu_pivot_exchange {
    /* Copies the diagonal block's tiles from the rank that holds them. */
    void (*share_diagonal)(const struct lu_pivot_exchange *exchange, const lu_panel *panel);
    /* Replaces this rank's candidate by the best of all ranks'. */
    void (*choose_pivot)(const struct lu_pivot_exchange *exchange, lu_candidate *candidate);
} lu_pivot_exchange;

/* Rows of some block columns in a message buffer, layout_row_bytes apart. */
typedef struct {
    device_buffer buffer;
    int64_t first_slot, count;
    const int64_t *local_rows; /* where each of them lives in the matrix */
} lu_row_list;

/* The rows that a panel's swaps bring to this rank. */
typedef struct {
    device_buffer pivot_rows;
    const int64_t *slots;  /* which of them is each row of the diagonal block */
    lu_row_list displaced; /* rows that left the diagonal block for this rank's rows below it */
} lu_arrivals;

/*
 * Vectors are FP64. `y` has an element for each local row. `x` has layout_block_pitch elements for each local block
 * column, padded with zeros.
 */
typedef struct {
    device_buffer x, y;
} lu_vectors;

/* What the check needs of one local row, summed over the local columns. */
typedef struct {
    double product;   /* of Ax */
    double magnitude; /* of |A| */
    double b;
} lu_row_sums;

/* In bytes. Memory that a device adapts to what is free does not count. */
typedef struct {
    int64_t host, device;
} lu_footprint;

typedef enum { TRIANGLE_UPPER, TRIANGLE_LOWER } lu_triangle;

typedef enum { PROCESSOR_CPU, PROCESSOR_CUDA, PROCESSOR_OPENCL, PROCESSOR_OTHER, PROCESSOR_KINDS } processor_kind;

/* What a matrix's processors have done. */
typedef struct {
    double update_rate; /* of all together, counting only the time that each spent on updates; 0 if there were none */
    double flops[PROCESSOR_KINDS];
} lu_tally;

/* A strip is a few columns, stored row after row. The one at column c begins c * `height` elements in. */
typedef struct {
    device_buffer memory;
    int64_t height, widest_strip;
    int64_t borrowed_u_row; /* where a panel's rows of U are kept if they are another rank's */
} lu_storage;

typedef struct {
    int64_t width, count;
} lu_strip_run;

/* Those that take the device as well as the matrix are the ones that a composite device replaces. */
typedef struct {
    /* What create_matrix takes. */
    lu_footprint (*footprint)(const compute_device *device, const lu_layout *layout);
    martlet_status (*create_matrix)(compute_device *device, const lu_layout *layout, lu_matrix **matrix);
    void (*destroy_matrix)(compute_device *device, lu_matrix *matrix);
    device_event (*load)(lu_matrix *matrix, const lu_system *system, device_order order);

    /* Factors a block column into the panel's buffer. U stays in the matrix too, and so does L if the precision
       refines. Without pivoting, each row is its own pivot. `exchange` is NULL if P is 1. */
    device_event (*factor_panel)(lu_matrix *matrix, const lu_panel *panel, const lu_pivot_exchange *exchange,
                                 device_order order);
    /* The pivots of a panel that has been factored or received. Valid until the next call. */
    const int64_t *(*read_pivots)(lu_matrix *matrix, const lu_panel *panel);

    /* These three act on a range of local block columns: for the first two, if P > 1, a section at most. */
    device_event (*pack_rows)(lu_matrix *matrix, range blocks, const lu_row_list *rows, device_order order);
    /* Swaps rows and solves for the panel's rows of U. `arrivals` is NULL if P is 1: the rows are swapped in place. */
    device_event (*solve_rows)(lu_matrix *matrix, range blocks, const lu_panel *panel, const lu_arrivals *arrivals,
                               device_order order);
    /* Subtracts L times those rows of U from the rows below. */
    device_event (*update)(compute_device *device, lu_matrix *matrix, range blocks, const lu_panel *panel,
                           device_order order);

    /* y = b. Only where b lives. */
    device_event (*copy_b)(lu_matrix *matrix, const lu_vectors *vectors, device_order order);
    /* x[block] = y[block] = inverse(U or L[block, block]) y[block]. Only where that block lives. */
    device_event (*solve_diagonal)(lu_matrix *matrix, int64_t block, lu_triangle triangle, const lu_vectors *vectors,
                                   device_order order);
    /* y[local_rows] -= U or L[local_rows, block] x[block]. */
    device_event (*eliminate)(lu_matrix *matrix, int64_t block, range local_rows, const lu_vectors *vectors,
                              device_order order);

    /* Writes an lu_row_sums for each local row, from the system made afresh. */
    device_event (*sum_rows)(lu_matrix *matrix, const lu_system *system, device_buffer x, device_buffer sums,
                             device_order order);

    /* Shares out the `flops` that this rank has done. Only with the device idle. */
    lu_tally (*tally)(compute_device *device, lu_matrix *matrix, double flops);

    /* Only for a matrix in host memory, which other processors can then help to update. */
    lu_storage (*storage)(lu_matrix *matrix);
    /* The like strips that begin some padded local columns and lie within them. */
    lu_strip_run (*strips_at)(lu_matrix *matrix, range columns);
} lu_kernels;

/* A device and its kernels. */
typedef struct {
    compute_device *device;
    const lu_kernels *kernels;
    lu_precision precision;
    bool solves_are_urgent; /* other processors wait for the rows of U, so they must not queue behind updates */
} lu_backend;

#endif
