/* How the schedule waits: it keeps its broadcasts moving, and lends its thread to the device. */
#include "linpack/schedule.h"
#include "node/message.h"

static bool is_complete(lu_solver *lu, device_event event)
{
    return lu->device->ops->is_complete(lu->device, event);
}

static void advance_broadcasts(lu_solver *lu)
{
    for (panel_slot *slot = lu->slots; slot < lu->slots + LU_PANELS_IN_FLIGHT; slot++)
        if (is_complete(lu, slot->factored))
            broadcast_advance(&slot->broadcast);
}

static void pass_time(lu_solver *lu)
{
    lu->device->ops->work(lu->device);
    advance_broadcasts(lu);
}

void lu_await_event(lu_solver *lu, device_event event)
{
    while (!is_complete(lu, event))
        pass_time(lu);
}

void lu_await_requests(lu_solver *lu, MPI_Request *requests, int count)
{
    while (!message_all_complete(requests, count))
        pass_time(lu);
}

void lu_await_broadcast(lu_solver *lu, const lu_broadcast *broadcast, bool (*reached)(const lu_broadcast *))
{
    advance_broadcasts(lu);
    while (!reached(broadcast))
        pass_time(lu);
}
