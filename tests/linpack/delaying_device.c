#include "linpack/delaying_device.h"

#include "support/test.h"

#include <stdlib.h>

enum { MOST_PENDING = 256 };

/* Any kernel's arguments. */
typedef struct {
    kernel_call call;
    device_order order;
    device_event event;
    range span;
    int64_t block;
    lu_triangle triangle;
    lu_panel panel;
    const lu_pivot_exchange *exchange;
    lu_arrivals arrivals;
    lu_row_list rows;
    lu_vectors vectors;
    lu_system system;
} delayed_call;

/* Serves one matrix at a time, and is its own handle for it. */
typedef struct {
    compute_device base;
    lu_backend inner;
    lu_matrix *inner_matrix;
    test_random random;
    kernel_call careless;
    device_event last_event;
    int count;
    delayed_call pending[MOST_PENDING];
} delaying_device;

static device_event forward(const delaying_device *self, const delayed_call *c)
{
    const lu_kernels *kernels = self->inner.kernels;
    lu_matrix *matrix = self->inner_matrix;
    const device_order now = {0};
    switch (c->call) {
    case CALL_LOAD:
        return kernels->load(matrix, &c->system, now);
    case CALL_FACTOR_PANEL:
        return kernels->factor_panel(matrix, &c->panel, c->exchange, now);
    case CALL_PACK_ROWS:
        return kernels->pack_rows(matrix, c->span, &c->rows, now);
    case CALL_SOLVE_ROWS:
        return kernels->solve_rows(matrix, c->span, &c->panel, c->arrivals.slots ? &c->arrivals : NULL, now);
    case CALL_UPDATE:
        return kernels->update(self->inner.device, matrix, c->span, &c->panel, now);
    case CALL_COPY_B:
        return kernels->copy_b(matrix, &c->vectors, now);
    case CALL_SOLVE_DIAGONAL:
        return kernels->solve_diagonal(matrix, c->block, c->triangle, &c->vectors, now);
    case CALL_ELIMINATE:
        return kernels->eliminate(matrix, c->block, c->span, &c->vectors, now);
    default:
        return kernels->sum_rows(matrix, &c->system, c->vectors.x, c->vectors.y, now);
    }
}

static bool is_complete(compute_device *device, device_event event)
{
    const delaying_device *self = (delaying_device *)device;
    for (int i = 0; i < self->count; i++)
        if (self->pending[i].event == event)
            return false;
    return true;
}

static bool is_ready(delaying_device *self, const delayed_call *call)
{
    for (int i = 0; i < DEVICE_MOST_WAITS && call->call != self->careless; i++)
        if (!is_complete(&self->base, call->order.after[i]))
            return false;
    return true;
}

/* Runs one call or none. The newer a call, the likelier it is to go first. */
static void work(compute_device *device)
{
    delaying_device *self = (delaying_device *)device;
    for (int i = self->count - 1; i >= 0; i--) {
        if (!is_ready(self, &self->pending[i]) || random_between(&self->random, 0, 2) == 0)
            continue;
        device_wait(self->inner.device, forward(self, &self->pending[i]));
        memmove(&self->pending[i], &self->pending[i + 1], (--self->count - i) * sizeof *self->pending);
        return;
    }
}

static device_event delay(lu_matrix *matrix, delayed_call call)
{
    delaying_device *self = (delaying_device *)matrix;
    while (self->count == MOST_PENDING)
        work(&self->base);
    call.event = ++self->last_event;
    self->pending[self->count++] = call;
    return call.event;
}

static void drive(compute_device *device, void (*schedule)(void *context), void *context)
{
    delaying_device *self = (delaying_device *)device;
    self->inner.device->ops->drive(self->inner.device, schedule, context);
    assert_true(self->count == 0 || self->careless != CALL_NONE);
    self->count = 0;
}

static martlet_status allocate(compute_device *device, int64_t bytes, device_buffer *buffer)
{
    compute_device *inner = ((delaying_device *)device)->inner.device;
    return inner->ops->allocate(inner, bytes, buffer);
}

static void release(compute_device *device, device_buffer *buffer)
{
    compute_device *inner = ((delaying_device *)device)->inner.device;
    inner->ops->release(inner, buffer);
}

static void destroy(compute_device *device)
{
    free(device);
}

static martlet_status create_matrix(compute_device *device, const lu_layout *layout, lu_matrix **matrix)
{
    delaying_device *self = (delaying_device *)device;
    *matrix = (lu_matrix *)self;
    return self->inner.kernels->create_matrix(self->inner.device, layout, &self->inner_matrix);
}

static void destroy_matrix(compute_device *device, lu_matrix *matrix)
{
    (void)device;
    delaying_device *self = (delaying_device *)matrix;
    self->inner.kernels->destroy_matrix(self->inner.device, self->inner_matrix);
}

static const int64_t *read_pivots(lu_matrix *matrix, const lu_panel *panel)
{
    delaying_device *self = (delaying_device *)matrix;
    return self->inner.kernels->read_pivots(self->inner_matrix, panel);
}

static device_event load(lu_matrix *matrix, const lu_system *system, device_order order)
{
    return delay(matrix, (delayed_call){CALL_LOAD, order, .system = *system});
}

static device_event factor_panel(lu_matrix *matrix, const lu_panel *panel, const lu_pivot_exchange *exchange,
                                 device_order order)
{
    return delay(matrix, (delayed_call){CALL_FACTOR_PANEL, order, .panel = *panel, .exchange = exchange});
}

static device_event pack_rows(lu_matrix *matrix, range blocks, const lu_row_list *rows, device_order order)
{
    return delay(matrix, (delayed_call){CALL_PACK_ROWS, order, .span = blocks, .rows = *rows});
}

static device_event solve_rows(lu_matrix *matrix, range blocks, const lu_panel *panel, const lu_arrivals *arrivals,
                               device_order order)
{
    lu_arrivals copy = arrivals ? *arrivals : (lu_arrivals){0};
    return delay(matrix, (delayed_call){CALL_SOLVE_ROWS, order, .span = blocks, .panel = *panel, .arrivals = copy});
}

static device_event update(compute_device *device, lu_matrix *matrix, range blocks, const lu_panel *panel,
                           device_order order)
{
    (void)device;
    return delay(matrix, (delayed_call){CALL_UPDATE, order, .span = blocks, .panel = *panel});
}

static device_event copy_b(lu_matrix *matrix, const lu_vectors *vectors, device_order order)
{
    return delay(matrix, (delayed_call){CALL_COPY_B, order, .vectors = *vectors});
}

static device_event solve_diagonal(lu_matrix *matrix, int64_t block, lu_triangle triangle, const lu_vectors *vectors,
                                   device_order order)
{
    return delay(matrix,
                 (delayed_call){CALL_SOLVE_DIAGONAL, order, .block = block, .triangle = triangle, .vectors = *vectors});
}

static device_event eliminate(lu_matrix *matrix, int64_t block, range rows, const lu_vectors *vectors,
                              device_order order)
{
    return delay(matrix, (delayed_call){CALL_ELIMINATE, order, .span = rows, .block = block, .vectors = *vectors});
}

static device_event sum_rows(lu_matrix *matrix, const lu_system *system, device_buffer x, device_buffer sums,
                             device_order order)
{
    return delay(matrix, (delayed_call){CALL_SUM_ROWS, order, .vectors = {x, sums}, .system = *system});
}

static lu_tally tally(compute_device *device, lu_matrix *matrix, double flops)
{
    (void)device;
    delaying_device *self = (delaying_device *)matrix;
    return self->inner.kernels->tally(self->inner.device, self->inner_matrix, flops);
}

lu_backend delaying_backend_create(lu_backend inner, uint64_t seed, kernel_call careless)
{
    static const device_ops ops = {allocate, release, drive, is_complete, work, destroy};
    static const lu_kernels kernels = {.create_matrix = create_matrix,
                                       destroy_matrix,
                                       load,
                                       factor_panel,
                                       read_pivots,
                                       pack_rows,
                                       solve_rows,
                                       update,
                                       copy_b,
                                       solve_diagonal,
                                       eliminate,
                                       sum_rows,
                                       tally};
    delaying_device *self = malloc(sizeof *self);
    *self = (delaying_device){{&ops}, inner, .random = {seed}, .careless = careless};
    return (lu_backend){&self->base, &kernels, inner.precision};
}
