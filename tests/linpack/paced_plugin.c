#include "linpack/paced_plugin.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

static const double latency_seconds = 5e-6;

extern paced_plugin martlet_plugin;

struct plugin_device {
    paced_device *pace;
    double free_at[STREAM_COUNT];
};

static martlet_status occupy(plugin_device *device, stream_id stream, double seconds)
{
    double start = fmax(device->free_at[stream], martlet_plugin.now);
    double end = device->free_at[stream] = start + latency_seconds + seconds;
    for (long tick = lround(start / martlet_plugin.tick);
         tick < lround(end / martlet_plugin.tick) && tick < PACED_TICKS; tick++)
        device->pace->activity[tick] |= 1 << stream;
    return MARTLET_OK;
}

static martlet_status count(int *devices)
{
    *devices = PACED_DEVICES;
    return MARTLET_OK;
}

static martlet_status describe(int index, plugin_device_info *info)
{
    *info = (plugin_device_info){"a paced test device", "", 1e9, 1e9, true};
    return MARTLET_OK;
}

static martlet_status open_device(int index, plugin_device **device)
{
    MARTLET_TRY(MEMORY_NEW(*device, 1));
    (*device)->pace = martlet_plugin.devices[index];
    return MARTLET_OK;
}

static void close_device(plugin_device *device)
{
    free(device);
}

static martlet_status allocate(plugin_device *device, int64_t bytes, void **memory)
{
    *memory = device;
    return MARTLET_OK;
}

static void forget(plugin_device *device, void *handle)
{
}

static martlet_status compile(plugin_device *device, const char *source, void **program)
{
    return MARTLET_OK;
}

static martlet_status find_kernel(plugin_device *device, void *program, const char *name, void **kernel)
{
    return MARTLET_OK;
}

static martlet_status copy(plugin_device *device, stream_id stream, const plugin_copy *runs, bool to_device)
{
    return occupy(device, stream, (double)(runs->bytes * runs->count) / device->pace->link);
}

static martlet_status launch(plugin_device *device, stream_id stream, const plugin_launch *call)
{
    return occupy(device, stream, 0);
}

static martlet_status multiply(plugin_device *device, stream_id stream, const plugin_multiply *product)
{
    double flops = 2 * (double)(product->m * product->n * product->k);
    device->pace->flops += flops;
    return occupy(device, stream, flops / device->pace->rate);
}

/* A mark is the time at which it is reached. */
static martlet_status make_mark(plugin_device *device, stream_id stream, void **mark)
{
    double *time = *mark = malloc(sizeof *time);
    *time = fmax(device->free_at[stream], martlet_plugin.now);
    return MARTLET_OK;
}

static martlet_status wait_for_mark(plugin_device *device, stream_id stream, void *mark)
{
    device->free_at[stream] = fmax(device->free_at[stream], *(double *)mark);
    return MARTLET_OK;
}

static martlet_status poll_mark(plugin_device *device, void *mark, bool *reached)
{
    *reached = *(double *)mark <= martlet_plugin.now;
    return MARTLET_OK;
}

static double seconds_between(plugin_device *device, void *earlier, void *later)
{
    return *(double *)later - *(double *)earlier;
}

static void release_mark(plugin_device *device, void *mark)
{
    free(mark);
}
// NOLINTEND(misc-unused-parameters)

paced_plugin martlet_plugin = {{PLUGIN_ABI, count, describe, open_device, close_device, allocate, forget, NULL, compile,
                                find_kernel, forget, copy, launch, multiply, make_mark, wait_for_mark, poll_mark,
                                seconds_between, release_mark}};
