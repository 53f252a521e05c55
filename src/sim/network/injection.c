/* The packet model's network interfaces, which cut messages into packets as credit allows. */
#include "sim/engine/peers.h"
#include "sim/network/manifests.h"
#include "sim/network/packet_ports.h"

/* Behind an interface that is slower than the links, a packet's head waits for its tail. False if it lacks credit. */
static inline bool inject_next_packet(uint32_t port_number, unsent *message, sim_time now)
{
    const network_fabric *fabric = &packet_net.is;
    port_state *port = &packet_net.ports[port_number];
    int64_t payload = min64(message->bytes, fabric->payload);
    int64_t bytes = payload + fabric->header;
    if (port->lanes[0].credit < bytes)
        return false;
    bool is_last = payload == message->bytes;
    message->bytes = is_last ? -1 : message->bytes - payload;
    sim_time start = port_occupy(port, now, time_to_pass(bytes, packet_net.sending_pace));
    packet *sent = port_launch(port, port_number * LANES, (uint32_t)bytes,
                               max64(start, port->free_at - time_to_pass(bytes, packet_net.link_pace)));
    sent->address = message->address;
    sent->ticket = is_last || fabric->topology->steer ? message->ticket : 0;
    sent->route_memory = 0;
    sent->stamp = fabric->has_budget ? budget_leave(message->node, now) : 0;
    if (is_last && message->leaving_ticket)
        fabric->listener.left(message->leaving_ticket, port->free_at);
    return true;
}

/* An interface's messages take turns, a packet at a time. */
void injection_resume(uint32_t port, sim_time now)
{
    lane_state *lane = &packet_net.ports[port].lanes[0];
    while (lane->last_waiting) {
        uint32_t first = lane_first(lane);
        if (!inject_next_packet(port, &entry_at(first)->message, now))
            return;
        if (entry_at(first)->message.bytes < 0)
            lane_drop_first(lane);
        else
            lane->last_waiting = first;
    }
}

static uint32_t idlest_interface(const network_message *message, sim_time now)
{
    const network_fabric *fabric = &packet_net.is;
    port_state *ports = &packet_net.ports[topology_port_out_of(fabric->topology, message->from, 0)];
    uint32_t best = 0;
    for (uint32_t i = 1; i < fabric->topology->interfaces; i++)
        best = max64(ports[i].promised, now) < max64(ports[best].promised, now) ? i : best;
    sim_time length = time_at_pace(fabric_wire_bytes(fabric, message->bytes), fabric->sending_pace);
    ports[best].promised = min64(max64(ports[best].promised, now) + length, END_OF_TIME);
    return best;
}

/* On a fixed route the last packet arrives last, and it alone needs the ticket. */
static uint32_t ticket_for_packets(const network_message *message)
{
    const network_topology *topology = packet_net.is.topology;
    int process = peers.count > 1 ? topology_process_of_node(topology, message->to) : 0;
    int64_t counted = topology->steer ? fabric_packets(&packet_net.is, message->bytes) : 1;
    return process == peers.index && counted == 1 ? message->ticket : manifest_issue(message->ticket, process, counted);
}

void injection_send(const network_message *message, sim_time now)
{
    const network_fabric *fabric = &packet_net.is;
    const network_topology *topology = fabric->topology;
    uint32_t interface = topology->interfaces > 1 ? idlest_interface(message, now) : 0;
    uint32_t port = topology_port_out_of(topology, message->from, interface);
    unsent rest = {message->bytes, topology->address_of(topology, message->to, interface), ticket_for_packets(message),
                   message->leaving_ticket, message->from};
    lane_state *lane = &packet_net.ports[port].lanes[0];
    while (rest.bytes >= 0 && !lane->last_waiting && inject_next_packet(port, &rest, now))
        continue;
    if (rest.bytes >= 0)
        lane_add(lane)->message = rest;
}
