/* Recursive factorisation of a panel, in the buffer and the form in which it is then sent and multiplied. */
#include "linpack/cpu/panel.h"

#include <string.h>

typedef enum { INTO_TILES, INTO_STRIPS } copy_direction;

/* Copies between some tiles and the block column's strips, from one of their rows on. */
static void copy_tiles(const panel_work *work, range which, int64_t first_row, copy_direction direction)
{
    const lu_matrix *matrix = work->matrix;
    range strips = matrix_block_strips(matrix, work->panel.index);
    for (int64_t tile = which.begin; tile < which.end; tile++) {
        lu_real *in_tile = tile_element(work->tiles, tile * LU_TILE, 0);
        for (int64_t s = strips.begin; s < strips.end; s++) {
            cpu_strip strip = matrix->strips[s];
            lu_real *in_strip = strip_row(strip, first_row + (tile - which.begin) * LU_TILE);
            for (int64_t i = 0; i < strip.width * LU_TILE; i += LU_TILE) { /* too many streams for the hardware */
                __builtin_prefetch(in_strip + LU_TILE * strip.width + i);
                __builtin_prefetch(in_tile + work->tiles.pitch + i, 1);
            }
            if (direction == INTO_TILES)
                matrix->on_strips->transpose(in_strip, strip.width, LU_TILE, strip.width, in_tile, LU_TILE);
            else
                matrix->on_strips->transpose(in_tile, LU_TILE, strip.width, LU_TILE, in_strip, strip.width);
            in_tile += strip.width * LU_TILE;
        }
    }
}

static void copy_share_below(const panel_work *work, int part, int parts, copy_direction direction)
{
    int64_t first = panel_diagonal_tiles(&work->panel);
    range share = crew_share(work, first, part, parts);
    copy_tiles(work, share, work->panel.below.begin + (share.begin - first) * LU_TILE, direction);
}

static void load_share_below(void *context, int part, int parts)
{
    copy_share_below(context, part, parts, INTO_TILES);
}

static void store_share_below(void *context, int part, int parts)
{
    copy_share_below(context, part, parts, INTO_STRIPS);
}

static void copy_diagonal(const panel_work *work, copy_direction direction)
{
    range tiles = {0, panel_diagonal_tiles(&work->panel)};
    copy_tiles(work, tiles, matrix_u_row(work->matrix, &work->panel), direction);
}

static void load_diagonal(const panel_work *work)
{
    int64_t width = work->panel.width;
    copy_diagonal(work, INTO_TILES);
    for (int64_t row = width; row < round_up(width, LU_TILE); row++) /* the last tile took in rows from below */
        for (int64_t column = 0; column < width; column++)
            *tile_element(work->tiles, row, column) = 0;
}

/* One level of the recursion, once its left half is factored. */
typedef struct {
    const panel_work *work;
    range left, right;
} halves;

/* Solves for U above the right half, in strips one tile wide that the update then reads. */
static void solve_share(void *context, int part, int parts)
{
    const halves *level = context;
    const strip_kernels *kernels = level->work->matrix->on_strips;
    int64_t depth = range_size(level->left);
    range rows = {level->left.begin / LU_TILE, level->left.end / LU_TILE};
    range share = range_part((range){0, range_size(level->right) / LU_TILE}, part, parts);
    for (int64_t s = share.begin; s < share.end; s++) {
        cpu_strip strip = {level->work->matrix->panel_u + s * depth * LU_TILE, LU_TILE};
        tile_run u = tile_slice(level->work->tiles, rows, level->right.begin + s * LU_TILE);
        for (int64_t t = 0; t < u.count; t++)
            kernels->transpose(u.data + t * u.pitch, LU_TILE, LU_TILE, LU_TILE, strip_row(strip, t * LU_TILE), LU_TILE);
        kernels->solve_strip(strip, (swap_sequence){0}, tile_slice(level->work->tiles, rows, level->left.begin), NULL);
        for (int64_t t = 0; t < u.count; t++)
            kernels->transpose(strip_row(strip, t * LU_TILE), LU_TILE, LU_TILE, LU_TILE, u.data + t * u.pitch, LU_TILE);
    }
}

static void update_share(void *context, int part, int parts)
{
    const halves *level = context;
    const panel_work *work = level->work;
    range share = crew_share(work, level->right.begin / LU_TILE, part, parts);
    work->matrix->on_tiles->update_tiles(tile_slice(work->tiles, share, level->left.begin), range_size(level->left),
                                         range_size(level->right), work->matrix->panel_u);
}

// NOLINTNEXTLINE(misc-no-recursion): halving, so at most eleven deep
static void factor_columns(const panel_work *work, range columns)
{
    enum { SOLVED_COLUMNS_PER_THREAD = 32 };
    if (range_size(columns) == LU_TILE) {
        factor_leaf(work, columns.begin);
        return;
    }
    int64_t middle = panel_middle_column(&work->panel, columns);
    halves level = {work, {columns.begin, middle}, {middle, columns.end}};
    factor_columns(work, level.left);
    crew_split(work->crew, range_size(level.right) / SOLVED_COLUMNS_PER_THREAD, solve_share, &level);
    split_tiles(work, update_share, &level);
    factor_columns(work, level.right);
}

static void factor(const void *arguments, const cpu_piece *piece)
{
    panel_work work = *(const panel_work *)arguments;
    work.crew = piece->crew;
    if (work.holds_diagonal)
        load_diagonal(&work);
    split_tiles(&work, load_share_below, &work);
    if (work.exchange)
        work.exchange->share_diagonal(work.exchange, &work.panel);
    factor_columns(&work, (range){0, round_up(work.panel.width, LU_TILE)});
    if (work.holds_diagonal)
        copy_diagonal(&work, INTO_STRIPS);
    if (precision_refines(work.matrix->layout.precision)) /* last, as the diagonal's padding lies over these rows */
        split_tiles(&work, store_share_below, &work);
}

device_event cpu_factor_panel(lu_matrix *matrix, const lu_panel *panel, const lu_pivot_exchange *exchange,
                              device_order order)
{
    panel_work work = {
        .matrix = matrix,
        .panel = *panel,
        .exchange = exchange,
        .tiles = panel_all_tiles(matrix, panel),
        .holds_diagonal = axis_owns(&matrix->layout.rows, panel->index),
    };
    int helpers = (int)layout_panel_threads(&matrix->layout, panel, matrix->cpu->threads) - 1;
    cpu_job job = {factor, CPU_ARGUMENTS(work), .pieces = 1, .led = true, .helpers = helpers};
    return cpu_submit(matrix->device, job, order);
}
