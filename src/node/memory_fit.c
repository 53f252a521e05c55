#include "node/memory_fit.h"

#include "node/message.h"

#include <math.h>
#include <stdio.h>

static memory_estimate estimate_against(double needed, memory_limit limit, const compute_node *node)
{
    memory_estimate estimate = {.needed = needed, .available = limit.bytes};
    snprintf(estimate.source, sizeof estimate.source, "%s", limit.source);
    snprintf(estimate.host, sizeof estimate.host, "%s", node->description.host);
    return estimate;
}

static double fullness(memory_estimate estimate)
{
    return estimate.needed / fmax(estimate.available, 1);
}

memory_estimate memory_fit(const compute_node *node, MPI_Comm world, double own_bytes, memory_budget budget)
{
    return memory_fit_with_device(node, world, (memory_need){own_bytes}, budget);
}

memory_estimate memory_fit_with_device(const compute_node *node, MPI_Comm world, memory_need need, memory_budget budget)
{
    double on_node = 0;
    MPI_Allreduce(&need.host, &on_node, 1, MPI_DOUBLE, MPI_SUM, node->neighbours);
    memory_estimate shared = estimate_against(on_node, node->shared_memory, node);
    memory_estimate private = estimate_against(need.host, node->private_memory, node);
    memory_estimate device =
        estimate_against(need.device, (memory_limit){need.device_room, "on its accelerator"}, node);
    if (budget.bytes > 0) {
        shared.available = budget.bytes;
        private.available = INFINITY;
        device.available = fmin(device.available, budget.bytes);
    } else {
        shared.available *= budget.share;
        private.available *= budget.share;
        device.available *= budget.share;
    }
    memory_estimate worst = fullness(private) > fullness(shared) ? private : shared;
    worst = fullness(device) > fullness(worst) ? device : worst;
    struct {
        double fullness;
        int rank;
    } fullest = {fullness(worst), comm_rank(world)};
    MPI_Allreduce(MPI_IN_PLACE, &fullest, 1, MPI_DOUBLE_INT, MPI_MAXLOC, world);
    MPI_Bcast(&worst, sizeof worst, MPI_BYTE, fullest.rank, world);
    return worst;
}
