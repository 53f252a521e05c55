/* Moving rows, and solving for a panel's rows of U. Each strip is swapped and solved in one visit. */
#include "linpack/cpu/matrix.h"

#include <string.h>

typedef struct {
    lu_matrix *matrix;
    range strips;
    int64_t row_elements; /* in a message buffer */
    lu_row_list listed;   /* to pack; or displaced rows to put in place */
    lu_real *pivot_rows;
    const int64_t *pivot_slots;
    int64_t width;
    tile_run l;
    swap_sequence swaps;
} rows_job;

static rows_job job_for(lu_matrix *matrix, range blocks)
{
    return (rows_job){
        .matrix = matrix,
        .strips = matrix_strips(matrix, blocks),
        .row_elements = layout_row_bytes(&matrix->layout, blocks) / (int64_t)sizeof(lu_real),
    };
}

/* Each strip fetches the next one's rows, which pays if the same thread does both. */
static int64_t piece_count(const rows_job *job)
{
    enum { COLUMNS_PER_PIECE = 192 };
    int64_t wanted = round_up(ceil_div(job->row_elements, COLUMNS_PER_PIECE), job->matrix->cpu->threads);
    return min64(wanted, range_size(job->strips));
}

typedef enum { PACK, UNPACK } copy_direction;

/* Copies one row between some strips and its slot in a message buffer, and fetches the row that is copied later. */
static void copy_row(const rows_job *job, range strips, copy_direction direction, lu_real *slot, int64_t row,
                     int64_t later_row)
{
    slot += matrix_columns_between(job->matrix, job->strips.begin, strips.begin);
    for (int64_t s = strips.begin; s < strips.end; s++) {
        cpu_strip strip = job->matrix->strips[s];
        for (int64_t j = 0; j < strip.width; j += LU_TILE)
            __builtin_prefetch(strip_row(strip, later_row) + j);
        lu_real *stored = strip_row(strip, row);
        memcpy(direction == PACK ? slot : stored, direction == PACK ? stored : slot, strip.width * sizeof(lu_real));
        slot += strip.width;
    }
}

static void copy_listed_rows(const rows_job *job, range strips, copy_direction direction)
{
    enum { ROWS_AHEAD = 2 };
    const lu_row_list *list = &job->listed;
    for (int64_t i = 0; i < list->count; i++) {
        lu_real *slot = (lu_real *)list->buffer.host + (list->first_slot + i) * job->row_elements;
        copy_row(job, strips, direction, slot, list->local_rows[i],
                 list->local_rows[min64(i + ROWS_AHEAD, list->count - 1)]);
    }
}

static void pack_strips(const void *arguments, const cpu_piece *piece)
{
    const rows_job *job = arguments;
    copy_listed_rows(job, range_part(job->strips, piece->index, piece->count), PACK);
}

device_event cpu_pack_rows(lu_matrix *matrix, range blocks, const lu_row_list *rows, device_order order)
{
    rows_job job = job_for(matrix, blocks);
    job.listed = *rows;
    return cpu_submit(matrix->device, (cpu_job){pack_strips, CPU_ARGUMENTS(job), .pieces = piece_count(&job)}, order);
}

static void unpack_strips(const rows_job *job, range strips)
{
    copy_listed_rows(job, strips, UNPACK);
    for (int64_t i = 0; i < job->width; i++) {
        int64_t row = job->swaps.first_row + i;
        copy_row(job, strips, UNPACK, job->pivot_rows + job->pivot_slots[i] * job->row_elements, row, row + 1);
    }
}

static void solve_strips(const void *arguments, const cpu_piece *piece)
{
    const rows_job *job = arguments;
    const cpu_strip *strips = job->matrix->strips;
    range share = range_part(job->strips, piece->index, piece->count);
    if (job->pivot_rows)
        unpack_strips(job, share);
    for (int64_t s = share.begin; s < share.end; s++) {
        bool next_is_alike = s + 1 < job->strips.end && strips[s + 1].width == strips[s].width;
        job->matrix->on_strips->solve_strip(strips[s], job->swaps, job->l, next_is_alike ? strips[s + 1].data : NULL);
        if (job->matrix->in_pairs)
            job->matrix->in_pairs->pair_rows(strips[s], job->swaps.first_row, job->width, job->matrix->paired_u_row);
    }
}

device_event cpu_solve_rows(lu_matrix *matrix, range blocks, const lu_panel *panel, const lu_arrivals *arrivals,
                            device_order order)
{
    rows_job job = job_for(matrix, blocks);
    job.width = panel->width;
    job.l = tile_slice(panel_all_tiles(matrix, panel), (range){0, panel_diagonal_tiles(panel)}, 0);
    bool swaps_in_place = !arrivals && precision_pivots(matrix->layout.precision);
    job.swaps = (swap_sequence){panel->buffer.host, matrix_u_row(matrix, panel), swaps_in_place ? panel->width : 0};
    if (arrivals) {
        job.listed = arrivals->displaced;
        job.pivot_rows = arrivals->pivot_rows.host;
        job.pivot_slots = arrivals->slots;
    }
    return cpu_submit(matrix->device, (cpu_job){solve_strips, CPU_ARGUMENTS(job), .pieces = piece_count(&job)}, order);
}
