#include "linpack/gpu/pipeline.h"

#include <math.h>

/* The vendor's multiply may want a copy of its operands. */
static double elements_for_each_slot(double memory, int64_t element_bytes)
{
    return memory / (double)element_bytes / (PIPELINE_SLOTS + 2);
}

int64_t pipeline_widest_block(double memory, int64_t element_bytes)
{
    return (int64_t)sqrt(elements_for_each_slot(memory, element_bytes) / 3);
}

/* A slot holds rows x columns of C, and `depth` times their sum of L and U. */
static void choose_patch(gpu_pipeline *self, double depth)
{
    const lu_layout *layout = &self->host->layout;
    const plugin_device_info *info = &accelerator_describe(self->program.device)->info;
    int64_t tile = layout_tile(layout);
    double room = elements_for_each_slot(fmin(info->memory, info->largest_allocation), layout->element_bytes);
    int64_t section = lu_blocks_per_section(layout) * layout_block_pitch(layout);
    int64_t columns = (int64_t)fmin(sqrt(depth * depth + room) - depth, (double)min64(section, LU_PATCH_COLUMNS));
    self->most_columns = max64(columns, self->host->storage.widest_strip);
    double rows = (room - depth * (double)self->most_columns) / (depth + (double)self->most_columns);
    rows = fmin(rows, (double)min64(axis_local_length(&layout->rows) + tile, LU_PATCH_ROWS));
    self->most_rows = max64((int64_t)rows / tile, 1) * tile;
}

martlet_status pipeline_create(const gpu_program *program, const streamed_matrix *host, gpu_pipeline *self)
{
    *self = (gpu_pipeline){*program, host};
    int64_t depth = layout_block_pitch(&host->layout) + 1; /* with a tile's spare column */
    int64_t bytes = host->layout.element_bytes;
    choose_patch(self, (double)depth);
    for (int i = 0; i <= PIPELINE_SLOTS; i++) {
        pipeline_slot *slot = i < PIPELINE_SLOTS ? &self->slots[i] : &self->work;
        if (accelerator_allocate(program->device, self->most_rows * self->most_columns * bytes, &slot->c) !=
                MARTLET_OK ||
            accelerator_allocate(program->device, self->most_rows * depth * bytes, &slot->l) != MARTLET_OK ||
            accelerator_allocate(program->device, depth * self->most_columns * bytes, &slot->u) != MARTLET_OK)
            return MARTLET_FAIL(MARTLET_FAILED, "%s; a smaller NB needs less", martlet_message());
    }
    return MARTLET_OK;
}

void pipeline_destroy(gpu_pipeline *self)
{
    for (int i = 0; self->program.device && i <= PIPELINE_SLOTS; i++) {
        pipeline_slot *slot = i < PIPELINE_SLOTS ? &self->slots[i] : &self->work;
        accelerator_release(self->program.device, &slot->c);
        accelerator_release(self->program.device, &slot->l);
        accelerator_release(self->program.device, &slot->u);
    }
    *self = (gpu_pipeline){0};
}

/* Some rows and columns of the host's matrix, and where their strips lie end to end on the device. */
typedef struct {
    range rows, columns;
    accelerator_memory memory;
} staged_patch;

typedef enum { COPY_IN, COPY_OUT, UNPACK_U, SUBTRACT_PRODUCT } patch_step;

static void step_run(const gpu_pipeline *self, const staged_patch *patch, patch_step step, int64_t column,
                     lu_strip_run run)
{
    const lu_storage *storage = &self->host->storage;
    int64_t bytes = self->program.element_bytes;
    int64_t rows = range_size(patch->rows);
    int64_t before = column - patch->columns.begin;
    int64_t columns = run.width * run.count;
    plugin_copy copy = {
        .host = buffer_at(storage->memory, (column * storage->height + patch->rows.begin * run.width) * bytes),
        .memory = patch->memory.handle,
        .offset = before * rows * bytes,
        .bytes = rows * run.width * bytes,
        .count = run.count,
        .host_pitch = storage->height * run.width * bytes,
        .device_pitch = rows * run.width * bytes,
    };
    gpu_queue queue = {&self->program, STREAM_BULK};
    gpu_block strips = {patch->memory.handle, {before * rows, {run.width}, {1, run.width, rows * run.width}}};
    gpu_block plain = block_from(
        block_by_rows(step == UNPACK_U ? self->work.u : self->work.c, range_size(patch->columns)), 0, before);
    if (step == COPY_IN)
        accelerator_copy_in(self->program.device, STREAM_IN, copy);
    else if (step == COPY_OUT)
        accelerator_copy_out(self->program.device, STREAM_OUT, copy);
    else if (step == UNPACK_U)
        gpu_copy(queue, strips, plain, rows, columns);
    else
        gpu_launch(queue, (gpu_call){KERNEL_subtract_block, rows * columns, plain, strips, .rows = rows, columns});
}

static void step_patch(const gpu_pipeline *self, const staged_patch *patch, patch_step step)
{
    for (range left = patch->columns; range_size(left) > 0;) {
        lu_strip_run run = self->host->kernels->strips_at(self->host->matrix, left);
        step_run(self, patch, step, left.begin, run);
        left.begin += run.width * run.count;
    }
}

/* Takes whole strips, and about an equal part of those that are left. */
static int64_t end_of_group(const gpu_pipeline *self, range columns)
{
    int64_t even = ceil_div(range_size(columns), ceil_div(range_size(columns), self->most_columns));
    int64_t width = min64(even + self->host->storage.widest_strip - 1, self->most_columns);
    range left = {columns.begin, min64(columns.begin + width, columns.end)};
    for (lu_strip_run run = {0, 1}; run.count > 0 && range_size(left) > 0; left.begin += run.width * run.count)
        run = self->host->kernels->strips_at(self->host->matrix, left);
    return left.begin;
}

static void copy_l(const gpu_pipeline *self, const lu_panel *panel, range rows, accelerator_memory to)
{
    const lu_layout *layout = &self->host->layout;
    int64_t first = panel_diagonal_tiles(panel) + (rows.begin - panel->below.begin) / panel->tile_rows;
    int64_t begin = panel_tile_offset(layout, panel, first);
    int64_t end = panel_tile_offset(layout, panel, first + ceil_div(range_size(rows), panel->tile_rows));
    accelerator_copy_in(self->program.device, STREAM_IN,
                        (plugin_copy){buffer_at(panel->buffer, begin), to.handle, 0, end - begin, 1});
}

static device_event queue_patch(gpu_pipeline *self, const streamed_part *part, range rows, const pipeline_slot *slot)
{
    accelerator *device = self->program.device;
    gpu_queue queue = {&self->program, STREAM_BULK};
    const lu_panel *panel = &part->panel;
    int64_t u_row = panel_u_row(&self->host->layout, panel, self->host->storage.borrowed_u_row);
    staged_patch c = {rows, {part->columns.begin, part->group_end}, slot->c};
    staged_patch u = {{u_row, u_row + panel->width}, c.columns, slot->u};
    bool needs_u = self->u_owner != part || rows.begin == part->rows.begin;
    self->u_owner = part;

    accelerator_mark(device, STREAM_IN);
    if (needs_u)
        step_patch(self, &u, COPY_IN);
    copy_l(self, panel, rows, slot->l);
    step_patch(self, &c, COPY_IN);
    accelerator_after(device, STREAM_BULK, accelerator_mark_busy(device, STREAM_IN));

    accelerator_mark(device, STREAM_BULK);
    if (needs_u)
        step_patch(self, &u, UNPACK_U);
    int64_t columns = range_size(c.columns);
    gpu_block l = block_by_rows(self->work.l, layout_block_pitch(&self->host->layout));
    gpu_copy(queue, block_of_tiles(slot->l, 0, panel), l, range_size(rows), panel->width);
    gpu_multiply(queue, (gpu_product){l, block_by_rows(self->work.u, columns), block_by_rows(self->work.c, columns),
                                      range_size(rows), columns, panel->width, .replaces = true, .is_update = true});
    step_patch(self, &c, SUBTRACT_PRODUCT);
    accelerator_after(device, STREAM_OUT, accelerator_mark_busy(device, STREAM_BULK));

    accelerator_mark(device, STREAM_OUT);
    step_patch(self, &c, COPY_OUT);
    return accelerator_mark_busy(device, STREAM_OUT);
}

void pipeline_feed(gpu_pipeline *self, streamed_part *part)
{
    while (!part_is_queued(part)) {
        pipeline_slot *slot = &self->slots[self->next_slot];
        if (!accelerator_is_complete(self->program.device, slot->emptied))
            return;
        if (part->group_end <= part->columns.begin) {
            part->group_end = end_of_group(self, part->columns);
            part->next_row = part->rows.begin;
        }
        int64_t left = part->rows.end - part->next_row;
        int64_t height = round_up(ceil_div(left, ceil_div(left, self->most_rows)), part->panel.tile_rows);
        range rows = {part->next_row, part->next_row + min64(height, left)};
        part->last = slot->emptied = queue_patch(self, part, rows, slot);
        self->next_slot = (self->next_slot + 1) % PIPELINE_SLOTS;
        part->next_row = rows.end;
        if (rows.end == part->rows.end)
            part->columns.begin = part->group_end;
    }
}
