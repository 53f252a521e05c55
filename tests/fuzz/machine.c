/* A machine file, its network and some routes through that; or a placement file, if it starts with a digit. */
#include "node/machine.h"
#include "fuzz/harness.h"
#include "sim/engine/halt.h"
#include "sim/engine/peers.h"
#include "sim/network/topology.h"
#include "sim/placement.h"

#include <ctype.h>
#include <stdlib.h>

enum { NODES_IF_UNSTATED = 100, LONGEST_WALK = 64 };

sim_peers peers = {.count = 1};
static machine_file machine;
static network_topology *topology;

static void build_network(void)
{
    topology = topology_create(&machine.network, machine.nodes > 0 ? (uint32_t)machine.nodes : NODES_IF_UNSTATED);
}

/* The route stays in the network, and is as long as the topology says. */
static void walk(uint32_t from, uint32_t to)
{
    int hops = topology->hops(topology, from, to);
    uint32_t router = topology->router_of(topology, from);
    uint32_t address = topology->address_of(topology, to, topology->interfaces - 1);
    for (int hop = 0; hop < hops && hop < LONGEST_WALK; hop++) {
        REQUIRE(*topology->name_router(topology, router).text);
        route_step step = topology->route(topology, router, address);
        REQUIRE(step.port < topology_links(topology) && step.channel_class < topology->channel_classes);
        router = topology_far_end(topology, step.port);
        REQUIRE(router < topology->routers);
    }
    REQUIRE(hops > LONGEST_WALK || topology->route(topology, router, address).port == topology_port_into(topology, to));
}

static void read_machine(const char *text)
{
    if (!accepted(machine_read(&(script_source){"machine.lua", text}, &machine)) || !machine.network.line ||
        !accepted(halt_catch(build_network)))
        return;
    uint32_t last = topology->nodes - 1;
    for (uint32_t share = 1; share < 5; share++)
        walk(last / share, last - last / (share * share));
    free(topology);
}

static void read_placement(const char *path)
{
    rank_placement placement = {.kind = PLACE_BY_FILE, .path = path};
    if (accepted(sim_place_ranks(&placement)))
        for (int64_t rank = 0; rank < placement.ranks; rank++)
            REQUIRE(placement.node_of_rank[rank] >= 0 && placement.node_of_rank[rank] < placement.nodes);
    free(placement.node_of_rank);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = input_as_text(data, size);
    if (isdigit((unsigned char)*text))
        read_placement(input_as_file(data, size));
    else
        read_machine(text);
    free(text);
    return 0;
}
