/* The machine file's sections and keys. */
#include "node/machine.h"

#include "node/machine_rules.h"

#define MEASURE(name, type, member, kind, from, to) \
    name, SCRIPT_QUANTITY, offsetof(type, member), .quantity = (kind), .least = (from), .most = (to)
#define SIZE(type, member, from, to) MEASURE(#member, type, member, QUANTITY_BYTES, from, to)
#define RATE(type, member) MEASURE(#member, type, member, QUANTITY_BYTES_A_SECOND, 1e3, 1e18)
#define TIME(type, member, from, to) MEASURE(#member, type, member, QUANTITY_SECONDS, from, to)
#define POWER(type, member) MEASURE(#member, type, member, QUANTITY_WATTS, 0, 1e9)
#define FLOPS(type, member) MEASURE(#member, type, member, QUANTITY_FLOPS, 1e6, 1e21)
#define COUNT(type, member, from, to) #member, SCRIPT_INTEGER, offsetof(type, member), .least = (from), .most = (to)
#define TABLE(type, member, its_fields) #member, SCRIPT_TABLE, offsetof(type, member), .fields = (its_fields)

const char *const topology_names[] = {"torus", "mesh", "fat-tree", "dragonfly", NULL};
const char *const routing_names[] = {"default", "dimension-order", "destination", "adaptive",
                                     "minimal", "valiant",         "ugal",        NULL};

static const script_field cpu_power_fields[] = {
    {POWER(cpu_power, w0), .required = true},
    {POWER(cpu_power, w1)},
    {POWER(cpu_power, w2)},
    {0},
};

static const script_field linpack_fields[] = {
    {COUNT(linpack_rates, nb, 1, 1e6), .required = true},
    {FLOPS(linpack_rates, update), .required = true},
    {FLOPS(linpack_rates, panel), .required = true},
    {FLOPS(linpack_rates, solve), .required = true},
    {0},
};

static const script_field plasma_fields[] = {
    {COUNT(plasma_costs, dims, 1, 3), .required = true},
    {"shape", SCRIPT_CHOICE, offsetof(plasma_costs, shape), .choices = shape_names},
    {TIME(plasma_costs, cell, 0, 1), .required = true},
    {TIME(plasma_costs, particle, 1e-15, 1), .required = true},
    {TIME(plasma_costs, crossing, 0, 1)},
    {TIME(plasma_costs, measured_cell, 0, 1)},
    {TIME(plasma_costs, measured_particle, 0, 1)},
    {0},
};

static const script_rows linpack_rows = {linpack_fields, sizeof(linpack_rates), MACHINE_MOST_BLOCK_SIZES,
                                         offsetof(machine_cpu, linpack_count)};
static const script_rows plasma_rows = {plasma_fields, sizeof(plasma_costs), MACHINE_MOST_PLASMAS,
                                        offsetof(machine_cpu, plasma_count)};

static const script_field cpu_fields[] = {
    {COUNT(machine_cpu, cores, 1, 1e6), .required = true},
    {MEASURE("clock", machine_cpu, ghz, QUANTITY_GHZ, 0.01, 100)},
    {MEASURE("reference_clock", machine_cpu, reference_ghz, QUANTITY_GHZ, 0.01, 100)},
    {FLOPS(machine_cpu, peak)},
    {FLOPS(machine_cpu, dgemm)},
    {RATE(machine_cpu, bandwidth)},
    {TABLE(machine_cpu, power, cpu_power_fields)},
    {RATE(machine_cpu, row_copy)},
    {"linpack", SCRIPT_TABLES, offsetof(machine_cpu, linpack), .rows = &linpack_rows},
    {"plasma", SCRIPT_TABLES, offsetof(machine_cpu, plasma), .rows = &plasma_rows},
    {TIME(machine_cpu, collision, 0, 1)},
    {0},
};

static const script_field accelerator_power_fields[] = {
    {POWER(accelerator_power, idle), .required = true},
    {POWER(accelerator_power, busy), .required = true},
    {0},
};

static const script_field accelerator_fields[] = {
    {"name", SCRIPT_TEXT, offsetof(machine_accelerator, name)},
    {COUNT(machine_accelerator, count, 1, 1024)},
    {SIZE(machine_accelerator, memory, 1, 1e18)},
    {FLOPS(machine_accelerator, peak)},
    {FLOPS(machine_accelerator, dgemm)},
    {RATE(machine_accelerator, bandwidth)},
    {RATE(machine_accelerator, host_link)},
    {TABLE(machine_accelerator, power, accelerator_power_fields)},
    {0},
};

static const script_rows accelerator_rows = {accelerator_fields, sizeof(machine_accelerator), MACHINE_MOST_ACCELERATORS,
                                             offsetof(machine_node, accelerator_count)};

static const script_field node_fields[] = {
    {"name", SCRIPT_TEXT, offsetof(machine_node, name)},
    {COUNT(machine_node, count, 0, MACHINE_MOST_NODES)},
    {SIZE(machine_node, memory, 1, 1e18)},
    {TABLE(machine_node, cpu, cpu_fields)},
    {"accelerators", SCRIPT_TABLES, offsetof(machine_node, accelerators), .rows = &accelerator_rows},
    {COUNT(machine_node, ranks, 1, 1e6)},
    {FLOPS(machine_node, dgemm)},
    {0},
};

static const script_field nic_fields[] = {
    {COUNT(machine_nic, count, 1, 16)},
    {RATE(machine_nic, bandwidth)},
    {TIME(machine_nic, overhead, 0, 1)},
    {0},
};

static const script_field fast_wake_fields[] = {
    {MEASURE("link_idle", sleep_costs, link_idle, QUANTITY_WATTS, 1e-9, 1e9), .required = true},
    {TIME(sleep_costs, idle_after, 0, 1e3)},
    {TIME(sleep_costs, sleep, 0, 1)},
    {TIME(sleep_costs, wake, 0, 1), .required = true},
    {0},
};

static const script_field network_power_fields[] = {
    {POWER(network_power, router)},
    {POWER(network_power, link_active)},
    {MEASURE("link_idle", network_power, deep.link_idle, QUANTITY_WATTS, 0, 1e9)},
    {"low_power_idle", SCRIPT_BOOLEAN, offsetof(network_power, low_power_idle)},
    {MEASURE("idle_after", network_power, deep.idle_after, QUANTITY_SECONDS, 0, 1e3)},
    {MEASURE("sleep", network_power, deep.sleep, QUANTITY_SECONDS, 0, 1)},
    {MEASURE("wake", network_power, deep.wake, QUANTITY_SECONDS, 0, 1)},
    {TABLE(network_power, fast_wake, fast_wake_fields)},
    {"slowdown_percent", SCRIPT_NUMBER, offsetof(network_power, slowdown_percent), .least = 0, 100},
    {TIME(network_power, chunk, 1e-9, 1e6)},
    {0},
};

#define SHAPE(name, member, from, to) \
    name, SCRIPT_INTEGER, offsetof(machine_network, dragonfly.member), .least = (from), .most = (to)

static const script_field network_fields[] = {
    {"topology", SCRIPT_CHOICE, offsetof(machine_network, topology), .required = true, .choices = topology_names},
    {"routing", SCRIPT_CHOICE, offsetof(machine_network, routing), .choices = routing_names},
    {"dims", SCRIPT_INTEGERS, offsetof(machine_network, dims), .least = 1, MACHINE_MOST_NODES,
     .longest = MACHINE_MOST_DIMS},
    {COUNT(machine_network, radix, 4, 1024)},
    {"taper", SCRIPT_NUMBER, offsetof(machine_network, taper), .least = 1, 1023},
    {SHAPE("groups", groups, 2, MACHINE_MOST_GROUPS)},
    {SHAPE("routers_per_group", routers, 1, 1024)},
    {SHAPE("nodes_per_router", nodes, 1, 1024)},
    {SHAPE("global_links", global_links, 1, 1024)},
    {RATE(machine_network, bandwidth), .required = true},
    {TIME(machine_network, hop_latency, 1e-9, 1), .required = true},
    {SIZE(machine_network, packet, 1, 1 << 24)},
    {SIZE(machine_network, header, 0, 1 << 16)},
    {SIZE(machine_network, buffer, 1, 1 << 30)},
    {COUNT(machine_network, virtual_channels, 1, MACHINE_MOST_CHANNELS)},
    {TABLE(machine_network, nic, nic_fields)},
    {TABLE(machine_network, power, network_power_fields)},
    {0},
};

static const script_field path_fields[] = {{TIME(machine_path, latency, 0, 1)}, {RATE(machine_path, bandwidth)}, {0}};

#define ALGORITHM(name, collective) \
    name, SCRIPT_CHOICE, (collective) * sizeof(collective_algorithm), .choices = algorithm_names

static const script_field algorithm_fields[] = {
    {ALGORITHM("allgather", COLLECTIVE_ALLGATHER)}, {ALGORITHM("allreduce", COLLECTIVE_ALLREDUCE)},
    {ALGORITHM("alltoall", COLLECTIVE_ALLTOALL)},   {ALGORITHM("barrier", COLLECTIVE_BARRIER)},
    {ALGORITHM("bcast", COLLECTIVE_BCAST)},         {ALGORITHM("gather", COLLECTIVE_GATHER)},
    {ALGORITHM("reduce", COLLECTIVE_REDUCE)},       {ALGORITHM("reduce_scatter", COLLECTIVE_REDUCE_SCATTER)},
    {ALGORITHM("scatter", COLLECTIVE_SCATTER)},     {0},
};

static const script_field mpi_fields[] = {
    {SIZE(machine_mpi, eager_limit, 0, 1e18)},
    {TIME(machine_mpi, receive_overhead, 0, 1)},
    {TIME(machine_mpi, rendezvous_overhead, 0, 1)},
    {TIME(machine_mpi, poll, 1e-9, 1)},
    {RATE(machine_mpi, copy)},
    {RATE(machine_mpi, reduce)},
    {TABLE(machine_mpi, within_node, path_fields)},
    {TABLE(machine_mpi, algorithms, algorithm_fields)},
    {0},
};

static martlet_status begin_node(void *context, int line, void **target)
{
    machine_file *machine = context;
    if (machine->kind_count == MACHINE_MOST_KINDS)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "more than the limit of %d kinds of node", MACHINE_MOST_KINDS);
    *target = &machine->kinds[machine->kind_count];
    machine->kinds[machine->kind_count++] = (machine_node){.line = line, .name = "node", .count = 1};
    return MARTLET_OK;
}

static martlet_status begin_network(void *context, int line, void **target)
{
    machine_network *network = *target = &((machine_file *)context)->network;
    *network = (machine_network){.line = line, .packet = 2048, .nic.count = 1};
    return MARTLET_OK;
}

static martlet_status begin_mpi(void *context, int line, void **target)
{
    machine_mpi *mpi = *target = &((machine_file *)context)->mpi;
    mpi->line = line;
    return MARTLET_OK;
}

martlet_status machine_read(const script_source *source, machine_file *machine)
{
    static const script_section sections[] = {
        {"node", node_fields, sizeof(machine_node), .repeats = true, begin_node},
        {"network", network_fields, sizeof(machine_network), .begin = begin_network},
        {"mpi", mpi_fields, sizeof(machine_mpi), .begin = begin_mpi},
        {0},
    };
    *machine = (machine_file){.mpi = MACHINE_DEFAULT_MPI};
    lua_script *script = NULL;
    martlet_status status = script_open(source, sections, machine, &script);
    if (status == MARTLET_OK)
        status = machine_complete(script, machine);
    script_close(script);
    return status;
}
