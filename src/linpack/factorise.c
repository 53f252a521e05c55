/* Right-looking LU with a look-ahead of one panel. b is updated with the rest, so one solve needs no L. */
#include "linpack/schedule.h"

#include <string.h>

static panel_slot *slot_of(lu_solver *lu, int64_t k)
{
    return &lu->slots[k % LU_PANELS_IN_FLIGHT];
}

static double flops_from_panel(const lu_solver *lu, int64_t k)
{
    const lu_axis *columns = &lu->layout.columns;
    return lu_flops((double)max64(columns->length - k * columns->block_size, 0));
}

/* Waits until the panel in a slot has been passed on and applied everywhere. */
static void retire_panel(lu_solver *lu, panel_slot *slot)
{
    for (int i = 0; i < slot->reader_count; i++)
        lu_await_event(lu, slot->readers[i]);
    slot->reader_count = 0;
    lu_await_broadcast(lu, &slot->broadcast, broadcast_is_finished);
}

/* Whether the next other rank to own a panel lies below panel k's owner. It is served first. */
static bool deal_runs_downwards(const lu_axis *columns, int64_t k)
{
    int owner = axis_owner(columns, k);
    int next = axis_owner(columns, k + 1);
    return (next != owner ? next : axis_owner(columns, k + 2)) == owner - 1;
}

/* Queues panel k's factorisation on its owners and starts its broadcast. Collective over the grid. */
static void start_panel(lu_solver *lu, int64_t k, device_event updated)
{
    const lu_layout *layout = &lu->layout;
    panel_slot *slot = slot_of(lu, k);
    retire_panel(lu, slot);
    slot->panel = layout_panel(layout, k, slot->panel.buffer);
    if (axis_owns(&layout->columns, k)) {
        const lu_pivot_exchange *exchange = layout->rows.ranks > 1 ? &lu->pivot_exchange.calls : NULL;
        slot->factored =
            lu->kernels->factor_panel(lu->matrix, &slot->panel, exchange, (device_order){QUEUE_URGENT, {updated}});
    }
    broadcast_start(&slot->broadcast, (broadcast_message){
                                          .comm = lu->problem.grid->row,
                                          .root = axis_owner(&layout->columns, k),
                                          .tag = (int)(k % LU_PANELS_IN_FLIGHT),
                                          .buffer = slot->panel.buffer,
                                          .bytes = panel_bytes(layout, &slot->panel),
                                          .downwards = deal_runs_downwards(&layout->columns, k),
                                      });
}

/* Queues the swap, solve and update of some block columns, all of one section. */
static device_event apply_panel(lu_solver *lu, panel_slot *slot, range blocks, device_queue queue)
{
    device_event previous = lu->section_updated[blocks.begin / lu_blocks_per_section(&lu->layout)];
    device_event solved = lu_swap_and_solve(lu, &slot->panel, blocks, queue, previous);
    device_event updated =
        lu->kernels->update(lu->device, lu->matrix, blocks, &slot->panel, (device_order){queue, {solved}});
    slot->readers[slot->reader_count++] = updated;
    return updated;
}

/* Applies the panel section by section from block `begin`, until block `goal` is reached. Returns where it stopped. */
static int64_t apply_to_sections(lu_solver *lu, panel_slot *slot, int64_t begin, int64_t goal)
{
    int64_t per_section = lu_blocks_per_section(&lu->layout);
    while (begin < goal) {
        int64_t section = begin / per_section;
        range blocks = {begin, min64((section + 1) * per_section, layout_local_blocks(&lu->layout))};
        lu->section_updated[section] = apply_panel(lu, slot, blocks, QUEUE_BULK);
        begin = blocks.end;
    }
    return begin;
}

static void keep_pivots(lu_solver *lu, const lu_panel *panel)
{
    if (lu->layout.precision == PRECISION_MIXED && lu->pivots.host && axis_owns(&lu->layout.columns, panel->index))
        memcpy(lu_kept_pivots(lu, panel->index), lu->kernels->read_pivots(lu->matrix, panel),
               panel->width * sizeof(int64_t));
}

/*
 * Applies panel k: first to the next panel's columns, then to the rest. The next panel starts halfway, which leaves
 * the device queued work while it is factored, and the network time to deliver it.
 */
static void eliminate_panel(lu_solver *lu, int64_t k, bool look_ahead)
{
    panel_slot *slot = slot_of(lu, k);
    lu_await_broadcast(lu, &slot->broadcast, broadcast_has_arrived);
    keep_pivots(lu, &slot->panel);
    lu_plan_swaps(lu, &slot->panel);

    range trailing = {axis_blocks_before(&lu->layout.columns, k + 1), layout_local_blocks(&lu->layout)};
    device_event next_updated = 0;
    if (look_ahead && axis_owns(&lu->layout.columns, k + 1)) {
        next_updated = apply_panel(lu, slot, (range){trailing.begin, trailing.begin + 1}, QUEUE_URGENT);
        trailing.begin++;
    }
    trailing.begin = apply_to_sections(lu, slot, trailing.begin, range_part(trailing, 0, 2).end);
    if (look_ahead)
        start_panel(lu, k + 1, next_updated);
    apply_to_sections(lu, slot, trailing.begin, trailing.end);
}

void lu_factorise(lu_solver *lu, range panels)
{
    double at_start = flops_from_panel(lu, panels.begin);
    double total = at_start - flops_from_panel(lu, panels.end);
    start_panel(lu, panels.begin, 0);
    for (int64_t k = panels.begin; k < panels.end; k++) {
        eliminate_panel(lu, k, k + 1 < panels.end);
        observe_progress(&lu->problem.observer, at_start - flops_from_panel(lu, k), total, MPI_Wtime() - lu->started);
    }
    for (int i = 0; i < LU_PANELS_IN_FLIGHT; i++)
        retire_panel(lu, &lu->slots[i]);
}
