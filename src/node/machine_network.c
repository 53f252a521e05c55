/* The rules for a machine file's network. */
#include "base/arith.h"
#include "base/suggest.h"
#include "node/machine_rules.h"

#include <math.h>

#define REFUSE(key, ...) SCRIPT_REFUSE(script, network->line, key, "network: " __VA_ARGS__)
#define OF(kind) (1U << TOPOLOGY_##kind)

/* The first that a topology has is its default. */
static const unsigned topologies_with_routing[ROUTING_COUNT] = {
    [ROUTING_DIMENSION_ORDER] = OF(TORUS) | OF(MESH),
    [ROUTING_DESTINATION] = OF(FAT_TREE),
    [ROUTING_ADAPTIVE] = OF(TORUS) | OF(MESH) | OF(FAT_TREE),
    [ROUTING_MINIMAL] = OF(DRAGONFLY),
    [ROUTING_VALIANT] = OF(DRAGONFLY),
    [ROUTING_UGAL] = OF(DRAGONFLY),
};

static martlet_status complete_routing(const lua_script *script, machine_network *network)
{
    suggestion search = {.typed = ""};
    for (routing_kind routing = 0; routing < ROUTING_COUNT; routing++) {
        if (!(topologies_with_routing[routing] >> network->topology & 1))
            continue;
        network->routing = network->routing == ROUTING_DEFAULT ? routing : network->routing;
        if (network->routing == routing)
            return MARTLET_OK;
        suggestion_offer(&search, routing_names[routing]);
    }
    return REFUSE("routing", "a %s's routing must be one of %s", topology_names[network->topology], search.all);
}

static martlet_status check_shape_keys(const lua_script *script, const machine_network *network)
{
    const machine_dragonfly *fly = &network->dragonfly;
    const struct {
        const char *key, *meaning; /* only a key that is needed has a meaning */
        bool is_given;
        unsigned topologies;
    } keys[] = {
        {"dims", "its sizes, such as {8, 8, 8}", network->dims.count > 0, OF(TORUS) | OF(MESH)},
        {"radix", "the ports of a router", network->radix > 0, OF(FAT_TREE)},
        {"taper", NULL, network->taper > 0, OF(FAT_TREE)},
        {"groups", NULL, fly->groups > 0, OF(DRAGONFLY)},
        {"routers_per_group", "how many are all joined to each other", fly->routers > 0, OF(DRAGONFLY)},
        {"nodes_per_router", "how many hang from each", fly->nodes > 0, OF(DRAGONFLY)},
        {"global_links", "the links from each router to other groups", fly->global_links > 0, OF(DRAGONFLY)},
    };
    const char *name = topology_names[network->topology];
    for (int i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].is_given && !(keys[i].topologies >> network->topology & 1))
            return REFUSE(keys[i].key, "a %s has no \"%s\"", name, keys[i].key);
    for (int i = 0; i < COUNT_OF(keys); i++)
        if (!keys[i].is_given && keys[i].meaning && keys[i].topologies >> network->topology & 1)
            return REFUSE(NULL, "a %s needs the key \"%s\": %s", name, keys[i].key, keys[i].meaning);
    return MARTLET_OK;
}

static martlet_status fit_nodes(const lua_script *script, const machine_network *network, double room, int64_t *nodes)
{
    const char *key = network->dims.count > 0 ? "dims" : "nodes_per_router";
    if (room > MACHINE_MOST_NODES)
        return REFUSE(key, "that makes %.15g nodes, and the limit is %d", room, MACHINE_MOST_NODES);
    if ((double)*nodes > room)
        return REFUSE(key, "there is room for %.0f nodes, but the file has %lld", room, (long long)*nodes);
    *nodes = *nodes > 0 ? *nodes : (int64_t)room;
    return MARTLET_OK;
}

static martlet_status complete_grid(const lua_script *script, const machine_network *network, int64_t *nodes)
{
    double routers = 1;
    for (int i = 0; i < network->dims.count; i++)
        routers *= network->dims.values[i];
    return fit_nodes(script, network, routers, nodes);
}

static martlet_status complete_fat_tree(const lua_script *script, machine_network *network)
{
    network->taper = fmax(network->taper, 1);
    if (network->taper > (double)network->radix - 1)
        return REFUSE("taper", "taper can be %d at most, with this radix", (int)network->radix - 1);
    if (2 * network->nic.count > network->radix)
        return REFUSE("nic", "a node's interfaces can take half of a router's ports at most");
    return MARTLET_OK;
}

static martlet_status complete_dragonfly(const lua_script *script, machine_network *network, int64_t *nodes)
{
    machine_dragonfly *fly = &network->dragonfly;
    int64_t most = min64(fly->routers * fly->global_links + 1, MACHINE_MOST_GROUPS);
    int64_t group_nodes = fly->routers * fly->nodes;
    if (fly->groups > most)
        return REFUSE("groups", "these global links can join %lld groups at most", (long long)most);
    if (fly->groups == 0)
        fly->groups = *nodes > 0 ? clamp64(ceil_div(*nodes, group_nodes), 2, most) : most;
    return fit_nodes(script, network, (double)(fly->groups * group_nodes), nodes);
}

static martlet_status complete_buffers(const lua_script *script, machine_network *network)
{
    static const char *const channel_choices[] = {[1] = "1, 2 or 4", [2] = "2 or 4", [3] = "3"};
    double whole_packet = network->packet + network->header;
    int needed = machine_channel_classes(network);
    network->buffer = network->buffer > 0 ? floor(network->buffer) : fmin(32 * whole_packet, 1 << 30);
    network->virtual_channels = network->virtual_channels > 0 ? network->virtual_channels : needed;
    if (network->packet != floor(network->packet) || network->header != floor(network->header))
        return REFUSE("packet", "packet and header must be whole numbers of bytes");
    if (network->buffer < whole_packet)
        return REFUSE("buffer", "buffer must hold a packet with its header: %.0f B or more", whole_packet);
    if (network->virtual_channels % needed != 0 || network->virtual_channels / needed == 3)
        return REFUSE("virtual_channels", "virtual_channels must be %s with this topology and routing",
                      channel_choices[needed]);
    return MARTLET_OK;
}

static martlet_status check_power(const lua_script *script, const machine_network *network)
{
    const network_power *power = &network->power;
    if (power->deep.link_idle > power->link_active || power->fast_wake.link_idle > power->link_active)
        return REFUSE("power", "link_idle must not be above link_active");
    if (power->fast_wake.link_idle > 0 && power->fast_wake.idle_after > power->deep.idle_after)
        return REFUSE("power", "fast_wake comes before deep sleep, so its idle_after must not be the longer");
    return MARTLET_OK;
}

martlet_status machine_complete_network(const lua_script *script, machine_network *network, int64_t *nodes)
{
    network->nic.bandwidth = network->nic.bandwidth > 0 ? network->nic.bandwidth : network->bandwidth;
    MARTLET_TRY(check_shape_keys(script, network));
    MARTLET_TRY(complete_routing(script, network));
    MARTLET_TRY(complete_buffers(script, network));
    MARTLET_TRY(check_power(script, network));
    if (network->topology == TOPOLOGY_FAT_TREE)
        return complete_fat_tree(script, network);
    return network->topology == TOPOLOGY_DRAGONFLY ? complete_dragonfly(script, network, nodes)
                                                   : complete_grid(script, network, nodes);
}
