/*
 * Recursive factorisation of a panel on the device, in a copy whose rows are the diagonal block's and then this rank's
 * below it. If P is 1 the host only queues it. Otherwise it fetches each candidate for the exchange, and so blocks.
 */
#include "linpack/gpu/resident_matrix.h"

#include <math.h>

typedef struct {
    lu_matrix *matrix;
    const lu_panel *panel;
    const lu_pivot_exchange *exchange;
    gpu_queue queue;
    gpu_block work;
    int64_t rows, first_row; /* the second is the diagonal block's, in the whole matrix */
    bool holds_diagonal;
} panel_work;

typedef enum { TO_HOST, FROM_HOST } panel_direction;

/* Moves the diagonal block, or the rows below it, between a block of the whole panel and the panel's buffer. */
static void move_tiles(const lu_matrix *matrix, gpu_queue queue, const lu_panel *panel, gpu_block whole, bool is_below,
                       panel_direction direction)
{
    range tiles =
        is_below ? (range){panel_diagonal_tiles(panel), panel_tiles(panel)} : (range){0, panel_diagonal_tiles(panel)};
    int64_t rows = is_below ? range_size(panel->below) : panel->width;
    int64_t begin = panel_tile_offset(&matrix->layout, panel, tiles.begin);
    int64_t bytes = panel_tile_offset(&matrix->layout, panel, tiles.end) - begin;
    accelerator_memory area = matrix->areas[AREA_TILES];
    gpu_block plain = block_from(whole, is_below ? panel->width : 0, 0);
    if (direction == FROM_HOST) {
        upload(queue, buffer_at(panel->buffer, begin), area, 0, bytes);
        gpu_copy(queue, block_of_tiles(area, 0, panel), plain, rows, panel->width);
        return;
    }
    int64_t padded_rows = range_size(tiles) * panel->tile_rows;
    int64_t padded_columns = round_up(panel->width, panel->tile_rows);
    gpu_launch(queue, (gpu_call){KERNEL_copy_block, padded_rows * padded_columns, plain, block_of_tiles(area, 0, panel),
                                 .rows = padded_rows, padded_columns, rows, panel->width});
    download(queue, buffer_at(panel->buffer, begin), area, 0, bytes);
}

/* Like a factorisation, this uses the tiles' area, and so the urgent stream. */
gpu_queue resident_begin_with(lu_matrix *matrix, const lu_panel *panel, device_order order)
{
    int64_t slot = panel->index % LU_PANELS_IN_FLIGHT;
    if (matrix->panels[slot].index != panel->index) {
        gpu_queue urgent = {&matrix->program, STREAM_URGENT};
        upload(urgent, panel->buffer.host, resident_pivots(matrix, panel), 0, panel->width * (int64_t)sizeof(int64_t));
        move_tiles(matrix, urgent, panel, resident_panel_block(matrix, panel), false, FROM_HOST);
        move_tiles(matrix, urgent, panel, resident_panel_block(matrix, panel), true, FROM_HOST);
        matrix->panels[slot].index = panel->index;
        matrix->panels[slot].ready = resident_end(urgent);
    }
    gpu_queue queue = resident_begin(matrix, order);
    accelerator_after(matrix->program.device, queue.stream, matrix->panels[slot].ready);
    return queue;
}

const int64_t *resident_read_pivots(lu_matrix *matrix, const lu_panel *panel)
{
    if (!panel->buffer.is_on_device)
        return panel->buffer.host;
    accelerator_memory message = {panel->buffer.host};
    download((gpu_queue){&matrix->program, STREAM_OUT}, matrix->pivots, message, 0,
             panel->width * (int64_t)sizeof(int64_t));
    accelerator_finish(matrix->program.device, STREAM_OUT);
    return matrix->pivots;
}

/* The ranks' swaps must match even after a device has failed, so the host keeps pivots that it can vouch for. */
static void note_pivot(const panel_work *self, int64_t column, int64_t row)
{
    if (!self->panel->buffer.is_on_device)
        ((int64_t *)self->panel->buffer.host)[column] = row;
}

/* Leaves the winner on the device, with its row in the copy or -1. Returns what to add to that for its true row. */
static int64_t exchange_candidates(const panel_work *self, int64_t column)
{
    const lu_matrix *matrix = self->matrix;
    const lu_panel *panel = self->panel;
    lu_candidate *candidate = matrix->candidate;
    int64_t bytes = candidate_bytes(&matrix->layout, panel->width);
    download(self->queue, candidate, matrix->areas[AREA_CANDIDATE], 0, bytes);
    accelerator_finish(matrix->program.device, self->queue.stream);
    if (accelerator_status(matrix->program.device) != MARTLET_OK)
        *candidate = self->holds_diagonal ? (lu_candidate){0, column} : (lu_candidate){-1, -1};
    int64_t own_row = candidate->row;
    if (own_row >= panel->width)
        candidate->row = axis_global_index(&matrix->layout.rows, panel->below.begin + own_row - panel->width);
    else if (own_row >= 0)
        candidate->row += self->first_row;
    int64_t own_offer = candidate->row;

    self->exchange->choose_pivot(self->exchange, candidate);
    int64_t winner = candidate->row;
    note_pivot(self, column, winner);
    candidate->row = winner == own_offer ? own_row : -1;
    if (winner - self->first_row < panel->width)
        candidate->row = winner - self->first_row;
    upload(self->queue, candidate, matrix->areas[AREA_CANDIDATE], 0, bytes);
    return winner - candidate->row;
}

/* Both stages of the search are serial in each item, so they share the rows evenly. */
static void pivot_column(const panel_work *self, int64_t column)
{
    const accelerator_memory *areas = self->matrix->areas;
    gpu_block bids = {areas[AREA_BIDS].handle};
    gpu_block candidate = {areas[AREA_CANDIDATE].handle};
    gpu_block pivots = {resident_pivots(self->matrix, self->panel).handle};
    int64_t width = self->panel->width;
    int64_t bidders = clamp64((int64_t)sqrt((double)self->rows), 1, MOST_BIDS);
    gpu_launch(self->queue, (gpu_call){KERNEL_search_column, bidders, block_from(self->work, 0, column), bids,
                                       .rows = self->rows, .first = self->holds_diagonal ? column : width, bidders});
    gpu_launch(self->queue,
               (gpu_call){KERNEL_offer_pivot, width, self->work, bids, candidate, .columns = width, .second = bidders});
    int64_t shift = self->exchange ? exchange_candidates(self, column) : self->first_row;
    gpu_launch(self->queue,
               (gpu_call){KERNEL_place_pivot, width, self->work, pivots, candidate, .columns = width, column, shift});
}

static void factor_leaf(const panel_work *self, range columns)
{
    gpu_block corner = block_from(self->work, columns.begin, columns.begin);
    int64_t rows = self->rows - columns.begin;
    int64_t width = range_size(columns);
    for (int64_t step = 0; step < width; step++) {
        if (precision_pivots(self->matrix->layout.precision))
            pivot_column(self, columns.begin + step);
        gpu_launch(self->queue,
                   (gpu_call){KERNEL_complete_row, step > 0 ? width - step - 1 : 0, corner, .columns = width, step});
        gpu_launch(self->queue,
                   (gpu_call){KERNEL_advance_column, rows - step - 1, corner, .rows = rows, width, step + 1});
    }
}

// NOLINTNEXTLINE(misc-no-recursion): halving
static void factor_columns(const panel_work *self, range padded)
{
    int64_t end = min64(padded.end, self->panel->width);
    if (range_size(padded) == self->panel->tile_rows) {
        factor_leaf(self, (range){padded.begin, end});
        return;
    }
    int64_t middle = panel_middle_column(self->panel, padded);
    int64_t left = middle - padded.begin;
    gpu_block corner = block_from(self->work, padded.begin, padded.begin);
    gpu_block u = block_from(corner, 0, left);
    factor_columns(self, (range){padded.begin, middle});
    gpu_solve_lower(self->queue, corner, u, left, end - middle);
    gpu_multiply(self->queue, (gpu_product){block_from(corner, left, 0), u, block_from(corner, left, left),
                                            self->rows - middle, end - middle, left});
    factor_columns(self, (range){middle, padded.end});
}

static void share_diagonal(const panel_work *self)
{
    if (self->holds_diagonal)
        move_tiles(self->matrix, self->queue, self->panel, self->work, false, TO_HOST);
    accelerator_finish(self->matrix->program.device, self->queue.stream);
    self->exchange->share_diagonal(self->exchange, self->panel);
    if (!self->holds_diagonal)
        move_tiles(self->matrix, self->queue, self->panel, self->work, false, FROM_HOST);
}

/* Only what another grid column will need leaves the device. */
static void publish(const panel_work *self)
{
    const lu_matrix *matrix = self->matrix;
    const lu_panel *panel = self->panel;
    accelerator_memory pivots = resident_pivots(matrix, panel);
    if (!precision_pivots(matrix->layout.precision))
        gpu_launch(
            self->queue,
            (gpu_call){
                KERNEL_number_rows, panel->width, {pivots.handle}, .rows = panel->width, .first = self->first_row});
    download(self->queue, panel->buffer.host, pivots, 0, panel->width * (int64_t)sizeof(int64_t));
    gpu_copy(self->queue, self->work, resident_panel_block(matrix, panel), self->rows, panel->width);
    if (matrix->layout.columns.ranks > 1) {
        move_tiles(matrix, self->queue, panel, self->work, false, TO_HOST);
        move_tiles(matrix, self->queue, panel, self->work, true, TO_HOST);
    }
}

device_event resident_factor_panel(lu_matrix *matrix, const lu_panel *panel, const lu_pivot_exchange *exchange,
                                   device_order order)
{
    const lu_layout *layout = &matrix->layout;
    int64_t rows = panel->width + range_size(panel->below);
    order.queue = QUEUE_URGENT;
    panel_work self = {
        .matrix = matrix,
        .panel = panel,
        .exchange = exchange,
        .queue = resident_begin(matrix, order),
        .work = block_by_columns(matrix->areas[AREA_WORK], round_up(rows, panel->tile_rows)),
        .rows = rows,
        .first_row = axis_span(&layout->rows, panel->index).begin,
        .holds_diagonal = axis_owns(&layout->rows, panel->index),
    };
    int64_t absent = self.holds_diagonal ? 0 : panel->width;
    gpu_block stored = resident_block(matrix, panel->below.begin + absent - panel->width,
                                      axis_blocks_before(&layout->columns, panel->index));
    gpu_copy(self.queue, stored, block_from(self.work, absent, 0), rows - absent, panel->width);
    for (int64_t column = 0; column < panel->width; column++)
        note_pivot(&self, column, self.first_row + column);
    if (exchange)
        share_diagonal(&self);
    factor_columns(&self, (range){0, round_up(panel->width, panel->tile_rows)});
    int64_t kept = precision_refines(layout->precision) ? rows : panel->width;
    gpu_copy(self.queue, block_from(self.work, absent, 0), stored, kept - absent, panel->width);
    publish(&self);
    matrix->panels[panel->index % LU_PANELS_IN_FLIGHT].index = panel->index;
    return matrix->panels[panel->index % LU_PANELS_IN_FLIGHT].ready = resident_end(self.queue);
}
