#include "sim/engine/calendar.h"
#include "sim/engine/peers.h"
#include "sim/network/model.h"

#include <math.h>
#include <stdlib.h>

static struct {
    network_topology *topology;
    network_fabric fabric;
    network_power power;
    const model_functions *model;
    double slowest_pace;
    int64_t messages, packets;
    int64_t links;
    bool *is_own_link; /* by port; NULL unless gaps are watched */
    sim_time *busy;    /* by port, once summarised */
} net;

static bool is_link(uint32_t port)
{
    return port < topology_links(net.topology) && topology_far_end(net.topology, port) != NO_ROUTER;
}

static void find_links(void)
{
    const network_topology *topology = net.topology;
    net.is_own_link = net.fabric.watches_gaps ? zeros_or_halt(topology_links(topology), sizeof(bool)) : NULL;
    for (uint32_t port = 0; port < topology_links(topology); port++) {
        net.links += is_link(port);
        if (net.is_own_link)
            net.is_own_link[port] = is_link(port) && topology_port_is_here(topology, port);
    }
}

int network_open(const machine_network *network, uint32_t nodes, network_model model, network_listener listener,
                 gap_listener *gaps)
{
    net.topology = topology_create(network, nodes);
    sim_time latency = time_from_seconds(network->hop_latency);
    net.fabric = (network_fabric){
        net.topology,
        listener,
        latency,
        calendar_tick_shift(latency),
        .payload = (int64_t)network->packet,
        .header = (int64_t)network->header,
        .buffer = (int64_t)network->buffer,
        .channels = (uint32_t)network->virtual_channels,
        .link_pace = (double)SECOND / network->bandwidth,
        .sending_pace = (double)SECOND / network->nic.bandwidth,
        .receiving_pace = (double)SECOND / (network->nic.bandwidth * (double)network->nic.count),
        .watches_gaps = network->power.low_power_idle || gaps,
        .has_budget = network->power.low_power_idle && network->power.slowdown_percent > 0,
    };
    net.slowest_pace = fmax(net.fabric.link_pace, net.fabric.sending_pace);
    net.power = network->power;
    find_links();
    idle_open(&network->power, topology_links(net.topology), net.topology->nodes, gaps);
    net.model = model == MODEL_FLOW ? &flow_model : &packet_model;
    net.model->open(&net.fabric);
    return net.fabric.tick_shift;
}

void network_close(void)
{
    if (net.model)
        net.model->close();
    idle_close();
    free(net.topology);
    free(net.is_own_link);
    free(net.busy);
    net = (__typeof__(net)){0};
}

const network_topology *network_shape(void)
{
    return net.topology;
}

void network_send(const network_message *message, sim_time now)
{
    if (network_lone_sending(message->bytes) >= END_OF_TIME - now)
        halt(MARTLET_FAILED, "a message of %lld bytes would pass the limit of 46 days of simulated time",
             (long long)message->bytes);
    net.messages++;
    net.packets += fabric_packets(&net.fabric, message->bytes);
    net.model->send(message, now);
}

int64_t network_next_tick(void)
{
    return net.model->next_tick();
}

void network_run(int64_t tick)
{
    net.model->run(tick);
}

sim_time network_lone_sending(int64_t bytes)
{
    return time_at_pace(fabric_wire_bytes(&net.fabric, bytes), net.slowest_pace);
}

sim_time network_lone_flight(uint32_t from, uint32_t to)
{
    return (net.topology->hops(net.topology, from, to) + 1) * net.fabric.latency;
}

int64_t network_packet_hops(void)
{
    return net.model->packet_hops();
}

bool network_lasting_gap(uint32_t link, sim_time now, range in[LINK_STATES])
{
    range gap = {net.is_own_link && net.is_own_link[link] ? net.model->quiet_since(link) : now, now};
    if (gap.begin < now)
        link_gap_so_far(link, gap, in);
    return gap.begin < now;
}

network_energy network_energy_of(const idle_totals *totals, sim_time length)
{
    double share[LINK_STATES];
    for (int state = 0; state < LINK_STATES; state++)
        share[state] = (double)totals->in[state] / fmax((double)net.links * (double)length, 1);
    double watts = (double)net.topology->boxes * net.power.router +
                   (double)net.links * link_watts(&net.power, share[LINK_FAST_WAKE], share[LINK_DEEP_SLEEP]);
    return (network_energy){watts > 0 ? watts * time_in_seconds(length) : NAN, share[LINK_QUIET],
                            share[LINK_FAST_WAKE] + share[LINK_DEEP_SLEEP]};
}

static link_load load_of(uint32_t port)
{
    link_load load = {port, .busy_seconds = time_in_seconds(net.busy[port])};
    topology_name_port(net.topology, port, &load.from, &load.to);
    return load;
}

martlet_status network_each_link(martlet_status (*visit)(void *context, const link_load *link), void *context)
{
    for (uint32_t port = 0; port < topology_ports(net.topology); port++)
        if (net.busy[port] > 0 || is_link(port))
            MARTLET_TRY(visit(context, (link_load[]){load_of(port)}));
    return MARTLET_OK;
}

static void rank_by_load(network_summary *summary, uint32_t port)
{
    double seconds = time_in_seconds(net.busy[port]);
    int place = summary->busiest_count;
    for (; place > 0 && summary->busiest[place - 1].busy_seconds < seconds; place--)
        if (place < BUSIEST_LINKS)
            summary->busiest[place] = summary->busiest[place - 1];
    if (place == BUSIEST_LINKS || seconds == 0)
        return;
    summary->busiest[place] = load_of(port);
    summary->busiest_count += summary->busiest_count < BUSIEST_LINKS;
}

/* Each total goes to process 0 as whole seconds and a rest. */
static idle_totals sum_idle_time(sim_time end)
{
    idle_totals totals = idle_totals_so_far();
    range in[LINK_STATES];
    for (uint32_t link = 0; link < topology_links(net.topology); link++)
        for (int state = network_lasting_gap(link, end, in) ? 0 : LINK_STATES; state < LINK_STATES; state++)
            totals.in[state] += max64(range_size(in[state]), 0);
    for (int state = 0; state < LINK_STATES; state++) {
        int64_t parts[] = {(int64_t)(totals.in[state] / SECOND), (int64_t)(totals.in[state] % SECOND)};
        peers_sum(parts, COUNT_OF(parts));
        totals.in[state] = (__int128)parts[0] * SECOND + parts[1];
    }
    return totals;
}

void network_summarise(sim_time end, network_summary *summary)
{
    const network_topology *topology = net.topology;
    int64_t counts[] = {net.messages, net.packets, network_packet_hops()};
    peers_sum(counts, COUNT_OF(counts));
    idle_totals totals = sum_idle_time(end);
    network_energy energy = network_energy_of(&totals, end);
    *summary = (network_summary){topology->description, topology->boxes,  net.links, counts[0], counts[1], counts[2],
                                 energy.joules,         energy.idle_share};
    net.busy = zeros_or_halt(topology_ports(topology), sizeof *net.busy);
    for (uint32_t port = 0; port < topology_ports(topology); port++)
        if (net.model->busy_time(port) > 0)
            net.busy[port] = net.model->busy_time(port);
    peers_sum(net.busy, topology_ports(topology));
    for (uint32_t port = 0; port < topology_ports(topology); port++)
        rank_by_load(summary, port);
}
