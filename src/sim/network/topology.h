/* The shape of a network, and the routes through it. Both network models use these. */
#ifndef MARTLET_SIM_NETWORK_TOPOLOGY_H
#define MARTLET_SIM_NETWORK_TOPOLOGY_H

#include "node/machine.h"

#define NO_ROUTER UINT32_MAX

/*
 * A port sends in one direction. Port p of router r is number r * degree + p, and these are the links. After them
 * comes one port into each node, and then one out of each interface of each node.
 */
typedef struct {
    uint32_t port;
    uint32_t channel_class; /* which kind of virtual channel keeps the route free of deadlock */
} route_step;

typedef struct {
    char text[96];
} topology_text;

typedef struct network_topology network_topology;

struct network_topology {
    uint32_t nodes, interfaces; /* of a node */
    uint32_t routers, degree, channel_classes;
    uint32_t boxes; /* real routers; fewer than `routers` where several share one */
    topology_text description;

    uint32_t (*router_of)(const network_topology *topology, uint32_t node);
    /* What a packet carries to find its way. */
    uint32_t (*address_of)(const network_topology *topology, uint32_t node, uint32_t interface);
    /* Where a router's port leads, or NO_ROUTER. */
    uint32_t (*neighbour)(const network_topology *topology, uint32_t router, uint32_t port);
    route_step (*route)(const network_topology *topology, uint32_t router, uint32_t address);
    /* From router to router. */
    int (*hops)(const network_topology *topology, uint32_t from_node, uint32_t to_node);
    topology_text (*name_router)(const network_topology *topology, uint32_t router);
};

/* Each gives one block, to release with free(), or halts. */
network_topology *torus_create(const machine_network *network);
network_topology *fat_tree_create(const machine_network *network, uint32_t nodes);

/* Halts unless a network of this size can be numbered. */
void topology_check_size(double routers, double degree, double nodes, double interfaces);

static inline uint32_t topology_links(const network_topology *topology)
{
    return topology->routers * topology->degree;
}

static inline uint32_t topology_port_into(const network_topology *topology, uint32_t node)
{
    return topology_links(topology) + node;
}

static inline uint32_t topology_port_out_of(const network_topology *topology, uint32_t node, uint32_t interface)
{
    return topology_links(topology) + topology->nodes + node * topology->interfaces + interface;
}

static inline uint32_t topology_ports(const network_topology *topology)
{
    return topology_port_out_of(topology, topology->nodes, 0);
}

/* The router that any port leads to; NO_ROUTER if it leads into a node, or nowhere. */
uint32_t topology_far_end(const network_topology *topology, uint32_t port);

/* Its two ends. */
void topology_name_port(const network_topology *topology, uint32_t port, topology_text *from, topology_text *to);

#endif
