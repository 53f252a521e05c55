#include "linpack/paced_host.h"

#include "support/test.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

enum { STRIP = 24, FIRST_EVENT = 2 }; /* the hollow device's own event is 1 */

static device_event add_job(void *device, double flops, device_order order)
{
    paced_host *self = device;
    assert_true(self->next - self->oldest < PACED_MOST_JOBS);
    self->flops += isfinite(flops) ? flops : 0;
    self->jobs[self->next % PACED_MOST_JOBS] = (__typeof__(*self->jobs)){flops, order};
    return self->next++;
}

static bool is_complete(compute_device *device, device_event event)
{
    const paced_host *self = (paced_host *)device;
    return event < self->oldest || self->jobs[event % PACED_MOST_JOBS].is_done;
}

/* Spends a tick's operations on the oldest urgent jobs that can start, and then on the oldest bulk ones. */
static void work(compute_device *device)
{
    paced_host *self = (paced_host *)device;
    double budget = self->rate * self->tick;
    for (int queue = QUEUE_URGENT; queue >= QUEUE_BULK; queue--) {
        for (device_event event = self->oldest; budget > 0 && event < self->next; event++) {
            __typeof__(*self->jobs) *job = &self->jobs[event % PACED_MOST_JOBS];
            if (job->is_done || isinf(job->flops_left) || (int)job->order.queue != queue ||
                !is_complete(device, job->order.after[0]) || !is_complete(device, job->order.after[1]))
                continue;
            double spent = fmin(budget, job->flops_left);
            budget -= spent;
            job->flops_left -= spent;
            job->is_done = job->flops_left == 0;
        }
    }
    while (self->oldest < self->next && is_complete(device, self->oldest))
        self->oldest++;
    *self->now += self->tick;
}

static device_event hold(compute_device *device)
{
    return add_job(device, INFINITY, (device_order){0});
}

static void let_go(compute_device *device, device_event held)
{
    ((paced_host *)device)->jobs[held % PACED_MOST_JOBS].is_done = true;
}

static void set_duty(compute_device *device, device_duty duty)
{
}

static const lu_layout *layout_of(const lu_matrix *matrix)
{
    return &((const hollow_device *)matrix)->layout;
}

static device_event factor_panel(lu_matrix *matrix, const lu_panel *panel, const lu_pivot_exchange *exchange,
                                 device_order order)
{
    double width = (double)panel->width;
    return add_job(matrix, ((double)range_size(panel->below) + 2 * width / 3) * width * width, order);
}

static device_event solve_rows(lu_matrix *matrix, range blocks, const lu_panel *panel, const lu_arrivals *arrivals,
                               device_order order)
{
    return add_job(matrix, (double)(layout_column_count(layout_of(matrix), blocks) * panel->width * panel->width),
                   order);
}

static device_event update(compute_device *device, lu_matrix *matrix, range blocks, const lu_panel *panel,
                           device_order order)
{
    return add_job(device, layout_update_flops(layout_of(matrix), blocks, panel), order);
}

static lu_storage storage(lu_matrix *matrix)
{
    return (lu_storage){.height = axis_local_length(&layout_of(matrix)->rows), .widest_strip = STRIP};
}

static lu_strip_run strips_at(lu_matrix *matrix, range columns)
{
    int64_t to_b = layout_first_column(layout_of(matrix), layout_local_blocks(layout_of(matrix)) - 1) - columns.begin;
    int64_t width = to_b > 0 ? STRIP : layout_tile(layout_of(matrix));
    return (lu_strip_run){width, range_size(columns) / width};
}
// NOLINTEND(misc-unused-parameters)

lu_backend paced_backend(paced_host *host, double rate, double tick, double *now)
{
    *host = (paced_host){.rate = rate, .tick = tick, .oldest = FIRST_EVENT, .next = FIRST_EVENT};
    host->now = now;
    host->kernels = *hollow_backend(&host->hollow).kernels;
    host->kernels.factor_panel = factor_panel;
    host->kernels.solve_rows = solve_rows;
    host->kernels.update = update;
    host->kernels.storage = storage;
    host->kernels.strips_at = strips_at;
    host->ops = *host->hollow.base.ops;
    host->ops.is_complete = is_complete;
    host->ops.work = work;
    host->ops.hold = hold;
    host->ops.let_go = let_go;
    host->ops.set_duty = set_duty;
    host->hollow.base.ops = &host->ops;
    return (lu_backend){&host->hollow.base, &host->kernels};
}
