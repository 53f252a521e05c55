#include "sim/network/topology.h"

#include "sim/engine/halt.h"

enum { MOST_PORTS = 1 << 28 };

void topology_check_size(double routers, double degree, double nodes, double interfaces)
{
    double ports = routers * degree + nodes * (1 + interfaces);
    if (ports > MOST_PORTS)
        halt(MARTLET_BAD_INPUT, "the network has %.0f ports, and the limit is %d", ports, MOST_PORTS);
}

static uint32_t sending_node(const network_topology *topology, uint32_t port)
{
    return (port - topology_port_out_of(topology, 0, 0)) / topology->interfaces;
}

uint32_t topology_far_end(const network_topology *topology, uint32_t port)
{
    if (port < topology_links(topology))
        return topology->neighbour(topology, port / topology->degree, port % topology->degree);
    if (port < topology_port_out_of(topology, 0, 0))
        return NO_ROUTER;
    return topology->router_of(topology, sending_node(topology, port));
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
                         : name_node(sending_node(topology, port));
    *to = topology->name_router(topology, topology_far_end(topology, port));
}
