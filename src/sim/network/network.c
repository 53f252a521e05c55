#include "sim/engine/calendar.h"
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
} net;

int network_open(const machine_network *network, uint32_t nodes, network_model model, network_listener listener)
{
    net.topology = network->topology == TOPOLOGY_FAT_TREE ? fat_tree_create(network, nodes) : torus_create(network);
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
    };
    net.slowest_pace = fmax(net.fabric.link_pace, net.fabric.sending_pace);
    net.power = network->power;
    net.model = model == MODEL_FLOW ? &flow_model : &packet_model;
    net.model->open(&net.fabric);
    return net.fabric.tick_shift;
}

void network_close(void)
{
    if (net.model)
        net.model->close();
    free(net.topology);
    net = (__typeof__(net)){0};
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

static link_load load_of(uint32_t port)
{
    link_load load = {.busy_seconds = time_in_seconds(net.model->busy_time(port))};
    topology_name_port(net.topology, port, &load.from, &load.to);
    return load;
}

martlet_status network_each_link(martlet_status (*visit)(void *context, const link_load *link), void *context)
{
    for (uint32_t port = 0; port < topology_ports(net.topology); port++)
        if (net.model->busy_time(port) > 0)
            MARTLET_TRY(visit(context, (link_load[]){load_of(port)}));
    return MARTLET_OK;
}

static void rank_by_load(network_summary *summary, uint32_t port)
{
    double seconds = time_in_seconds(net.model->busy_time(port));
    int place = summary->busiest_count;
    for (; place > 0 && summary->busiest[place - 1].busy_seconds < seconds; place--)
        if (place < BUSIEST_LINKS)
            summary->busiest[place] = summary->busiest[place - 1];
    if (place == BUSIEST_LINKS || seconds == 0)
        return;
    summary->busiest[place] = load_of(port);
    summary->busiest_count += summary->busiest_count < BUSIEST_LINKS;
}

void network_summarise(network_summary *summary)
{
    const network_topology *topology = net.topology;
    *summary = (network_summary){topology->description, topology->boxes, .messages = net.messages, net.packets,
                                 network_packet_hops()};
    for (uint32_t port = 0; port < topology_ports(topology); port++) {
        summary->links += port < topology_links(topology) && topology_far_end(topology, port) != NO_ROUTER;
        rank_by_load(summary, port);
    }
    summary->watts = (double)summary->routers * net.power.router + (double)summary->links * net.power.link_active;
}
