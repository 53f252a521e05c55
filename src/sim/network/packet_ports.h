/* The state of the packet model, which its routers (packets.c) and its interfaces (injection.c) share. */
#ifndef MARTLET_SIM_NETWORK_PACKET_PORTS_H
#define MARTLET_SIM_NETWORK_PACKET_PORTS_H

#include "base/memory.h"
#include "sim/engine/calendar.h"
#include "sim/network/model.h"

enum { LANES = MACHINE_MOST_CHANNELS };

/* Marks a far end that is another process's. */
#define ELSEWHERE 0x80000000U

/* A lane is a virtual channel of a port: port * LANES + channel. */
typedef struct {
    sim_time time;    /* when its head is ready to go on */
    uint32_t place;   /* a router, and once it is routed, the lane that it wants */
    uint32_t came_by; /* the lane whose buffer it is in */
    uint32_t bytes : 31, came_from_elsewhere : 1;
    uint32_t address;
    uint32_t ticket; /* 0 unless it counts towards its message's arrival */
    uint16_t route_memory;
    delay_stamp stamp;
} packet;

/* What is left of a message, at its interface. */
typedef struct {
    int64_t bytes;
    uint32_t address, ticket, leaving_ticket;
    uint32_t node;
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
    int32_t credit;
    uint32_t last_waiting;
} lane_state;

typedef struct {
    _Alignas(CACHE_LINE) sim_time free_at;
    sim_time busy;
    union {
        sim_time promised;     /* of an interface: when it would finish all that it has, unhindered */
        int64_t waiting_bytes; /* of a link */
    };
    uint32_t far_end;
    uint32_t mark; /* within a tick: the chain of its packets, or that it has new credit */
    lane_state lanes[LANES];
} port_state;

typedef struct {
    network_fabric is;
    uint64_t link_pace, sending_pace, receiving_pace; /* picoseconds a byte, with 32 bits after the point */
    port_state *ports;                                /* only this process's are ever written */
    object_pool waiting;
    event_calendar packets;
} packet_network;

extern packet_network packet_net __attribute__((visibility("hidden")));

static inline sim_time time_to_pass(uint64_t bytes, uint64_t pace)
{
    return (sim_time)(((unsigned __int128)bytes * pace + (1U << 31)) >> 32);
}

static inline queue_entry *entry_at(uint32_t number)
{
    return (queue_entry *)packet_net.waiting.base + number;
}

static inline queue_entry *lane_add(lane_state *lane)
{
    uint32_t number = pool_take(&packet_net.waiting);
    queue_entry *entry = entry_at(number);
    queue_entry *last = lane->last_waiting ? entry_at(lane->last_waiting) : entry;
    entry->next = last == entry ? number : last->next;
    last->next = lane->last_waiting = number;
    return entry;
}

static inline uint32_t lane_first(const lane_state *lane)
{
    return entry_at(lane->last_waiting)->next;
}

static inline void lane_drop_first(lane_state *lane)
{
    uint32_t first = lane_first(lane);
    entry_at(lane->last_waiting)->next = entry_at(first)->next;
    lane->last_waiting = first == lane->last_waiting ? 0 : lane->last_waiting;
    pool_free(&packet_net.waiting, first);
}

/* Takes the port's next turn, and returns its start. */
static inline sim_time port_occupy(port_state *port, sim_time ready, sim_time length)
{
    sim_time start = max64(ready, port->free_at);
    port->free_at = start + length;
    port->busy += length;
    return start;
}

/* Room for a packet that another process's router is to have at a tick. */
packet *packet_post_elsewhere(uint32_t router, int64_t tick);

/* Returns the packet as it will reach the far end, for the caller to give the fields from `address` on. */
static inline packet *port_launch(port_state *port, uint32_t lane, uint32_t bytes, sim_time start)
{
    port->lanes[lane % LANES].credit -= (int32_t)bytes;
    sim_time time = start + packet_net.is.latency;
    int64_t tick = time >> packet_net.is.tick_shift;
    uint32_t far_end = port->far_end;
    packet *sent = far_end & ELSEWHERE ? packet_post_elsewhere(far_end & ~ELSEWHERE, tick)
                                       : calendar_add(&packet_net.packets, tick, sizeof *sent);
    sent->time = time;
    sent->place = far_end & ~ELSEWHERE;
    sent->came_by = lane;
    sent->bytes = bytes;
    sent->came_from_elsewhere = far_end / ELSEWHERE;
    return sent;
}

/* As model_functions' send. */
void injection_send(const network_message *message, sim_time now);
/* For an interface that has new credit. */
void injection_resume(uint32_t port, sim_time now);

#endif
