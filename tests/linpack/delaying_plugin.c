/*
 * Accelerators that do nothing until they are polled, and then advance their streams in random order, so that a missing
 * wait gives a wrong answer. Their memory is malloc's, which the sanitizers watch. MPI can take the third one's.
 */
#include "base/arith.h"
#include "base/memory.h"
#include "linpack/delaying_kernels.h"
#include "node/plugin.h"
#include "support/test.h"

#include <cblas.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

/* Stream s has reached a mark once it has done that many operations. */
typedef struct {
    stream_id stream;
    int64_t count;
} position;

typedef struct operation {
    enum { COPY_IN, COPY_OUT, LAUNCH, MULTIPLY, WAIT } kind;
    union {
        plugin_copy copy;
        plugin_multiply multiply;
        position awaited;
        struct {
            plugin_launch launch;
            kernel_parameters parameters;
        };
    };
    struct operation *next;
} operation;

struct plugin_device {
    test_random random;
    struct {
        operation *first, *last;
        int64_t queued, done;
    } streams[STREAM_COUNT];
};

static void run_copy(const plugin_copy *copy, bool to_device)
{
    for (int64_t i = 0; i < copy->count; i++) {
        char *host = (char *)copy->host + i * copy->host_pitch;
        char *memory = (char *)copy->memory + copy->offset + i * copy->device_pitch;
        memcpy(to_device ? memory : host, to_device ? host : memory, copy->bytes);
    }
}

#define OPERAND(type, matrix) (type *)(matrix).memory + (matrix).offset, (int)(matrix).pitch
#define GEMM(function, type)                                                                             \
    function(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)m->m, (int)m->n, (int)m->k, (type)m->alpha, \
             OPERAND(type, m->a), OPERAND(type, m->b), (type)m->beta, OPERAND(type, m->c))

static void run(const operation *op)
{
    const plugin_multiply *m = &op->multiply;
    if (op->kind == COPY_IN || op->kind == COPY_OUT)
        run_copy(&op->copy, op->kind == COPY_IN);
    else if (op->kind == LAUNCH)
        ((const plain_kernel *)op->launch.kernel)
            ->run(op->launch.buffers, op->parameters, round_up(op->launch.items, op->launch.group_size));
    else if (op->kind == MULTIPLY && m->element_bytes == sizeof(double))
        GEMM(cblas_dgemm, double);
    else if (op->kind == MULTIPLY)
        GEMM(cblas_sgemm, float);
}

static bool is_reached(const plugin_device *device, position mark)
{
    return device->streams[mark.stream].done >= mark.count;
}

static void advance_stream(plugin_device *device, int stream, int most)
{
    for (operation *op = NULL; most-- > 0 && (op = device->streams[stream].first); device->streams[stream].done++) {
        if (op->kind == WAIT && !is_reached(device, op->awaited))
            return;
        run(op);
        device->streams[stream].first = op->next;
        free(op);
    }
}

static martlet_status enqueue(plugin_device *device, stream_id stream, operation op)
{
    operation *queued = NULL;
    MARTLET_TRY(MEMORY_NEW(queued, 1));
    *queued = op;
    *(device->streams[stream].first ? &device->streams[stream].last->next : &device->streams[stream].first) = queued;
    device->streams[stream].last = queued;
    device->streams[stream].queued++;
    return MARTLET_OK;
}

static martlet_status count(int *devices)
{
    *devices = 3;
    return MARTLET_OK;
}

static martlet_status describe(int index, plugin_device_info *info)
{
    *info = (plugin_device_info){"a delaying test device", "", 1e9, 1e9, true, true, .reaches_mpi = index == 2};
    return MARTLET_OK;
}

static martlet_status open_device(int index, plugin_device **device)
{
    static uint64_t opened;
    MARTLET_TRY(MEMORY_NEW(*device, 1));
    (*device)->random.state = ++opened;
    return MARTLET_OK;
}

static void close_device(plugin_device *device)
{
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        assert_null(device->streams[stream].first);
    free(device);
}

static martlet_status allocate(plugin_device *device, int64_t bytes, void **memory)
{
    *memory = calloc(bytes, 1);
    return MARTLET_OK;
}

static void release(plugin_device *device, void *memory)
{
    free(memory);
}

static martlet_status compile(plugin_device *device, const char *source, void **program)
{
    *program = (void *)(strstr(source, "typedef double real;") ? plain_kernels_fp64 : plain_kernels_fp32);
    return MARTLET_OK;
}

static martlet_status find_kernel(plugin_device *device, void *program, const char *name, void **kernel)
{
    plain_kernel *entry = program;
    while (strcmp(entry->name, name) != 0)
        entry++;
    *kernel = entry;
    return MARTLET_OK;
}

static void release_program(plugin_device *device, void *program)
{
}

static martlet_status copy(plugin_device *device, stream_id stream, const plugin_copy *runs, bool to_device)
{
    return enqueue(device, stream, (operation){to_device ? COPY_IN : COPY_OUT, .copy = *runs});
}

static martlet_status launch(plugin_device *device, stream_id stream, const plugin_launch *call)
{
    return enqueue(device, stream,
                   (operation){LAUNCH, .launch = *call, .parameters = *(const kernel_parameters *)call->parameters});
}

static martlet_status multiply(plugin_device *device, stream_id stream, const plugin_multiply *product)
{
    return enqueue(device, stream, (operation){MULTIPLY, .multiply = *product});
}

static martlet_status make_mark(plugin_device *device, stream_id stream, void **mark)
{
    position *made = *mark = malloc(sizeof *made);
    *made = (position){stream, device->streams[stream].queued};
    return MARTLET_OK;
}

static martlet_status wait_for_mark(plugin_device *device, stream_id stream, void *mark)
{
    return enqueue(device, stream, (operation){WAIT, .awaited = *(position *)mark});
}

static martlet_status poll_mark(plugin_device *device, void *mark, bool *reached)
{
    if (!is_reached(device, *(position *)mark))
        advance_stream(device, random_between(&device->random, 0, STREAM_COUNT - 1),
                       random_between(&device->random, 0, 30));
    *reached = is_reached(device, *(position *)mark);
    return MARTLET_OK;
}

static double seconds_between(plugin_device *device, void *earlier, void *later)
{
    return 0;
}
// NOLINTEND(misc-unused-parameters)

const plugin_table martlet_plugin = {PLUGIN_ABI, count,    describe,  open_device,   close_device,    allocate,
                                     release,    NULL,     compile,   find_kernel,   release_program, copy,
                                     launch,     multiply, make_mark, wait_for_mark, poll_mark,       seconds_between,
                                     release};
