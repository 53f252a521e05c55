/* A matrix on an accelerator, and the kernels that make up its table. */
#ifndef MARTLET_LINPACK_GPU_RESIDENT_MATRIX_H
#define MARTLET_LINPACK_GPU_RESIDENT_MATRIX_H

#include "linpack/gpu/program.h"

enum { MOST_BIDS = 1024 };

typedef enum {
    AREA_MATRIX, /* by rows, so that swaps are contiguous; if P > 1, then another rank's rows of U */
    AREA_WORK,   /* the panel being factored, by columns, so that searches are */
    AREA_TILES,  /* a panel as it travels */
    AREA_PANELS, /* for each panel in flight, its diagonal block and L, by rows */
    AREA_PIVOTS = AREA_PANELS + LU_PANELS_IN_FLIGHT, /* likewise */
    AREA_ROWS = AREA_PIVOTS + LU_PANELS_IN_FLIGHT,   /* rows as they travel */
    AREA_ROW_NUMBERS,
    AREA_BIDS,
    AREA_CANDIDATE,
    AREA_X, /* one block of it */
    AREA_Y,
    AREA_COUNT
} matrix_area;

struct lu_matrix {
    gpu_program program;
    compute_device *cpu;
    lu_layout layout;
    int64_t rows, pitch;
    accelerator_memory areas[AREA_COUNT];
    struct {
        int64_t index;
        device_event ready;
    } panels[LU_PANELS_IN_FLIGHT];

    device_buffer band; /* on the host: part of a block column, while it is loaded */
    lu_candidate *candidate;
    int64_t *pivots;
    double update_flops, earlier_busy;
};

/* The queue for a kernel's work, which then waits as it was told. */
gpu_queue resident_begin(lu_matrix *matrix, device_order order);

static inline device_event resident_end(gpu_queue queue)
{
    return accelerator_mark(queue.program->device, queue.stream);
}

static inline gpu_block resident_block(const lu_matrix *matrix, int64_t row, int64_t local_block)
{
    return block_from(block_by_rows(matrix->areas[AREA_MATRIX], matrix->pitch), row,
                      layout_first_column(&matrix->layout, local_block));
}

static inline gpu_block resident_panel_block(const lu_matrix *matrix, const lu_panel *panel)
{
    return block_by_rows(matrix->areas[AREA_PANELS + panel->index % LU_PANELS_IN_FLIGHT],
                         layout_block_pitch(&matrix->layout));
}

static inline accelerator_memory resident_pivots(const lu_matrix *matrix, const lu_panel *panel)
{
    return matrix->areas[AREA_PIVOTS + panel->index % LU_PANELS_IN_FLIGHT];
}

/* Plain copies between host memory and an area. */
static inline void upload(gpu_queue queue, const void *host, accelerator_memory area, int64_t offset, int64_t bytes)
{
    accelerator_copy_in(queue.program->device, queue.stream,
                        (plugin_copy){(void *)host, area.handle, offset, bytes, 1});
}

static inline void download(gpu_queue queue, void *host, accelerator_memory area, int64_t offset, int64_t bytes)
{
    accelerator_copy_out(queue.program->device, queue.stream, (plugin_copy){host, area.handle, offset, bytes, 1});
}

/* resident_panel.c */
device_event resident_factor_panel(lu_matrix *matrix, const lu_panel *panel, const lu_pivot_exchange *exchange,
                                   device_order order);
const int64_t *resident_read_pivots(lu_matrix *matrix, const lu_panel *panel);
/* resident_begin for work that needs a panel, which is first sent to the device if it came from another rank. */
gpu_queue resident_begin_with(lu_matrix *matrix, const lu_panel *panel, device_order order);
/* resident_rows.c */
device_event resident_pack_rows(lu_matrix *matrix, range blocks, const lu_row_list *rows, device_order order);
device_event resident_solve_rows(lu_matrix *matrix, range blocks, const lu_panel *panel, const lu_arrivals *arrivals,
                                 device_order order);
device_event resident_update(compute_device *device, lu_matrix *matrix, range blocks, const lu_panel *panel,
                             device_order order);
/* resident_vectors.c */
device_event resident_copy_b(lu_matrix *matrix, const lu_vectors *vectors, device_order order);
device_event resident_solve_diagonal(lu_matrix *matrix, int64_t block, lu_triangle triangle, const lu_vectors *vectors,
                                     device_order order);
device_event resident_eliminate(lu_matrix *matrix, int64_t block, range local_rows, const lu_vectors *vectors,
                                device_order order);
/* resident_system.c. Both are done on the host before they return. */
enum { BAND_ROWS = 2048 };
device_event resident_load(lu_matrix *matrix, const lu_system *system, device_order order);
device_event resident_sum_rows(lu_matrix *matrix, const lu_system *system, device_buffer x, device_buffer sums,
                               device_order order);

#endif
