/*
 * Fat trees of as many levels as the nodes need. The taper is at the leaves, and the levels above have full bisection.
 * A packet climbs by the digits of its address (D-mod-k) until its destination is below, so no route has a cycle.
 */
#include "base/arith.h"
#include "sim/engine/halt.h"
#include "sim/network/topology.h"

#include <math.h>

enum { MOST_LEVELS = 32 };

/* A group is the routers of one level that have the same leaves below. Ports lead up, and then down. */
typedef struct {
    uint32_t first_router, groups, width; /* routers in a group */
    uint32_t up, down;                    /* ports; a leaf's ports down are numbered with the nodes */
    uint32_t span;                        /* addresses below a group */
} tree_level;

typedef struct {
    uint32_t level, group;
} tree_place;

typedef struct {
    network_topology base;
    uint32_t level_count;
    tree_level levels[MOST_LEVELS];
    tree_place places[];
} fat_tree;

static uint32_t address_of(const network_topology *topology, uint32_t node, uint32_t interface)
{
    return node * topology->interfaces + interface;
}

static uint32_t router_of(const network_topology *topology, uint32_t node)
{
    return address_of(topology, node, 0) / ((const fat_tree *)topology)->levels[0].span;
}

static uint32_t neighbour(const network_topology *topology, uint32_t router, uint32_t port)
{
    const fat_tree *tree = (const fat_tree *)topology;
    tree_place place = tree->places[router];
    const tree_level *level = &tree->levels[place.level];
    uint32_t index = (router - level->first_router) % level->width;
    if (port < level->up)
        return level[1].first_router + place.group / level[1].down * level[1].width + port * level->width + index;
    uint32_t child = place.group * level->down + port - level->up;
    if (port >= level->up + level->down || child >= level[-1].groups)
        return NO_ROUTER;
    return level[-1].first_router + child * level[-1].width + index % level[-1].width;
}

static route_step route(const network_topology *topology, uint32_t router, uint32_t address)
{
    const fat_tree *tree = (const fat_tree *)topology;
    tree_place place = tree->places[router];
    const tree_level *level = &tree->levels[place.level];
    uint32_t offset = address - place.group * level->span;
    if (offset >= level->span)
        return (route_step){router * topology->degree + address / level->width % level->up};
    if (place.level == 0)
        return (route_step){topology_port_into(topology, address / topology->interfaces)};
    return (route_step){router * topology->degree + level->up + offset / level[-1].span};
}

/* Any port up will do, so a packet takes the least loaded, and the fixed route's if it is as good. */
static route_step steer(const network_topology *topology, route_query *query)
{
    const fat_tree *tree = (const fat_tree *)topology;
    route_step best = route(topology, query->router, query->address);
    uint32_t first = query->router * topology->degree;
    uint32_t up = tree->levels[tree->places[query->router].level].up;
    uint32_t fixed = best.port - first;
    int64_t least = fixed < up ? query->load(best.port) : 0;
    for (uint32_t i = 1; i < up && least > 0; i++) {
        uint32_t port = first + (fixed + i < up ? fixed + i : fixed + i - up);
        int64_t load = query->load(port);
        best.port = load < least ? port : best.port;
        least = min64(least, load);
    }
    return best;
}

static int hops(const network_topology *topology, uint32_t from_node, uint32_t to_node)
{
    const tree_level *levels = ((const fat_tree *)topology)->levels;
    int top = 0;
    while (address_of(topology, from_node, 0) / levels[top].span != address_of(topology, to_node, 0) / levels[top].span)
        top++;
    return 2 * top;
}

static range tier_of(const network_topology *topology, uint32_t router)
{
    const fat_tree *tree = (const fat_tree *)topology;
    const tree_level *level = &tree->levels[tree->places[router].level];
    return (range){level->first_router, level->first_router + level->groups * level->width};
}

static topology_place place_of(const network_topology *topology, uint32_t router)
{
    uint32_t level = ((const fat_tree *)topology)->places[router].level;
    return (topology_place){2, {router - (uint32_t)tier_of(topology, router).begin, level}};
}

static topology_text name_router(const network_topology *topology, uint32_t router)
{
    topology_place place = place_of(topology, router);
    topology_text name;
    if (place.at[1] == 0)
        snprintf(name.text, sizeof name.text, "leaf %u", router);
    else
        snprintf(name.text, sizeof name.text, "level %u router %u", place.at[1] + 1, place.at[0]);
    return name;
}

static tree_level leaf_level(const machine_network *network, uint32_t nodes)
{
    int64_t radix = network->radix;
    int64_t interfaces = network->nic.count;
    if (nodes * interfaces <= radix)
        return (tree_level){.groups = 1, .width = 1, .span = (uint32_t)(nodes * interfaces)};
    int64_t up = clamp64(llround((double)radix / (1 + network->taper)), 1, radix / 2);
    int64_t nodes_below = clamp64(llround((double)up * network->taper), radix / 2, radix - up) / interfaces;
    return (tree_level){.groups = (uint32_t)ceil_div(nodes, nodes_below),
                        .width = 1,
                        .up = (uint32_t)up,
                        .span = (uint32_t)(nodes_below * interfaces)};
}

static tree_level level_above(const tree_level *below, uint32_t radix)
{
    bool is_top = below->groups <= radix;
    uint32_t down = is_top ? below->groups : radix / 2;
    return (tree_level){below->first_router + below->groups * below->width,
                        (uint32_t)ceil_div(below->groups, down),
                        below->width * below->up,
                        is_top ? 0 : radix / 2,
                        down,
                        below->span * down};
}

/* Top routers that use few ports stand for bundles of links into fewer real ones. */
static void count_routers(fat_tree *tree, uint32_t radix)
{
    const tree_level *leaves = tree->levels;
    const tree_level *top = &tree->levels[tree->level_count - 1];
    tree->base.routers = top->first_router + top->width;
    tree->base.first_shared = top->first_router;
    tree->base.boxes = top->first_router + (uint32_t)ceil_div(top->width, top->down ? radix / top->down : 1);
    for (const tree_level *level = leaves; level <= top; level++)
        tree->base.degree = (uint32_t)max64(tree->base.degree, level->up + level->down);
    if (top == leaves)
        snprintf(tree->base.description.text, sizeof(topology_text), "fat tree of one router");
    else
        snprintf(tree->base.description.text, sizeof(topology_text),
                 "fat tree of %u levels, with %u ports down and %u up at a leaf", tree->level_count, leaves->span,
                 leaves->up);
}

network_topology *fat_tree_create(const machine_network *network, uint32_t nodes)
{
    fat_tree outline = {
        {nodes, (uint32_t)network->nic.count, .router_of = router_of, address_of, neighbour, route, hops, place_of,
         name_router, network->routing == ROUTING_ADAPTIVE ? steer : NULL, tier_of},
        .level_count = 1,
        .levels = {leaf_level(network, nodes)},
    };
    for (tree_level *level = outline.levels; level->up > 0; level++, outline.level_count++) {
        level[1] = level_above(level, (uint32_t)network->radix);
        topology_check_size(level[1].first_router, 1, nodes, outline.base.interfaces);
    }
    count_routers(&outline, (uint32_t)network->radix);
    topology_check_size(outline.base.routers, outline.base.degree, nodes, outline.base.interfaces);
    fat_tree *tree = zeros_or_halt(1, sizeof *tree + outline.base.routers * sizeof *tree->places);
    *tree = outline;
    for (uint32_t i = 0; i < tree->level_count; i++) {
        const tree_level *level = &tree->levels[i];
        for (uint32_t router = 0; router < level->groups * level->width; router++)
            tree->places[level->first_router + router] = (tree_place){i, router / level->width};
    }
    return &tree->base;
}
