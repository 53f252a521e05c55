/*
 * Tori and meshes, with a node at each router, routed one dimension after another. A ring's cycle is broken by the
 * method of Dally and Seitz: a packet that has yet to cross the ring's seam uses a channel class of its own.
 */
#include "sim/engine/halt.h"
#include "sim/network/topology.h"

#include <stdlib.h>
#include <string.h>

/* An address holds each coordinate in a field of bits. */
typedef struct {
    int32_t size;
    uint32_t stride, shift, mask;
    uint32_t port; /* upwards; the next leads down */
} torus_axis;

typedef struct {
    network_topology base;
    bool wraps;
    int axis_count;
    torus_axis axes[MACHINE_MOST_DIMS];
    torus_axis axis_of_bit[32];
    uint32_t addresses[];
} torus;

static int32_t coordinate(const torus_axis *axis, uint32_t address)
{
    return (int32_t)(address >> axis->shift & axis->mask);
}

static uint32_t router_of(const network_topology *topology, uint32_t node)
{
    (void)topology;
    return node;
}

static uint32_t address_of(const network_topology *topology, uint32_t node, uint32_t interface)
{
    (void)interface;
    return ((const torus *)topology)->addresses[node];
}

static uint32_t neighbour(const network_topology *topology, uint32_t router, uint32_t port)
{
    const torus *grid = (const torus *)topology;
    const torus_axis *axis = grid->axes;
    while (axis->size == 1 || axis->port != (port & ~1U))
        axis++;
    int32_t here = coordinate(axis, grid->addresses[router]);
    int32_t there = port % 2 == 0 ? here + 1 : here - 1;
    if (!grid->wraps && (there < 0 || there == axis->size))
        return NO_ROUTER;
    return router + (uint32_t)((there + axis->size) % axis->size - here) * axis->stride;
}

/* Half way round, even coordinates go up and odd ones down, so that both directions are used. */
static inline route_step step_along(const torus *grid, const torus_axis *axis, uint32_t router, uint32_t address)
{
    int32_t here = coordinate(axis, grid->addresses[router]);
    int32_t ahead = coordinate(axis, address) - here;
    bool is_below = ahead < 0;
    bool crosses_seam = grid->wraps & (2 * abs(ahead) + (is_below != (here & 1)) > axis->size);
    return (route_step){router * grid->base.degree + axis->port + (is_below != crosses_seam), crosses_seam};
}

static route_step route(const network_topology *topology, uint32_t router, uint32_t address)
{
    const torus *grid = (const torus *)topology;
    uint32_t apart = grid->addresses[router] ^ address;
    route_step step = step_along(grid, &grid->axis_of_bit[__builtin_ctz(apart | 1U << 31)], router, address);
    return (route_step){apart ? step.port : topology_port_into(topology, router), step.channel_class};
}

/*
 * Duato's method. A packet takes the least loaded link that brings it nearer, on a class of its own, if that has room
 * now. Otherwise it waits for the fixed route, which cannot deadlock.
 */
static route_step steer(const network_topology *topology, route_query *query)
{
    const torus *grid = (const torus *)topology;
    route_step best = route(topology, query->router, query->address);
    int64_t least = INT64_MAX;
    for (const torus_axis *axis = grid->axes; axis < grid->axes + grid->axis_count; axis++) {
        if (coordinate(axis, grid->addresses[query->router]) == coordinate(axis, query->address))
            continue;
        route_step step = {step_along(grid, axis, query->router, query->address).port, topology->channel_classes - 1};
        if (query->has_room(query, step) && query->load(step.port) < least) {
            least = query->load(step.port);
            best = step;
        }
    }
    return best;
}

static int hops(const network_topology *topology, uint32_t from_node, uint32_t to_node)
{
    const torus *grid = (const torus *)topology;
    int total = 0;
    for (const torus_axis *axis = grid->axes; axis < grid->axes + grid->axis_count; axis++) {
        int apart = abs(coordinate(axis, grid->addresses[from_node]) - coordinate(axis, grid->addresses[to_node]));
        total += grid->wraps && 2 * apart > axis->size ? axis->size - apart : apart;
    }
    return total;
}

static topology_place place_of(const network_topology *topology, uint32_t router)
{
    const torus *grid = (const torus *)topology;
    topology_place place = {grid->axis_count};
    for (int i = 0; i < place.count; i++)
        place.at[i] = (uint32_t)coordinate(&grid->axes[i], grid->addresses[router]);
    return place;
}

static topology_text name_router(const network_topology *topology, uint32_t router)
{
    topology_place place = place_of(topology, router);
    topology_text name;
    int used = 0;
    for (int i = 0; i < place.count; i++)
        used += snprintf(name.text + used, sizeof name.text - (size_t)used, "%s%u%s", i == 0 ? "router (" : ",",
                         place.at[i], i + 1 == place.count ? ")" : "");
    return name;
}

static void lay_out_axes(torus *grid, const script_numbers *dims)
{
    torus_axis next = {.stride = 1};
    char *text = grid->base.description.text;
    for (int i = 0; i < dims->count; i++) {
        next.size = (int32_t)dims->values[i];
        uint32_t bits = next.size > 1 ? 32 - (uint32_t)__builtin_clz((uint32_t)next.size - 1) : 0;
        next.mask = (1U << bits) - 1;
        grid->axes[grid->axis_count++] = next;
        for (uint32_t bit = 0; bit < bits; bit++)
            grid->axis_of_bit[next.shift + bit] = next;
        next.stride *= (uint32_t)next.size;
        next.shift += bits;
        next.port += next.size > 1 ? 2 : 0;
        text += sprintf(text, "%s%d", i > 0 ? " x " : "", next.size);
    }
    sprintf(text, " %s", grid->wraps ? "torus" : "mesh");
    grid->base.degree = next.port;
}

network_topology *torus_create(const machine_network *network)
{
    uint32_t routers = 1;
    for (int i = 0; i < network->dims.count; i++)
        routers *= (uint32_t)network->dims.values[i];
    topology_check_size(routers, 2.0 * network->dims.count, routers, (double)network->nic.count);
    torus *grid = zeros_or_halt(1, sizeof *grid + routers * sizeof *grid->addresses);
    grid->wraps = network->topology == TOPOLOGY_TORUS;
    grid->base = (network_topology){
        .nodes = routers,
        .interfaces = (uint32_t)network->nic.count,
        .routers = routers,
        .router_of = router_of,
        address_of,
        neighbour,
        route,
        hops,
        place_of,
        name_router,
        network->routing == ROUTING_ADAPTIVE ? steer : NULL,
    };
    lay_out_axes(grid, &network->dims);
    for (uint32_t router = 0; router < routers; router++)
        for (const torus_axis *axis = grid->axes; axis < grid->axes + grid->axis_count; axis++)
            grid->addresses[router] |= router / axis->stride % (uint32_t)axis->size << axis->shift;
    return &grid->base;
}
