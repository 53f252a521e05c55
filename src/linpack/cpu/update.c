/* The trailing update, cut into pieces: groups of strips whose U fits in a core's cache, by bands of rows. */
#include "linpack/cpu/matrix.h"

#include <cblas.h>
#include <math.h>
#include <omp.h>

#define GEMM _Generic((lu_real)0, double : cblas_dgemm, float : cblas_sgemm)

/* A piece is short enough to keep messages moving, and long enough to pay for taking it from the queue. In FP64: */
enum { FEWEST_PIECE_FLOPS = 4000000, MOST_PIECE_FLOPS = 50000000 };
/* A group reuses each tile of L once for every strip. */
enum { FEWEST_GROUP_STRIPS = 3, MOST_GROUP_STRIPS = 16 };

typedef struct {
    lu_matrix *matrix;
    strip_update whole;
    int64_t groups, bands;
} update_job;

/* One thread to a call. */
static void update_by_blas(const lu_matrix *matrix, const strip_update *update)
{
    int64_t l_pitch = round_up(update->depth, LU_TILE);
    lu_real *l = update->scratch;
    for (int64_t row = 0; row < update->l.count * LU_TILE; row += LU_TILE)
        matrix->on_strips->transpose(tile_element(update->l, row, 0), LU_TILE, l_pitch, LU_TILE, l + row * l_pitch,
                                     l_pitch);
    for (const cpu_strip *strip = update->strips; strip < update->strips + update->strip_count; strip++)
        GEMM(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)(update->l.count * LU_TILE), (int)strip->width,
             (int)update->depth, -1, l, (int)l_pitch, strip_row(*strip, update->u_row), (int)strip->width, 1,
             strip_row(*strip, update->c_row), (int)strip->width);
}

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
    lu_matrix *matrix = job->matrix;
    part.scratch = matrix->scratch + piece->thread * matrix_scratch_per_thread(matrix);
    double start = omp_get_wtime();
    if (matrix->update == UPDATE_BLAS)
        update_by_blas(matrix, &part);
    else
        (matrix->in_pairs ? matrix->in_pairs->update_strips : matrix->on_strips->update_strips)(&part);
    matrix->update_nanoseconds += (int64_t)(1e9 * (omp_get_wtime() - start));
}

/* U takes half of the cache at most. Where they can, threads get whole groups, and so keep the same columns. */
static int64_t builtin_groups(const strip_update *whole, int64_t u_bytes, const cpu_options *cpu)
{
    int64_t for_cache = ceil_div(u_bytes, cpu->cache_bytes / 2);
    int64_t needed = clamp64(for_cache, ceil_div(whole->strip_count, MOST_GROUP_STRIPS), whole->strip_count);
    return max64(needed, min64(round_up(needed, cpu->threads), whole->strip_count / FEWEST_GROUP_STRIPS));
}

static void cut_for_builtin(update_job *job, int64_t columns)
{
    const cpu_options *cpu = job->matrix->cpu;
    double flops = 2.0 * (double)(job->whole.l.count * LU_TILE * job->whole.depth) * (double)columns;
    int64_t operand_bytes = (int64_t)sizeof(lu_real) / (job->matrix->in_pairs ? 2 : 1);
    double speed = (double)sizeof(double) / (double)operand_bytes;
    double piece_flops = fmin(fmax(flops / (2 * cpu->threads), speed * FEWEST_PIECE_FLOPS), speed * MOST_PIECE_FLOPS);
    job->groups = builtin_groups(&job->whole, columns * job->whole.depth * operand_bytes, cpu);
    job->bands = min64((int64_t)ceil(flops / piece_flops / (double)job->groups), job->whole.l.count);
}

static void cut_for_blas(update_job *job, int64_t columns)
{
    job->groups = min64(ceil_div(columns, BLAS_PIECE_ROWS), job->whole.strip_count);
    job->bands = ceil_div(job->whole.l.count * LU_TILE, BLAS_PIECE_ROWS);
}

device_event cpu_update(compute_device *device, lu_matrix *matrix, range blocks, const lu_panel *panel,
                        device_order order)
{
    range strips = matrix_strips(matrix, blocks);
    range tiles_below = {panel_diagonal_tiles(panel), panel_tiles(panel)};
    update_job job = {
        .matrix = matrix,
        .whole = {.l = tile_slice(panel_all_tiles(matrix, panel), tiles_below, 0),
                  .depth = panel->width,
                  .strips = matrix->strips + strips.begin,
                  .strip_count = range_size(strips),
                  .u_row = matrix->in_pairs ? matrix->paired_u_row : matrix_u_row(matrix, panel),
                  .c_row = panel->below.begin},
    };
    int64_t columns = layout_row_bytes(&matrix->layout, blocks) / (int64_t)sizeof(lu_real);
    matrix->update_flops += layout_update_flops(&matrix->layout, blocks, panel);
    if (matrix->update == UPDATE_BLAS)
        cut_for_blas(&job, columns);
    else
        cut_for_builtin(&job, columns);
    return cpu_submit(device, (cpu_job){update_piece, CPU_ARGUMENTS(job), .pieces = job.groups * job.bands}, order);
}
