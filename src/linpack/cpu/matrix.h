/* The CPU's form of the local matrix, and the kernels that make up its table. */
#ifndef MARTLET_LINPACK_CPU_MATRIX_H
#define MARTLET_LINPACK_CPU_MATRIX_H

#include "linpack/cpu/cpu_kernels.h"
#include "linpack/cpu/microkernels.h"
#include "node/cpu_device.h"

/* The files that include this one are compiled once for each number format. */
#define cpu_matrix_bytes FORMAT_NAMED(cpu_matrix_bytes)
#define cpu_matrix_create FORMAT_NAMED(cpu_matrix_create)
#define cpu_matrix_destroy FORMAT_NAMED(cpu_matrix_destroy)
#define cpu_load FORMAT_NAMED(cpu_load)
#define cpu_factor_panel FORMAT_NAMED(cpu_factor_panel)
#define cpu_pack_rows FORMAT_NAMED(cpu_pack_rows)
#define cpu_solve_rows FORMAT_NAMED(cpu_solve_rows)
#define cpu_update FORMAT_NAMED(cpu_update)
#define cpu_copy_b FORMAT_NAMED(cpu_copy_b)
#define cpu_solve_diagonal FORMAT_NAMED(cpu_solve_diagonal)
#define cpu_eliminate FORMAT_NAMED(cpu_eliminate)

/* One thread's result, on a cache line of its own. */
typedef struct {
    _Alignas(CACHE_LINE) lu_candidate best;
} search_slot;

/*
 * Each local block column is cut into strips. Below the local rows, every strip has a tile of spare rows, so kernels
 * may round up to whole tiles; and then, if P > 1, room for the rows of U that belong to another rank; and then, for
 * BF16, room for those rows in pairs.
 */
struct lu_matrix {
    compute_device *device;
    const cpu_options *cpu;
    const strip_kernels *on_strips;
    const tile_kernels *on_tiles;
    const pair_kernels *in_pairs; /* NULL unless the update is in BF16 */
    lu_layout layout;
    cpu_update_kind update;

    memory_block storage;
    int64_t rows, borrowed_u_row, paired_u_row, stored_rows;
    cpu_strip *strips;
    int64_t *first_strip; /* of each local block, and one entry past the last */

    lu_real *panel_u;        /* the factorisation's current block of U */
    lu_candidate *candidate; /* with room for its row */
    search_slot *searches;   /* one for each thread */
    lu_real *scratch;        /* for each thread, a piece of L as a BLAS or BF16 takes it */

    _Atomic int64_t update_nanoseconds; /* summed over threads */
    double update_flops;
};

enum { BLAS_PIECE_ROWS = 512 };

/* A BLAS wants its operands as wide as they can be. */
static inline int64_t matrix_widest_strip(const lu_matrix *matrix)
{
    return matrix->update == UPDATE_BLAS ? layout_block_pitch(&matrix->layout) : matrix->on_strips->strip_width;
}

static inline int64_t matrix_scratch_per_thread(const lu_matrix *matrix)
{
    return (matrix->update == UPDATE_BLAS ? BLAS_PIECE_ROWS : LU_TILE) * layout_block_pitch(&matrix->layout);
}

int64_t cpu_matrix_bytes(const compute_device *device, const lu_layout *layout, cpu_update_kind update);
martlet_status cpu_matrix_create(compute_device *device, const lu_layout *layout, cpu_update_kind update,
                                 lu_matrix **matrix);
void cpu_matrix_destroy(compute_device *device, lu_matrix *matrix);

static inline range matrix_strips(const lu_matrix *matrix, range blocks)
{
    return (range){matrix->first_strip[blocks.begin], matrix->first_strip[blocks.end]};
}

/* The strips of a block column of the whole matrix, which must be this rank's. */
static inline range matrix_block_strips(const lu_matrix *matrix, int64_t block)
{
    int64_t local = axis_blocks_before(&matrix->layout.columns, block);
    return matrix_strips(matrix, (range){local, local + 1});
}

/* The padded columns from one strip up to another. */
static inline int64_t matrix_columns_between(const lu_matrix *matrix, int64_t first, int64_t strip)
{
    return (matrix->strips[strip].data - matrix->strips[first].data) / matrix->stored_rows;
}

/* Where the strips keep a panel's rows of U. */
static inline int64_t matrix_u_row(const lu_matrix *matrix, const lu_panel *panel)
{
    return panel_u_row(&matrix->layout, panel, matrix->borrowed_u_row);
}

static inline tile_run panel_all_tiles(const lu_matrix *matrix, const lu_panel *panel)
{
    lu_real *first = buffer_at(panel->buffer, panel_tile_offset(&matrix->layout, panel, 0));
    return (tile_run){first, panel_tile_pitch(panel), panel_tiles(panel)};
}

/* load.c */
device_event cpu_load(lu_matrix *matrix, const lu_system *system, device_order order);
/* panel.c */
device_event cpu_factor_panel(lu_matrix *matrix, const lu_panel *panel, const lu_pivot_exchange *exchange,
                              device_order order);
/* rows.c */
device_event cpu_pack_rows(lu_matrix *matrix, range blocks, const lu_row_list *rows, device_order order);
device_event cpu_solve_rows(lu_matrix *matrix, range blocks, const lu_panel *panel, const lu_arrivals *arrivals,
                            device_order order);
/* update.c */
device_event cpu_update(compute_device *device, lu_matrix *matrix, range blocks, const lu_panel *panel,
                        device_order order);
/* vectors.c */
device_event cpu_copy_b(lu_matrix *matrix, const lu_vectors *vectors, device_order order);
device_event cpu_solve_diagonal(lu_matrix *matrix, int64_t block, lu_triangle triangle, const lu_vectors *vectors,
                                device_order order);
device_event cpu_eliminate(lu_matrix *matrix, int64_t block, range local_rows, const lu_vectors *vectors,
                           device_order order);

#endif
