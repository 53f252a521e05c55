#include "linpack/hollow_device.h"

#include "support/test.h"

/* It has no use for most of a kernel's arguments. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

enum { DONE = 1 };

static martlet_status allocate(compute_device *device, int64_t bytes, device_buffer *buffer)
{
    *buffer = (device_buffer){NULL, bytes};
    return MARTLET_OK;
}

static void release(compute_device *device, device_buffer *buffer)
{
}

static void drive(compute_device *device, void (*schedule)(void *context), void *context)
{
    schedule(context);
}

static bool is_complete(compute_device *device, device_event event)
{
    return true;
}

static void do_nothing(compute_device *device)
{
}

static martlet_status create_matrix(compute_device *device, const lu_layout *layout, lu_matrix **matrix)
{
    ((hollow_device *)device)->layout = *layout;
    *matrix = (lu_matrix *)device;
    return MARTLET_OK;
}

static void destroy_matrix(compute_device *device, lu_matrix *matrix)
{
}

static device_event load(lu_matrix *matrix, const lu_system *system, device_order order)
{
    return DONE;
}

static device_event factor_panel(lu_matrix *matrix, const lu_panel *panel, const lu_pivot_exchange *exchange,
                                 device_order order)
{
    assert_true(panel_bytes(&((hollow_device *)matrix)->layout, panel) <= panel->buffer.bytes);
    if (exchange)
        exchange->share_diagonal(exchange, panel);
    for (int64_t column = 0; exchange && column < panel->width; column++)
        exchange->choose_pivot(exchange, NULL);
    ((hollow_device *)matrix)->columns_factored += panel->width;
    return DONE;
}

/* Uniform over the rows that remain, and the same on every rank. */
static const int64_t *read_pivots(lu_matrix *matrix, const lu_panel *panel)
{
    hollow_device *self = (hollow_device *)matrix;
    test_random random = {panel->index};
    int first = (int)axis_span(&self->layout.rows, panel->index).begin;
    for (int i = 0; i < panel->width; i++)
        self->pivots[i] = random_between(&random, first + i, (int)self->layout.rows.length - 1);
    return self->pivots;
}

static device_event pack_rows(lu_matrix *matrix, range blocks, const lu_row_list *rows, device_order order)
{
    assert_true(rows->count * layout_row_bytes(&((hollow_device *)matrix)->layout, blocks) <= rows->buffer.bytes);
    return DONE;
}

static device_event solve_rows(lu_matrix *matrix, range blocks, const lu_panel *panel, const lu_arrivals *arrivals,
                               device_order order)
{
    return DONE;
}

static device_event update(compute_device *device, lu_matrix *matrix, range blocks, const lu_panel *panel,
                           device_order order)
{
    hollow_device *self = (hollow_device *)matrix;
    for (int64_t block = blocks.begin; block < blocks.end; block++)
        self->update_flops +=
            2 * range_size(panel->below) * panel->width * range_size(layout_block_columns(&self->layout, block));
    return DONE;
}

static device_event copy_b(lu_matrix *matrix, const lu_vectors *vectors, device_order order)
{
    return DONE;
}

static device_event solve_diagonal(lu_matrix *matrix, int64_t block, lu_triangle triangle, const lu_vectors *vectors,
                                   device_order order)
{
    ((hollow_device *)matrix)->blocks_solved++;
    return DONE;
}

static device_event eliminate(lu_matrix *matrix, int64_t block, range rows, const lu_vectors *vectors,
                              device_order order)
{
    return DONE;
}
// NOLINTEND(misc-unused-parameters)

lu_backend hollow_backend(hollow_device *device)
{
    static const device_ops ops = {allocate, release, drive, is_complete, do_nothing, do_nothing};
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
                                       eliminate};
    *device = (hollow_device){{&ops}};
    return (lu_backend){&device->base, &kernels};
}
