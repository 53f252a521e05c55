#include "sim/network/topology.h"

#include "sim/engine/halt.h"
#include "sim/engine/peers.h"

#include <Random123/philox.h>

enum { MOST_PORTS = 1 << 28 };

network_topology *topology_create(const machine_network *network, uint32_t nodes)
{
    network_topology *topology = network->topology == TOPOLOGY_FAT_TREE    ? fat_tree_create(network, nodes)
                                 : network->topology == TOPOLOGY_DRAGONFLY ? dragonfly_create(network)
                                                                           : torus_create(network);
    topology->channel_classes = (uint32_t)machine_channel_classes(network);
    if (topology->boxes == 0)
        topology->boxes = topology->first_shared = topology->routers;
    return topology;
}

uint32_t route_dice(const route_query *query)
{
    philox2x32_ctr_t counter = {{query->identity[0], query->identity[1]}};
    return philox2x32(counter, (philox2x32_key_t){{query->address}}).v[0];
}

void topology_check_size(double routers, double degree, double nodes, double interfaces)
{
    double ports = routers * degree + nodes * (1 + interfaces);
    if (ports > MOST_PORTS)
        halt(MARTLET_BAD_INPUT, "the network has %.0f ports, and the limit is %d", ports, MOST_PORTS);
}

uint32_t topology_far_end(const network_topology *topology, uint32_t port)
{
    if (port < topology_links(topology))
        return topology->neighbour(topology, port / topology->degree, port % topology->degree);
    if (port < topology_port_out_of(topology, 0, 0))
        return NO_ROUTER;
    return topology->router_of(topology, topology_sending_node(topology, port));
}

int topology_process_of_router(const network_topology *topology, uint32_t router)
{
    if (peers.count == 1)
        return 0;
    range tier = topology->tier_of ? topology->tier_of(topology, router) : (range){0, topology->routers};
    return (int)range_part_of(range_size(tier), router - tier.begin, peers.count);
}

int topology_process_of_node(const network_topology *topology, uint32_t node)
{
    return topology_process_of_router(topology, topology->router_of(topology, node));
}

int topology_process_of_port(const network_topology *topology, uint32_t port)
{
    if (port < topology_links(topology))
        return topology_process_of_router(topology, port / topology->degree);
    bool leads_into_node = port < topology_port_out_of(topology, 0, 0);
    return topology_process_of_node(topology, leads_into_node ? port - topology_links(topology)
                                                              : topology_sending_node(topology, port));
}

bool topology_port_is_here(const network_topology *topology, uint32_t port)
{
    return peers.count == 1 || topology_process_of_port(topology, port) == peers.index;
}

static topology_text name_node(uint32_t node)
{
    topology_text name;
    snprintf(name.text, sizeof name.text, "node %u", node);
    return name;
}

void topology_name_port(const network_topology *topology, uint32_t port, topology_text *from, topology_text *to)
{
    uint32_t links = topology_links(topology);
    if (port >= links && port < links + topology->nodes) {
        *from = topology->name_router(topology, topology->router_of(topology, port - links));
        *to = name_node(port - links);
        return;
    }
    *from = port < links ? topology->name_router(topology, port / topology->degree)
                         : name_node(topology_sending_node(topology, port));
    *to = topology->name_router(topology, topology_far_end(topology, port));
}
