/* The trailing update, cut into pieces: groups of strips whose U fits in a core's cache, by bands of rows. */
#include "linpack/cpu/matrix.h"

#include <math.h>

/* A piece is short enough to keep messages moving, and long enough to pay for taking it from the queue. */
enum { FEWEST_PIECE_FLOPS = 4000000, MOST_PIECE_FLOPS = 50000000 };
/* A group reuses each tile of L once for every strip. */
enum { FEWEST_GROUP_STRIPS = 3, MOST_GROUP_STRIPS = 16 };

typedef struct {
    const lu_matrix *matrix;
    strip_update whole;
    int64_t groups, bands;
} update_job;

static void update_piece(const void *arguments, const cpu_piece *piece)
{
    const update_job *job = arguments;
    range strips = range_part((range){0, job->whole.strip_count}, piece->index / job->bands, job->groups);
    range tiles = range_part((range){0, job->whole.l.count}, piece->index % job->bands, job->bands);
    strip_update part = job->whole;
    part.strips += strips.begin;
    part.strip_count = range_size(strips);
    part.l = tile_slice(part.l, tiles, 0);
    part.c_row += tiles.begin * LU_TILE;
    if (job->matrix->update == UPDATE_BLAS)
        blas_update_strips(job->matrix, &part, piece->thread);
    else
        job->matrix->on_strips->update_strips(&part);
}

/* U takes half of the cache at most. Where they can, threads get whole groups, and so keep the same columns. */
static int64_t builtin_groups(const strip_update *whole, int64_t columns, const cpu_options *cpu)
{
    int64_t for_cache = ceil_div(columns * whole->depth * (int64_t)sizeof(double), cpu->cache_bytes / 2);
    int64_t needed = clamp64(for_cache, ceil_div(whole->strip_count, MOST_GROUP_STRIPS), whole->strip_count);
    return max64(needed, min64(round_up(needed, cpu->threads), whole->strip_count / FEWEST_GROUP_STRIPS));
}

static void cut_for_builtin(update_job *job, int64_t columns)
{
    const cpu_options *cpu = job->matrix->cpu;
    double flops = 2.0 * (double)(job->whole.l.count * LU_TILE * job->whole.depth) * (double)columns;
    double piece_flops = fmin(fmax(flops / (2 * cpu->threads), FEWEST_PIECE_FLOPS), MOST_PIECE_FLOPS);
    job->groups = builtin_groups(&job->whole, columns, cpu);
    job->bands = min64((int64_t)ceil(flops / piece_flops / (double)job->groups), job->whole.l.count);
}

static void cut_for_blas(update_job *job, int64_t columns)
{
    job->groups = min64(ceil_div(columns, BLAS_PIECE_ROWS), job->whole.strip_count);
    job->bands = ceil_div(job->whole.l.count * LU_TILE, BLAS_PIECE_ROWS);
}

device_event cpu_update(lu_matrix *matrix, range blocks, const lu_panel *panel, device_order order)
{
    range strips = matrix_strips(matrix, blocks);
    range tiles_below = {panel_diagonal_tiles(panel), panel_tiles(panel)};
    update_job job = {
        .matrix = matrix,
        .whole = {.l = tile_slice(panel_all_tiles(matrix, panel), tiles_below, 0),
                  .depth = panel->width,
                  .strips = matrix->strips + strips.begin,
                  .strip_count = range_size(strips),
                  .u_row = matrix_u_row(matrix, panel),
                  .c_row = panel->below.begin},
    };
    int64_t columns = layout_row_bytes(&matrix->layout, blocks) / (int64_t)sizeof(double);
    if (matrix->update == UPDATE_BLAS)
        cut_for_blas(&job, columns);
    else
        cut_for_builtin(&job, columns);
    return cpu_submit(matrix->device, (cpu_job){update_piece, CPU_ARGUMENTS(job), .pieces = job.groups * job.bands},
                      order);
}
