/* Linpack's kernels on one accelerator, and the operations on blocks of a matrix that both placements use. */
#ifndef MARTLET_LINPACK_GPU_PROGRAM_H
#define MARTLET_LINPACK_GPU_PROGRAM_H

#include "linpack/gpu/parameters.h"
#include "linpack/kernels.h"
#include "node/accelerator.h"

#define KERNEL_ID(name) KERNEL_##name,
typedef enum { EACH_LU_KERNEL(KERNEL_ID) KERNEL_COUNT } kernel_id;

typedef struct {
    accelerator *device;
    lu_precision precision;
    int64_t element_bytes;
    void *kernels[KERNEL_COUNT];
} gpu_program;

martlet_status gpu_program_load(accelerator *device, lu_precision precision, gpu_program *program);
processor_kind gpu_processor_kind(const accelerator *device);

/* Where work is queued. */
typedef struct {
    const gpu_program *program;
    stream_id stream;
} gpu_queue;

/* A matrix on the device, from some corner on. */
typedef struct {
    void *memory;
    matrix_view view;
} gpu_block;

static inline gpu_block block_by_rows(accelerator_memory memory, int64_t pitch)
{
    return (gpu_block){memory.handle, {0, {pitch}, {1}}};
}

static inline gpu_block block_by_columns(accelerator_memory memory, int64_t pitch)
{
    return (gpu_block){memory.handle, {0, {1}, {pitch}}};
}

/* Not for a tiled axis. */
static inline gpu_block block_from(gpu_block block, int64_t row, int64_t column)
{
    block.view.offset += row * block.view.rows.step + column * block.view.columns.step;
    return block;
}

/* A panel's tiles, as they travel, from `offset` elements into some memory. */
static inline gpu_block block_of_tiles(accelerator_memory memory, int64_t offset, const lu_panel *panel)
{
    return (gpu_block){memory.handle, {offset, {1, panel->tile_rows, panel_tile_pitch(panel)}, {panel->tile_rows}}};
}

/* A launch. The sizes mean what the kernel says, and blocks that it has no use for are left out. */
typedef struct {
    kernel_id kernel;
    int64_t items;
    gpu_block a, b, c;
    int64_t rows, columns, first, second;
} gpu_call;

void gpu_launch(gpu_queue queue, gpu_call call);
void gpu_copy(gpu_queue queue, gpu_block from, gpu_block to, int64_t rows, int64_t columns);

/* c, of m x n, and a, of m x k. The three are all by rows or all by columns. */
typedef struct {
    gpu_block a, b, c;
    int64_t m, n, k;
    bool replaces;  /* c = a b, where otherwise c -= a b */
    bool is_update; /* so that the precision may allow rounded operands */
} gpu_product;

void gpu_multiply(gpu_queue queue, gpu_product product);

/* b = inverse(the unit lower triangle of l) b. */
void gpu_solve_lower(gpu_queue queue, gpu_block l, gpu_block b, int64_t rows, int64_t columns);

#endif
