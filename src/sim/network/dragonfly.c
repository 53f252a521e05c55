/*
 * Dragonflies (Kim, Dally, Scott and Abts, 2008): groups whose routers are all joined, and global links that join all
 * groups. A packet's channel class rises with each global link that it takes, so no route has a cycle.
 */
#include "sim/engine/halt.h"
#include "sim/network/topology.h"

/* What a packet remembers. One on a detour has DETOUR plus the group to go through. */
enum { UNDECIDED, DIRECT, DETOUR };

/* A router's ports lead to the others of its group, and then to other groups. */
typedef struct {
    network_topology base;
    uint32_t groups, group_size, nodes_per_router, global_links;
    uint32_t copies; /* links between two groups */
    bool weighs_detours;
} dragonfly;

static uint32_t router_of(const network_topology *topology, uint32_t node)
{
    return node / ((const dragonfly *)topology)->nodes_per_router;
}

static uint32_t address_of(const network_topology *topology, uint32_t node, uint32_t interface)
{
    (void)topology, (void)interface;
    return node;
}

/* A group's global links are numbered through its routers, and lead to the following groups in turn. */
static uint32_t neighbour(const network_topology *topology, uint32_t router, uint32_t port)
{
    const dragonfly *fly = (const dragonfly *)topology;
    uint32_t group = router / fly->group_size;
    uint32_t index = router % fly->group_size;
    if (port < fly->group_size - 1)
        return group * fly->group_size + port + (port >= index);
    uint32_t others = fly->groups - 1;
    uint32_t link = index * fly->global_links + port - (fly->group_size - 1);
    if (link >= fly->copies * others)
        return NO_ROUTER;
    uint32_t link_back = link - link % others + others - 1 - link % others;
    return (group + 1 + link % others) % fly->groups * fly->group_size + link_back / fly->global_links;
}

static uint32_t group_of(const dragonfly *fly, uint32_t address)
{
    return router_of(&fly->base, address) / fly->group_size;
}

static uint32_t local_port(const dragonfly *fly, uint32_t router, uint32_t index)
{
    return router * fly->base.degree + index - (index > router % fly->group_size);
}

static uint32_t port_towards(const dragonfly *fly, uint32_t router, uint32_t group, uint32_t address)
{
    uint32_t ahead = (group + fly->groups - 1 - router / fly->group_size) % fly->groups;
    uint32_t link = address % fly->copies * (fly->groups - 1) + ahead;
    if (link / fly->global_links != router % fly->group_size)
        return local_port(fly, router, link / fly->global_links);
    return router * fly->base.degree + fly->group_size - 1 + link % fly->global_links;
}

/* Minimal routes take the last two classes. */
static route_step route(const network_topology *topology, uint32_t router, uint32_t address)
{
    const dragonfly *fly = (const dragonfly *)topology;
    uint32_t goal = router_of(topology, address);
    if (goal == router)
        return (route_step){topology_port_into(topology, address)};
    if (goal / fly->group_size == router / fly->group_size)
        return (route_step){local_port(fly, router, goal % fly->group_size), topology->channel_classes - 1};
    return (route_step){port_towards(fly, router, goal / fly->group_size, address), topology->channel_classes - 2};
}

static int hops(const network_topology *topology, uint32_t from_node, uint32_t to_node)
{
    int count = 0;
    for (uint32_t router = router_of(topology, from_node); router != router_of(topology, to_node); count++)
        router = topology_far_end(topology, route(topology, router, to_node).port);
    return count;
}

/* Valiant goes through a random third group. UGAL does so if that way's queue is under half the direct one's. */
static uint16_t decide(const dragonfly *fly, const route_query *query)
{
    uint32_t here = query->router / fly->group_size;
    uint32_t there = group_of(fly, query->address);
    if (here == there || fly->groups < 3)
        return DIRECT;
    uint32_t third = route_dice(query) % (fly->groups - 2);
    third += third >= (here < there ? here : there);
    third += third >= (here < there ? there : here);
    if (fly->weighs_detours) {
        int64_t direct = query->load(port_towards(fly, query->router, there, query->address));
        if (direct <= 2 * query->load(port_towards(fly, query->router, third, query->address)) + query->slack)
            return DIRECT;
    }
    return (uint16_t)(DETOUR + third);
}

static route_step steer(const network_topology *topology, route_query *query)
{
    const dragonfly *fly = (const dragonfly *)topology;
    if (query->memory == UNDECIDED)
        query->memory = decide(fly, query);
    if (query->memory == DETOUR + query->router / fly->group_size)
        query->memory = DIRECT;
    if (query->memory == DIRECT)
        return route(topology, query->router, query->address);
    return (route_step){port_towards(fly, query->router, query->memory - DETOUR, query->address)};
}

static topology_place place_of(const network_topology *topology, uint32_t router)
{
    uint32_t size = ((const dragonfly *)topology)->group_size;
    return (topology_place){2, {router % size, router / size}};
}

static topology_text name_router(const network_topology *topology, uint32_t router)
{
    topology_place place = place_of(topology, router);
    topology_text name;
    snprintf(name.text, sizeof name.text, "group %u router %u", place.at[1], place.at[0]);
    return name;
}

network_topology *dragonfly_create(const machine_network *network)
{
    const machine_dragonfly *shape = &network->dragonfly;
    int64_t routers = shape->groups * shape->routers;
    int64_t degree = shape->routers - 1 + shape->global_links;
    topology_check_size((double)routers, (double)degree, (double)(routers * shape->nodes), (double)network->nic.count);
    dragonfly *fly = zeros_or_halt(1, sizeof *fly);
    *fly = (dragonfly){
        {(uint32_t)(routers * shape->nodes), (uint32_t)network->nic.count, (uint32_t)routers, (uint32_t)degree,
         .router_of = router_of, address_of, neighbour, route, hops, place_of, name_router,
         .steer = network->routing == ROUTING_MINIMAL ? NULL : steer},
        (uint32_t)shape->groups,
        (uint32_t)shape->routers,
        (uint32_t)shape->nodes,
        (uint32_t)shape->global_links,
        (uint32_t)(shape->routers * shape->global_links / (shape->groups - 1)),
        network->routing == ROUTING_UGAL,
    };
    snprintf(fly->base.description.text, sizeof(topology_text), "dragonfly of %u groups of %u routers", fly->groups,
             fly->group_size);
    return &fly->base;
}
