#include "linpack/cpu/matrix.h"

#include <stdlib.h>

/* Sets all but the memory. */
static lu_matrix outline(const compute_device *device, const lu_layout *layout, cpu_update_kind update)
{
    static const strip_kernels *const on_strips[ISA_COUNT] = {ISA_VARIANTS(FORMAT_NAMED(lu_strip_kernels))};
    static const tile_kernels *const on_tiles[ISA_COUNT] = {ISA_VARIANTS(FORMAT_NAMED(lu_tile_kernels))};
    const cpu_options *cpu = cpu_device_options(device);
    int64_t rows = axis_local_length(&layout->rows);
    int64_t borrowed_u_row = round_up(rows, LU_TILE) + LU_TILE;
    int64_t paired_u_row = borrowed_u_row + (layout->rows.ranks > 1 ? layout_block_pitch(layout) : 0);
    bool is_paired = update == UPDATE_BUILTIN && cpu_update_format(cpu->isa, layout->precision) == FORMAT_BF16;
    int64_t used_tiles = ceil_div(paired_u_row + (is_paired ? layout_block_pitch(layout) / 2 : 0), LU_TILE);
    return (lu_matrix){
        .cpu = cpu,
        .on_strips = on_strips[cpu->isa],
        .on_tiles = on_tiles[cpu->isa],
        .in_pairs = is_paired ? BF16_VARIANT(lu_pair_kernels) : NULL,
        .layout = *layout,
        .update = update,
        .rows = rows,
        .borrowed_u_row = borrowed_u_row,
        .paired_u_row = paired_u_row,
        .stored_rows = (used_tiles | 1) * LU_TILE, /* odd, so that neighbouring strips use different cache sets */
    };
}

static int64_t most_strips(const lu_matrix *matrix)
{
    return layout_local_blocks(&matrix->layout) *
           ceil_div(layout_block_pitch(&matrix->layout), matrix_widest_strip(matrix));
}

static int64_t storage_bytes(const lu_matrix *matrix)
{
    return matrix->stored_rows * layout_row_bytes(&matrix->layout, (range){0, layout_local_blocks(&matrix->layout)});
}

static int64_t panel_u_elements(const lu_matrix *matrix)
{
    int64_t half = layout_block_pitch(&matrix->layout) / 2 + LU_TILE;
    return half * half;
}

static int64_t scratch_elements(const lu_matrix *matrix)
{
    return matrix_scratch_per_thread(matrix) * matrix->cpu->threads;
}

int64_t cpu_matrix_bytes(const compute_device *device, const lu_layout *layout, cpu_update_kind update)
{
    lu_matrix matrix = outline(device, layout, update);
    return storage_bytes(&matrix) + most_strips(&matrix) * (int64_t)sizeof(cpu_strip) +
           (panel_u_elements(&matrix) + scratch_elements(&matrix)) * (int64_t)sizeof(lu_real);
}

/* A block's strips are as equal as can be, since a strip of one vector is slow to update. */
static void cut_into_strips(lu_matrix *matrix)
{
    int64_t lanes = matrix->on_strips->lanes;
    lu_real *next = matrix->storage.data;
    int64_t count = 0;
    for (int64_t block = 0; block < layout_local_blocks(&matrix->layout); block++) {
        int64_t vectors = round_up(range_size(layout_block_columns(&matrix->layout, block)), LU_TILE) / lanes;
        int64_t strips = ceil_div(vectors * lanes, matrix_widest_strip(matrix));
        for (int64_t s = 0; s < strips; s++) {
            int64_t width = (vectors / strips + (s < vectors % strips)) * lanes;
            matrix->strips[count++] = (cpu_strip){next, width};
            next += width * matrix->stored_rows;
        }
        matrix->first_strip[block + 1] = count;
    }
}

static martlet_status allocate(lu_matrix *matrix)
{
    const lu_layout *layout = &matrix->layout;
    MARTLET_TRY(memory_block_create(storage_bytes(matrix), &matrix->storage));
    MARTLET_TRY(MEMORY_NEW(matrix->strips, most_strips(matrix)));
    MARTLET_TRY(MEMORY_NEW(matrix->first_strip, layout_local_blocks(layout) + 1));
    MARTLET_TRY(MEMORY_NEW(matrix->panel_u, panel_u_elements(matrix)));
    MARTLET_TRY(MEMORY_NEW(matrix->searches, matrix->cpu->threads));
    MARTLET_TRY(MEMORY_NEW(matrix->scratch, scratch_elements(matrix)));
    matrix->candidate = memory_allocate(candidate_bytes(layout, layout->columns.block_size), 1);
    return matrix->candidate ? MARTLET_OK : MARTLET_FAILED;
}

martlet_status cpu_matrix_create(compute_device *device, const lu_layout *layout, cpu_update_kind update,
                                 lu_matrix **matrix)
{
    lu_matrix *made = NULL;
    MARTLET_TRY(MEMORY_NEW(made, 1));
    *made = outline(device, layout, update);
    made->device = device;
    if (allocate(made) != MARTLET_OK) {
        cpu_matrix_destroy(device, made);
        return MARTLET_FAILED;
    }
    cut_into_strips(made);
    *matrix = made;
    return MARTLET_OK;
}

void cpu_matrix_destroy(compute_device *device, lu_matrix *matrix)
{
    (void)device;
    memory_block_destroy(&matrix->storage);
    free(matrix->strips);
    free(matrix->first_strip);
    free(matrix->panel_u);
    free(matrix->searches);
    free(matrix->scratch);
    free(matrix->candidate);
    free(matrix);
}
