#include "node/machine_rules.h"

#include "base/suggest.h"

#include <math.h>
#include <string.h>

const char *const collective_names[] = {"allgather", "allreduce", "alltoall",       "barrier", "bcast",
                                        "gather",    "reduce",    "reduce_scatter", "scatter", NULL};
const char *const algorithm_names[] = {"auto", "binomial", "bruck", "pairwise", "rabenseifner", "recursive-doubling",
                                       "ring", "spread",   NULL};

#define BY(algorithm) (1U << ALGORITHM_##algorithm)

static const unsigned offered[COLLECTIVE_COUNT] = {
    [COLLECTIVE_ALLGATHER] = BY(BRUCK) | BY(RECURSIVE_DOUBLING) | BY(RING) | BY(SPREAD),
    [COLLECTIVE_ALLREDUCE] = BY(BINOMIAL) | BY(RABENSEIFNER) | BY(RECURSIVE_DOUBLING) | BY(RING),
    [COLLECTIVE_ALLTOALL] = BY(BRUCK) | BY(PAIRWISE) | BY(SPREAD),
    [COLLECTIVE_BARRIER] = BY(BINOMIAL) | BY(BRUCK) | BY(RECURSIVE_DOUBLING),
    [COLLECTIVE_BCAST] = BY(BINOMIAL) | BY(RING) | BY(SPREAD),
    [COLLECTIVE_GATHER] = BY(BINOMIAL) | BY(SPREAD),
    [COLLECTIVE_REDUCE] = BY(BINOMIAL) | BY(RABENSEIFNER),
    [COLLECTIVE_REDUCE_SCATTER] = BY(PAIRWISE) | BY(RABENSEIFNER) | BY(RING),
    [COLLECTIVE_SCATTER] = BY(BINOMIAL) | BY(SPREAD),
};

static martlet_status find_algorithm(int collective, const char *name, collective_algorithm *algorithm)
{
    suggestion search = {.typed = name};
    for (*algorithm = 0; *algorithm < ALGORITHM_COUNT; ++*algorithm) {
        if (!((offered[collective] | BY(AUTO)) >> *algorithm & 1))
            continue;
        if (strcmp(name, algorithm_names[*algorithm]) == 0)
            return MARTLET_OK;
        suggestion_offer(&search, algorithm_names[*algorithm]);
    }
    return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s has no algorithm \"%.40s\"%s", collective_names[collective], name,
                        suggestion_phrase(&search, "it has").text);
}

martlet_status machine_parse_algorithm(const char *choice, collective_kind *collective, collective_algorithm *algorithm)
{
    size_t length = strcspn(choice, "=");
    suggestion search = {.typed = ""};
    for (int i = 0; i < COLLECTIVE_COUNT; i++) {
        *collective = (collective_kind)i;
        if (choice[length] && strlen(collective_names[i]) == length &&
            strncmp(choice, collective_names[i], length) == 0)
            return find_algorithm(i, choice + length + 1, algorithm);
        suggestion_offer(&search, collective_names[i]);
    }
    return MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%.40s\" is not of the form COLLECTIVE=ALGORITHM, for one of %s", choice,
                        search.all);
}

static martlet_status check_algorithms(const lua_script *script, machine_mpi *mpi)
{
    for (int i = 0; i < COLLECTIVE_COUNT; i++)
        if (find_algorithm(i, algorithm_names[mpi->algorithms[i]], &mpi->algorithms[i]) != MARTLET_OK)
            return script_blame(script, mpi->line, "algorithms");
    return MARTLET_OK;
}

static martlet_status complete_node(const lua_script *script, machine_node *node)
{
    machine_cpu *cpu = &node->cpu;
    cpu->ghz = cpu->ghz > 0 ? cpu->ghz : cpu->reference_ghz;
    cpu->reference_ghz = cpu->reference_ghz > 0 ? cpu->reference_ghz : cpu->ghz;
    if (cpu->ghz == 0 && cpu->power.w1 + cpu->power.w2 > 0)
        return SCRIPT_REFUSE(script, node->line, "cpu", "node.cpu needs the key \"clock\", for w1 and w2 to apply to");
    for (int i = 0; i < node->accelerator_count; i++)
        node->accelerators[i].count += node->accelerators[i].count == 0;
    return MARTLET_OK;
}

#define REFUSE(key, ...) SCRIPT_REFUSE(script, network->line, key, "network: " __VA_ARGS__)

static martlet_status complete_grid(const lua_script *script, machine_network *network, int64_t *nodes)
{
    const char *name = machine_topology_name(network->topology);
    if (network->radix > 0 || network->taper > 0)
        return REFUSE(network->radix > 0 ? "radix" : "taper", "a %s has dims, and no radix or taper", name);
    if (network->dims.count == 0)
        return REFUSE(NULL, "a %s needs the key \"dims\", such as dims = {8, 8, 8}", name);
    if (network->routing == ROUTING_DESTINATION)
        return REFUSE("routing", "a %s's routing must be \"dimension-order\"", name);
    network->routing = ROUTING_DIMENSION_ORDER;
    double routers = 1;
    for (int i = 0; i < network->dims.count; i++)
        routers *= network->dims.values[i];
    if (routers > MACHINE_MOST_NODES)
        return REFUSE("dims", "dims give %.15g nodes, and the limit is %d", routers, MACHINE_MOST_NODES);
    if ((double)*nodes > routers)
        return REFUSE("dims", "dims give room for %.0f nodes, but the file has %lld", routers, (long long)*nodes);
    *nodes = *nodes > 0 ? *nodes : (int64_t)routers;
    return MARTLET_OK;
}

static martlet_status complete_fat_tree(const lua_script *script, machine_network *network)
{
    if (network->dims.count > 0)
        return REFUSE("dims", "a fat tree has a radix, and no dims");
    if (network->radix == 0)
        return REFUSE(NULL, "a fat tree needs the key \"radix\": the ports of a router");
    if (network->routing == ROUTING_DIMENSION_ORDER)
        return REFUSE("routing", "a fat tree's routing must be \"destination\"");
    network->routing = ROUTING_DESTINATION;
    network->taper = fmax(network->taper, 1);
    if (network->taper > (double)network->radix - 1)
        return REFUSE("taper", "taper can be %d at most, with this radix", (int)network->radix - 1);
    if (2 * network->nic.count > network->radix)
        return REFUSE("nic", "a node's interfaces can take half of a router's ports at most");
    return MARTLET_OK;
}

static martlet_status complete_buffers(const lua_script *script, machine_network *network)
{
    double whole_packet = network->packet + network->header;
    int needed = network->topology == TOPOLOGY_TORUS ? 2 : 1;
    network->buffer = network->buffer > 0 ? floor(network->buffer) : fmin(32 * whole_packet, 1 << 30);
    network->virtual_channels = network->virtual_channels > 0 ? network->virtual_channels : needed;
    if (network->packet != floor(network->packet) || network->header != floor(network->header))
        return REFUSE("packet", "packet and header must be whole numbers of bytes");
    if (network->buffer < whole_packet)
        return REFUSE("buffer", "buffer must hold a packet with its header: %.0f B or more", whole_packet);
    if (network->virtual_channels % needed != 0 || network->virtual_channels == 3)
        return REFUSE("virtual_channels", "virtual_channels must be %s2 or 4 here", needed == 1 ? "1, " : "");
    return MARTLET_OK;
}

static martlet_status complete_network(const lua_script *script, machine_file *machine)
{
    machine_network *network = &machine->network;
    network->nic.bandwidth = network->nic.bandwidth > 0 ? network->nic.bandwidth : network->bandwidth;
    if (network->power.link_idle > network->power.link_active)
        return REFUSE("power", "link_idle must not be above link_active");
    MARTLET_TRY(complete_buffers(script, network));
    return network->topology == TOPOLOGY_FAT_TREE ? complete_fat_tree(script, network)
                                                  : complete_grid(script, network, &machine->nodes);
}

martlet_status machine_complete(const lua_script *script, machine_file *machine)
{
    for (int i = 0; i < machine->kind_count; i++) {
        MARTLET_TRY(complete_node(script, &machine->kinds[i]));
        machine->nodes += machine->kinds[i].count;
        if (machine->nodes > MACHINE_MOST_NODES)
            return SCRIPT_REFUSE(script, machine->kinds[i].line, "count", "more than the limit of %d nodes",
                                 MACHINE_MOST_NODES);
    }
    if (machine->kind_count > 0 && machine->nodes == 0)
        return SCRIPT_REFUSE(script, machine->kinds[0].line, "count", "every kind of node has a count of 0");
    if (machine->kind_count == 0 && !machine->network.line)
        return SCRIPT_REFUSE(script, 1, NULL, "a machine file needs a network { ... } or a node { ... }");
    MARTLET_TRY(check_algorithms(script, &machine->mpi));
    return machine->network.line ? complete_network(script, machine) : MARTLET_OK;
}
