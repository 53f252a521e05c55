#include "linpack/gpu/hybrid.h"

#include "base/memory.h"
#include "linpack/gpu/pipeline.h"
#include "linpack/gpu/split.h"

#include <math.h>
#include <stdlib.h>

enum { HOST = 0, MOST_PROVIDERS = 1 + MOST_ACCELERATORS, MOST_UPDATES = LU_PANELS_IN_FLIGHT * (LU_SECTIONS + 1) };

/* An update is split only once it can start, when most is known about who will be free. */
typedef struct {
    device_event held; /* what the schedule waits for; 0 in a free entry */
    device_order order;
    range blocks;
    lu_panel panel;
    bool is_split;
    double flops[MOST_PROVIDERS]; /* of each one's part, while it is unfinished */
    device_event host_part;
    streamed_part parts[MOST_ACCELERATORS];
} shared_update;

typedef struct {
    compute_device base;
    lu_kernels kernels;
    hybrid_options options;
    compute_device *host;
    int count; /* of accelerators */
    gpu_program programs[MOST_ACCELERATORS];

    streamed_matrix matrix;
    gpu_pipeline pipelines[MOST_ACCELERATORS];
    provider providers[MOST_PROVIDERS];
    double done[MOST_PROVIDERS];
    double earlier_busy[MOST_ACCELERATORS][STREAM_COUNT];
    shared_update updates[MOST_UPDATES]; /* a ring */
    int64_t oldest, next;
} hybrid_device;

static void start_part(hybrid_device *self, shared_update *update, int who, range rows, double now)
{
    const lu_layout *layout = &self->matrix.layout;
    lu_panel part = update->panel;
    part.below = rows;
    update->flops[who] = layout_update_flops(layout, update->blocks, &part);
    if (update->flops[who] == 0) {
        provider_passed_over(&self->providers[who]);
        return;
    }
    provider_begin(&self->providers[who], update->flops[who], now);
    self->done[who] += update->flops[who];
    range columns = {layout_first_column(layout, update->blocks.begin),
                     layout_first_column(layout, update->blocks.end)};
    if (who == HOST)
        update->host_part = self->options.host.kernels->update(self->host, self->matrix.matrix, update->blocks, &part,
                                                               (device_order){update->order.queue});
    else
        update->parts[who - 1] = (streamed_part){update->panel, rows, columns};
}

/* The host comes first, since its kernels take a panel's rows from the top. */
static void split_update(hybrid_device *self, shared_update *update)
{
    const lu_panel *panel = &update->panel;
    double flops = layout_update_flops(&self->matrix.layout, update->blocks, panel);
    update->is_split = true;
    if (flops == 0)
        return;
    double now = self->options.clock();
    double fractions[MOST_PROVIDERS];
    split_work(self->providers, 1 + self->count, flops, update->order.queue == QUEUE_URGENT, now, fractions);
    double tiles = (double)ceil_div(range_size(panel->below), panel->tile_rows);
    double dealt = 0;
    range rows = {0, panel->below.begin};
    for (int who = 0; who <= self->count; who++) {
        dealt += fractions[who];
        int64_t end = who < self->count ? panel->below.begin + llround(dealt * tiles) * panel->tile_rows : INT64_MAX;
        rows = (range){rows.end, min64(end, panel->below.end)};
        start_part(self, update, who, rows, now);
    }
}

static bool is_complete(compute_device *device, device_event event)
{
    compute_device *host = ((hybrid_device *)device)->host;
    return host->ops->is_complete(host, event);
}

static bool part_is_finished(hybrid_device *self, const shared_update *update, int who)
{
    if (who == HOST)
        return is_complete(&self->base, update->host_part);
    const streamed_part *part = &update->parts[who - 1];
    return part_is_queued(part) && accelerator_is_complete(self->programs[who - 1].device, part->last);
}

/* Returns whether the update is done. */
static bool advance_update(hybrid_device *self, shared_update *update)
{
    for (int i = 0; !update->is_split && i < DEVICE_MOST_WAITS; i++)
        if (!is_complete(&self->base, update->order.after[i]))
            return false;
    if (!update->is_split)
        split_update(self, update);
    bool is_done = true;
    for (int who = 0; who <= self->count; who++) {
        if (update->flops[who] > 0 && who != HOST)
            pipeline_feed(&self->pipelines[who - 1], &update->parts[who - 1]);
        if (update->flops[who] > 0 && part_is_finished(self, update, who)) {
            provider_finish(&self->providers[who], update->flops[who], self->options.clock());
            update->flops[who] = 0;
        }
        is_done &= update->flops[who] == 0;
    }
    return is_done;
}

/* Urgent updates get free slots first, and then the oldest. */
static void attend(void *context)
{
    hybrid_device *self = context;
    for (int queue = QUEUE_URGENT; queue >= QUEUE_BULK; queue--) {
        for (int64_t i = self->oldest; i < self->next; i++) {
            shared_update *update = &self->updates[i % MOST_UPDATES];
            if (update->held && (int)update->order.queue == queue && advance_update(self, update)) {
                self->host->ops->let_go(self->host, update->held);
                update->held = 0;
            }
        }
    }
    while (self->oldest < self->next && !self->updates[self->oldest % MOST_UPDATES].held)
        self->oldest++;
}

static void work(compute_device *device)
{
    hybrid_device *self = (hybrid_device *)device;
    attend(self);
    self->host->ops->work(self->host);
}

static device_event update(compute_device *device, lu_matrix *matrix, range blocks, const lu_panel *panel,
                           device_order order)
{
    (void)matrix;
    hybrid_device *self = (hybrid_device *)device;
    while (self->next - self->oldest == MOST_UPDATES)
        work(device);
    device_event held = self->host->ops->hold(self->host);
    self->updates[self->next++ % MOST_UPDATES] = (shared_update){held, order, blocks, *panel};
    return held;
}

static void drive(compute_device *device, void (*schedule)(void *context), void *context)
{
    hybrid_device *self = (hybrid_device *)device;
    self->host->ops->set_duty(self->host, (device_duty){attend, self, self->options.has_feeder});
    self->host->ops->drive(self->host, schedule, context);
    self->host->ops->set_duty(self->host, (device_duty){0});
}

static void pin_for_all(hybrid_device *self, device_buffer buffer, void (*action)(accelerator *, device_buffer))
{
    for (int i = 0; i < self->count; i++)
        action(self->programs[i].device, buffer);
}

static martlet_status allocate(compute_device *device, int64_t bytes, device_buffer *buffer)
{
    hybrid_device *self = (hybrid_device *)device;
    MARTLET_TRY(self->host->ops->allocate(self->host, bytes, buffer));
    pin_for_all(self, *buffer, accelerator_pin);
    return MARTLET_OK;
}

static void release(compute_device *device, device_buffer *buffer)
{
    hybrid_device *self = (hybrid_device *)device;
    pin_for_all(self, *buffer, accelerator_unpin);
    self->host->ops->release(self->host, buffer);
}

static lu_footprint footprint(const compute_device *device, const lu_layout *layout)
{
    lu_backend host = ((const hybrid_device *)device)->options.host;
    return host.kernels->footprint(host.device, layout);
}

static void destroy_matrix(compute_device *device, lu_matrix *matrix)
{
    hybrid_device *self = (hybrid_device *)device;
    for (int i = 0; i < self->count; i++)
        pipeline_destroy(&self->pipelines[i]);
    pin_for_all(self, self->matrix.storage.memory, accelerator_unpin);
    self->options.host.kernels->destroy_matrix(self->host, matrix);
}

static void start_afresh(hybrid_device *self)
{
    for (int who = 0; who <= self->count; who++) {
        self->providers[who] = (provider){self->options.rates[who], self->options.rates[who]};
        self->done[who] = 0;
        for (stream_id stream = 0; who != HOST && stream < STREAM_COUNT; stream++)
            self->earlier_busy[who - 1][stream] = accelerator_busy_seconds(self->programs[who - 1].device, stream);
    }
}

static martlet_status create_matrix(compute_device *device, const lu_layout *layout, lu_matrix **matrix)
{
    hybrid_device *self = (hybrid_device *)device;
    const lu_kernels *kernels = self->options.host.kernels;
    lu_matrix *made = NULL;
    MARTLET_TRY(kernels->create_matrix(self->host, layout, &made));
    self->matrix = (streamed_matrix){*layout, kernels, made, kernels->storage(made)};
    pin_for_all(self, self->matrix.storage.memory, accelerator_pin);
    start_afresh(self);
    martlet_status status = MARTLET_OK;
    for (int i = 0; status == MARTLET_OK && i < self->count; i++)
        status = pipeline_create(&self->programs[i], &self->matrix, &self->pipelines[i]);
    if (status == MARTLET_OK)
        *matrix = made;
    else
        destroy_matrix(device, made);
    return status;
}

/* An accelerator's time is that of its busiest stream. */
static lu_tally tally(compute_device *device, lu_matrix *matrix, double flops)
{
    hybrid_device *self = (hybrid_device *)device;
    lu_tally sum = self->options.host.kernels->tally(self->host, matrix, flops);
    for (int i = 0; i < self->count; i++) {
        accelerator *member = self->programs[i].device;
        double seconds = 0;
        for (stream_id stream = 0; stream < STREAM_COUNT; stream++) {
            accelerator_finish(member, stream);
            seconds = fmax(seconds, accelerator_busy_seconds(member, stream) - self->earlier_busy[i][stream]);
        }
        sum.update_rate += seconds > 0 ? self->done[i + 1] / seconds : 0;
        sum.flops[gpu_processor_kind(member)] += self->done[i + 1];
        sum.flops[PROCESSOR_CPU] -= self->done[i + 1];
    }
    return sum;
}

static void destroy(compute_device *device)
{
    free(device);
}

martlet_status hybrid_create(const hybrid_options *options, lu_backend *backend)
{
    static const device_ops ops = {allocate, release, drive, is_complete, work, destroy};
    hybrid_device *self = NULL;
    MARTLET_TRY(MEMORY_NEW(self, 1));
    self->base.ops = &ops;
    self->options = *options;
    self->host = options->host.device;
    self->count = options->accelerators.count;
    self->kernels = *options->host.kernels;
    self->kernels.footprint = footprint;
    self->kernels.create_matrix = create_matrix;
    self->kernels.destroy_matrix = destroy_matrix;
    self->kernels.update = update;
    self->kernels.tally = tally;
    martlet_status status = MARTLET_OK;
    for (int i = 0; status == MARTLET_OK && i < self->count; i++)
        status = gpu_program_load(options->accelerators.members[i], options->host.precision, &self->programs[i]);
    if (status == MARTLET_OK)
        *backend = (lu_backend){&self->base, &self->kernels, options->host.precision, .solves_are_urgent = true};
    else
        free(self);
    return status;
}
