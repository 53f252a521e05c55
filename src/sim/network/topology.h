/* The shape of a network, and the routes through it. Both network models use these. */
#ifndef MARTLET_SIM_NETWORK_TOPOLOGY_H
#define MARTLET_SIM_NETWORK_TOPOLOGY_H

#include "base/arith.h"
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

/* A router's coordinates: on a grid; or its index and level in a tree; or its index and group in a dragonfly. */
typedef struct {
    int count;
    uint32_t at[MACHINE_MOST_DIMS];
} topology_place;

/* A packet or a flow at a router, and what that router knows of its own ports. */
typedef struct route_query {
    uint32_t router, address, bytes;
    uint16_t memory;      /* the routing's own, from one router to the next; 0 at the first */
    uint32_t identity[2]; /* tells it from others, whichever process has it */
    int64_t (*load)(uint32_t port);
    int64_t slack; /* a load that is too small to avoid */
    bool (*has_room)(const struct route_query *query, route_step step);
} route_query;

typedef struct network_topology network_topology;

struct network_topology {
    uint32_t nodes, interfaces; /* of a node */
    uint32_t routers, degree, channel_classes;
    uint32_t boxes;        /* real routers; fewer than `routers` where several share one */
    uint32_t first_shared; /* the routers from here on do so */
    topology_text description;

    uint32_t (*router_of)(const network_topology *topology, uint32_t node);
    /* What a packet carries to find its way. */
    uint32_t (*address_of)(const network_topology *topology, uint32_t node, uint32_t interface);
    /* Where a router's port leads, or NO_ROUTER. */
    uint32_t (*neighbour)(const network_topology *topology, uint32_t router, uint32_t port);
    /* A shortest route, which never varies. */
    route_step (*route)(const network_topology *topology, uint32_t router, uint32_t address);
    /* From router to router. */
    int (*hops)(const network_topology *topology, uint32_t from_node, uint32_t to_node);
    topology_place (*place_of)(const network_topology *topology, uint32_t router);
    topology_text (*name_router)(const network_topology *topology, uint32_t router);
    /* If not NULL, it takes the place of `route`. */
    route_step (*steer)(const network_topology *topology, route_query *query);
    /* The routers among which this one is dealt out to the processes; NULL for all of them. */
    range (*tier_of)(const network_topology *topology, uint32_t router);
};

/* Gives one block, to release with free(), or halts. */
network_topology *topology_create(const machine_network *network, uint32_t nodes);

/* Its kinds, which leave it the channel classes, and the boxes unless some are shared. */
network_topology *torus_create(const machine_network *network);
network_topology *fat_tree_create(const machine_network *network, uint32_t nodes);
network_topology *dragonfly_create(const machine_network *network);

/* Random bits that depend on the query's identity alone. */
uint32_t route_dice(const route_query *query);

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

static inline uint32_t topology_sending_node(const network_topology *topology, uint32_t port)
{
    return (port - topology_port_out_of(topology, 0, 0)) / topology->interfaces;
}

static inline uint32_t topology_ports(const network_topology *topology)
{
    return topology_port_out_of(topology, topology->nodes, 0);
}

/* The router that any port leads to; NO_ROUTER if it leads into a node, or nowhere. */
uint32_t topology_far_end(const network_topology *topology, uint32_t port);

/* A node is in the process of its router, and a port in that of its sender. */
int topology_process_of_router(const network_topology *topology, uint32_t router);
int topology_process_of_node(const network_topology *topology, uint32_t node);
int topology_process_of_port(const network_topology *topology, uint32_t port);
bool topology_port_is_here(const network_topology *topology, uint32_t port);

/* Its two ends. */
void topology_name_port(const network_topology *topology, uint32_t port, topology_text *from, topology_text *to);

#endif
