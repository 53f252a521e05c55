/*
 * The packet model: virtual cut-through, with credits for the room in each virtual channel's input buffer.
 *
 * A packet takes its credit, and then its turn at the link, in order of arrival. Its departure is known from then on,
 * so a hop is one event, which is the packet itself. A packet that finds no credit waits in its channel's queue, and
 * holds its buffer meanwhile. Credits travel back with a hop's latency, and are taken in at the start of a tick.
 */
#include "base/memory.h"
#include "sim/engine/calendar.h"
#include "sim/network/model.h"

#include <math.h>
#include <stdlib.h>

enum { LANES = MACHINE_MOST_CHANNELS, PREFETCH_AHEAD = 16, FEW_TO_SORT = 8 };

/* A lane is a virtual channel of a port: port * LANES + channel. */
typedef struct {
    sim_time time;    /* when its head is ready to go on */
    uint32_t place;   /* a router, and once it is routed, the lane that it wants */
    uint32_t came_by; /* the lane whose buffer it is in */
    uint32_t address;
    uint32_t ticket; /* 0 but in a message's last packet */
    uint32_t bytes;
    uint32_t next;
} packet;

/* What is left of a message, at its interface. */
typedef struct {
    int64_t bytes;
    uint32_t address, ticket;
    bool reports_leaving;
} unsent;

/* Queues are rings, known by their last entry. */
typedef struct {
    uint32_t next;
    union {
        packet packet;
        unsent message;
    };
} queue_entry;

typedef struct {
    uint32_t lane, bytes;
} credit;

typedef struct {
    int32_t credit;
    uint32_t last_waiting;
} lane_state;

typedef struct {
    _Alignas(CACHE_LINE) sim_time free_at;
    sim_time busy;
    sim_time promised; /* of an interface: when it would finish all that it has, unhindered */
    uint32_t far_end;
    uint32_t mark; /* within a tick: the chain of its packets, or that it has new credit */
    lane_state lanes[LANES];
} port_state;

static struct {
    network_fabric is;
    uint32_t first_into_node, first_out_of_node;
    uint32_t spread_mask; /* channels beyond those that the routing needs are shared out by address */
    uint64_t link_pace, sending_pace, receiving_pace; /* picoseconds a byte, with 32 bits after the point */
    int64_t hops;
    port_state *ports;
    memory_block port_memory;
    object_pool waiting;
    LIST_OF(uint32_t) credited;
    LIST_OF(packet) rivals;
    event_calendar packets, credits;
} net;

static inline sim_time time_to_pass(uint64_t bytes, uint64_t pace)
{
    return (sim_time)(((unsigned __int128)bytes * pace + (1U << 31)) >> 32);
}

static queue_entry *entry_at(uint32_t number)
{
    return (queue_entry *)net.waiting.base + number;
}

static queue_entry *queue_add(lane_state *lane)
{
    uint32_t number = pool_take(&net.waiting);
    queue_entry *entry = entry_at(number);
    queue_entry *last = lane->last_waiting ? entry_at(lane->last_waiting) : entry;
    entry->next = last == entry ? number : last->next;
    last->next = lane->last_waiting = number;
    return entry;
}

static uint32_t queue_first(const lane_state *lane)
{
    return entry_at(lane->last_waiting)->next;
}

static void queue_drop_first(lane_state *lane)
{
    uint32_t first = queue_first(lane);
    entry_at(lane->last_waiting)->next = entry_at(first)->next;
    lane->last_waiting = first == lane->last_waiting ? 0 : lane->last_waiting;
    pool_free(&net.waiting, first);
}

/* Takes the port's next turn, and returns its start. */
static inline sim_time occupy(port_state *port, sim_time ready, sim_time length)
{
    sim_time start = max64(ready, port->free_at);
    port->free_at = start + length;
    port->busy += length;
    return start;
}

static inline void launch(port_state *port, uint32_t lane, packet sent, sim_time start)
{
    port->lanes[lane % LANES].credit -= (int32_t)sent.bytes;
    sent.time = start + net.is.latency;
    sent.place = port->far_end;
    sent.came_by = lane;
    *(packet *)calendar_add(&net.packets, sent.time >> net.is.tick_shift, sizeof sent) = sent;
}

static inline void free_buffer(const packet *leaving, sim_time tail_gone)
{
    int64_t tick = ((tail_gone + net.is.latency - 1) >> net.is.tick_shift) + 1;
    *(credit *)calendar_add(&net.credits, tick, sizeof(credit)) = (credit){leaving->came_by, leaving->bytes};
}

static inline void forward(port_state *port, const packet *ready, sim_time now)
{
    sim_time start = occupy(port, now, time_to_pass(ready->bytes, net.link_pace));
    free_buffer(ready, port->free_at);
    launch(port, ready->place, *ready, start);
    net.hops++;
}

/* A node always has room. The tail cannot go before it has come. */
static inline void deliver(port_state *port, const packet *ready)
{
    occupy(port, ready->time, time_to_pass(ready->bytes, net.receiving_pace));
    sim_time tail_gone = max64(port->free_at, ready->time + time_to_pass(ready->bytes, net.link_pace));
    free_buffer(ready, tail_gone);
    if (ready->ticket)
        net.is.listener.arrived(ready->ticket, ready->place / LANES - net.first_into_node, tail_gone);
}

static inline void admit(port_state *port, const packet *ready)
{
    lane_state *lane = &port->lanes[ready->place % LANES];
    if (ready->place / LANES >= net.first_into_node)
        deliver(port, ready);
    else if (lane->last_waiting || lane->credit < (int32_t)ready->bytes)
        queue_add(lane)->packet = *ready;
    else
        forward(port, ready, ready->time);
}

/* Sends the message's next packet, if there is credit for it. Behind a slower interface, its head waits for its tail.
 */
static inline bool inject(uint32_t port_number, unsent *message, sim_time now)
{
    port_state *port = &net.ports[port_number];
    int64_t payload = min64(message->bytes, net.is.payload);
    int64_t bytes = payload + net.is.header;
    if (port->lanes[0].credit < bytes)
        return false;
    bool is_last = payload == message->bytes;
    message->bytes = is_last ? -1 : message->bytes - payload;
    sim_time start = occupy(port, now, time_to_pass(bytes, net.sending_pace));
    packet sent = {.address = message->address, .ticket = is_last ? message->ticket : 0, .bytes = (uint32_t)bytes};
    launch(port, port_number * LANES, sent, max64(start, port->free_at - time_to_pass(bytes, net.link_pace)));
    if (is_last && message->reports_leaving)
        net.is.listener.left(message->ticket, port->free_at);
    return true;
}

/* An interface's messages take turns, a packet at a time. */
static void serve_interface(uint32_t port_number, sim_time now)
{
    lane_state *lane = &net.ports[port_number].lanes[0];
    while (lane->last_waiting) {
        uint32_t first = queue_first(lane);
        if (!inject(port_number, &entry_at(first)->message, now))
            return;
        if (entry_at(first)->message.bytes < 0)
            queue_drop_first(lane);
        else
            lane->last_waiting = first;
    }
}

/* So do a link's channels. */
static void serve_link(port_state *port, sim_time now)
{
    for (bool has_sent = true; has_sent;) {
        has_sent = false;
        for (lane_state *lane = port->lanes; lane < port->lanes + net.is.channels; lane++) {
            const packet *first = lane->last_waiting ? &entry_at(queue_first(lane))->packet : NULL;
            if (first && lane->credit >= (int32_t)first->bytes) {
                forward(port, first, now);
                queue_drop_first(lane);
                has_sent = true;
            }
        }
    }
}

static void serve_credited(const uint32_t *lanes, uint32_t count, sim_time now)
{
    for (uint32_t i = 0; i < count + PREFETCH_AHEAD; i++) {
        if (i < count)
            __builtin_prefetch(entry_at(queue_first(&net.ports[lanes[i] / LANES].lanes[lanes[i] % LANES])));
        if (i < PREFETCH_AHEAD)
            continue;
        uint32_t port = lanes[i - PREFETCH_AHEAD] / LANES;
        net.ports[port].mark = 0;
        if (port >= net.first_out_of_node)
            serve_interface(port, now);
        else
            serve_link(&net.ports[port], now);
    }
}

static void take_credits(int64_t tick)
{
    uint32_t count = 0;
    const credit *credits = calendar_take(&net.credits, tick, &count);
    LIST_RESERVE(net.credited, count + 1);
    uint32_t credited = 0;
    for (const credit *returned = credits; returned < credits + count; returned++) {
        __builtin_prefetch(
            &net.ports[returned[returned + PREFETCH_AHEAD < credits + count ? PREFETCH_AHEAD : 0].lane / LANES]);
        port_state *port = &net.ports[returned->lane / LANES];
        lane_state *lane = &port->lanes[returned->lane % LANES];
        lane->credit += (int32_t)returned->bytes;
        bool is_news = (lane->last_waiting != 0) & !port->mark;
        port->mark |= is_news;
        net.credited.at[credited] = returned->lane;
        credited += is_news;
        __builtin_prefetch(entry_at(lane->last_waiting));
    }
    serve_credited(net.credited.at, credited, tick << net.is.tick_shift);
}

/* Packets that tie go by the lane that they came by, and then in the order that they were sent. */
static int compare_arrivals(const void *first, const void *second)
{
    const packet *a = first;
    const packet *b = second;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    if (a->came_by != b->came_by)
        return a->came_by < b->came_by ? -1 : 1;
    return a->next < b->next ? -1 : 1;
}

/* Several packets want one port in this tick. They come nearly in order. */
static void admit_rivals(port_state *port, const packet *batch, uint32_t first)
{
    net.rivals.count = 0;
    for (uint32_t i = first; i; i = batch[i - 1].next) {
        packet rival = batch[i - 1];
        rival.next = i;
        uint32_t place = net.rivals.count;
        LIST_ADD(net.rivals, rival);
        for (; net.rivals.count <= FEW_TO_SORT && place > 0 && compare_arrivals(&rival, &net.rivals.at[place - 1]) < 0;
             place--)
            net.rivals.at[place] = net.rivals.at[place - 1];
        net.rivals.at[place] = rival;
    }
    if (net.rivals.count > FEW_TO_SORT)
        qsort(net.rivals.at, net.rivals.count, sizeof(packet), compare_arrivals);
    for (uint32_t i = 0; i < net.rivals.count; i++)
        admit(port, &net.rivals.at[i]);
}

/* Routes each packet, and chains together those that want one port. */
static void route_all(packet *batch, uint32_t count)
{
    const network_topology *topology = net.is.topology;
    for (packet *ready = batch; ready < batch + count; ready++) {
        route_step step = topology->route(topology, ready->place, ready->address);
        uint32_t spread = ready->address * 0x9E3779B1U >> 30 & net.spread_mask;
        ready->place = step.port * LANES + (step.channel_class | spread);
        __builtin_prefetch(&net.ports[step.port]);
    }
    for (uint32_t i = count; i > 0; i--) {
        port_state *port = &net.ports[batch[i - 1].place / LANES];
        batch[i - 1].next = port->mark;
        port->mark = i;
    }
}

static inline void prefetch_for(const packet *far, const packet *near)
{
    __builtin_prefetch(&net.ports[far->place / LANES]);
    __builtin_prefetch(entry_at(net.ports[near->place / LANES].lanes[near->place % LANES].last_waiting));
}

static void run(int64_t tick)
{
    take_credits(tick);
    uint32_t count = 0;
    packet *batch = calendar_take(&net.packets, tick, &count);
    route_all(batch, count);
    for (uint32_t i = 0; i < count; i++) {
        prefetch_for(&batch[min64(i + 2 * PREFETCH_AHEAD, count - 1)], &batch[min64(i + PREFETCH_AHEAD, count - 1)]);
        port_state *port = &net.ports[batch[i].place / LANES];
        if (!port->mark)
            continue;
        port->mark = 0;
        if (batch[i].next)
            admit_rivals(port, batch, i + 1);
        else
            admit(port, &batch[i]);
    }
}

static uint32_t idlest_interface(const network_message *message, sim_time now)
{
    port_state *ports = &net.ports[topology_port_out_of(net.is.topology, message->from, 0)];
    uint32_t best = 0;
    for (uint32_t i = 1; i < net.is.topology->interfaces; i++)
        best = max64(ports[i].promised, now) < max64(ports[best].promised, now) ? i : best;
    sim_time length = time_at_pace(fabric_wire_bytes(&net.is, message->bytes), net.is.sending_pace);
    ports[best].promised = min64(max64(ports[best].promised, now) + length, END_OF_TIME);
    return best;
}

static void send_message(const network_message *message, sim_time now)
{
    const network_topology *topology = net.is.topology;
    uint32_t interface = topology->interfaces > 1 ? idlest_interface(message, now) : 0;
    uint32_t port = topology_port_out_of(topology, message->from, interface);
    unsent rest = {message->bytes, topology->address_of(topology, message->to, interface), message->ticket,
                   message->reports_leaving};
    lane_state *lane = &net.ports[port].lanes[0];
    while (rest.bytes >= 0 && !lane->last_waiting && inject(port, &rest, now))
        continue;
    if (rest.bytes >= 0)
        queue_add(lane)->message = rest;
}

static int64_t next_tick(void)
{
    return min64(calendar_next(&net.packets), calendar_next(&net.credits));
}

static void open_model(const network_fabric *fabric)
{
    const network_topology *topology = fabric->topology;
    net.is = *fabric;
    net.link_pace = (uint64_t)llround(ldexp(fabric->link_pace, 32));
    net.sending_pace = (uint64_t)llround(ldexp(fabric->sending_pace, 32));
    net.receiving_pace = (uint64_t)llround(ldexp(fabric->receiving_pace, 32));
    net.first_into_node = topology_port_into(topology, 0);
    net.first_out_of_node = topology_port_out_of(topology, 0, 0);
    net.spread_mask = fabric->channels - topology->channel_classes;
    if (memory_block_create(topology_ports(topology) * (int64_t)sizeof(port_state), &net.port_memory) != MARTLET_OK)
        halt(MARTLET_FAILED, "%s", martlet_message());
    net.ports = net.port_memory.data;
    for (uint32_t port = 0; port < topology_ports(topology); port++) {
        net.ports[port].far_end = topology_far_end(topology, port);
        for (int channel = 0; channel < LANES; channel++)
            net.ports[port].lanes[channel].credit = (int32_t)fabric->buffer;
    }
    pool_open(&net.waiting, sizeof(queue_entry), UINT32_MAX);
    calendar_open(&net.packets, sizeof(packet));
    calendar_open(&net.credits, sizeof(credit));
}

static void close_model(void)
{
    calendar_close(&net.packets);
    calendar_close(&net.credits);
    pool_close(&net.waiting);
    memory_block_destroy(&net.port_memory);
    free(net.credited.at);
    free(net.rivals.at);
    net = (__typeof__(net)){0};
}

static sim_time busy_time(uint32_t port)
{
    return net.ports[port].busy;
}

static int64_t packet_hops(void)
{
    return net.hops;
}

const model_functions packet_model = {open_model, close_model, send_message, next_tick, run, busy_time, packet_hops};
