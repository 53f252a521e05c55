#include "linpack/gpu/probe.h"

#include "base/memory.h"
#include "linpack/gpu/program.h"

#include <math.h>
#include <omp.h>

enum { SMALLEST_ORDER = 128, LARGEST_ORDER = 8192, DEEPEST = 1024, MOST_COPIED = 32 << 20, REPEATS = 3 };
enum { BURN_ROUNDS = 2048, MOST_BURN_ITEMS = 1 << 26 };
static const double long_enough_seconds = 0.01;

typedef struct {
    gpu_program program;
    accelerator_memory areas[3];
    memory_block host;
} probe;

/* Each queues work of some size, and returns its operations or bytes. */
typedef double (*probe_task)(const probe *self, int64_t size);

static double burn(const probe *self, int64_t items)
{
    gpu_launch((gpu_queue){&self->program, STREAM_BULK},
               (gpu_call){KERNEL_burn, items, {self->areas[0].handle}, .first = BURN_ROUNDS});
    return 2.0 * BURN_CHAINS * BURN_ROUNDS * (double)items;
}

static double multiply(const probe *self, int64_t order)
{
    gpu_product product = {block_by_rows(self->areas[0], order),
                           block_by_rows(self->areas[1], order),
                           block_by_rows(self->areas[2], order),
                           order,
                           order,
                           min64(order, DEEPEST),
                           .is_update = true};
    gpu_multiply((gpu_queue){&self->program, STREAM_BULK}, product);
    return 2 * (double)(order * order * product.k);
}

static double copy_both_ways(const probe *self, int64_t bytes)
{
    char *host = self->host.data;
    accelerator_copy_in(self->program.device, STREAM_IN, (plugin_copy){host, self->areas[0].handle, 0, bytes, 1});
    accelerator_copy_out(self->program.device, STREAM_OUT,
                         (plugin_copy){host + bytes, self->areas[1].handle, 0, bytes, 1});
    return (double)bytes;
}

/* Doubles the size until it takes long enough. The best of a few runs counts, as the first may compile something. */
static double best_rate(const probe *self, probe_task task, int64_t size, int64_t largest)
{
    for (size = min64(size, largest);; size = min64(2 * size, largest)) {
        double seconds = INFINITY;
        double amount = 0;
        for (int i = 0; i < REPEATS; i++) {
            double start = omp_get_wtime();
            amount = task(self, size);
            for (stream_id stream = 0; stream < STREAM_COUNT; stream++)
                accelerator_finish(self->program.device, stream);
            seconds = fmin(seconds, omp_get_wtime() - start);
        }
        if (seconds > long_enough_seconds || size == largest)
            return amount / seconds;
    }
}

static martlet_status measure(probe *self, int64_t order, accelerator_rates *rates)
{
    accelerator *device = self->program.device;
    int64_t bytes = order * order * self->program.element_bytes;
    int64_t copied = min64(bytes, MOST_COPIED);
    for (int i = 0; i < COUNT_OF(self->areas); i++)
        MARTLET_TRY(accelerator_allocate(device, bytes, &self->areas[i]));
    MARTLET_TRY(memory_block_create(2 * copied, &self->host));
    rates->kernel = best_rate(self, multiply, SMALLEST_ORDER, order);
    rates->peak = fmax(best_rate(self, burn, SMALLEST_ORDER, MOST_BURN_ITEMS), rates->kernel);
    device_buffer host = {self->host.data, self->host.bytes};
    accelerator_pin(device, host);
    rates->link = best_rate(self, copy_both_ways, copied, copied);
    accelerator_unpin(device, host);
    return MARTLET_OK;
}

martlet_status accelerator_probe(accelerator *device, lu_precision precision, int64_t largest_order,
                                 accelerator_rates *rates)
{
    probe self = {0};
    MARTLET_TRY(gpu_program_load(device, precision, &self.program));
    const plugin_device_info *info = &accelerator_describe(device)->info;
    double room = fmin(info->memory / 6, info->largest_allocation);
    int64_t order = clamp64((int64_t)sqrt(room / (double)self.program.element_bytes), LU_TILE_BYTES / 4,
                            info->is_host ? DEEPEST : LARGEST_ORDER);
    martlet_status status =
        measure(&self, largest_order > 0 ? min64(order, max64(largest_order, SMALLEST_ORDER)) : order, rates);
    for (int i = 0; i < COUNT_OF(self.areas); i++)
        accelerator_release(device, &self.areas[i]);
    memory_block_destroy(&self.host);
    return status;
}
