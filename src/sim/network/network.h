/* The network between nodes, under either model. It moves sizes, and knows a message only by its ticket. */
#ifndef MARTLET_SIM_NETWORK_NETWORK_H
#define MARTLET_SIM_NETWORK_NETWORK_H

#include "sim/engine/time.h"
#include "sim/job.h"
#include "sim/network/topology.h"
#include "sim/power/idle.h"

typedef struct {
    uint32_t from, to; /* different nodes */
    int64_t bytes;
    uint32_t ticket;         /* from 1 to INT32_MAX */
    uint32_t leaving_ticket; /* 0 if nobody needs to hear that it has left */
} network_message;

typedef struct {
    /* Each is called as soon as the time is known, which is never later than its tick. `left` comes first, and
     * a node hears of its arrivals in an order that depends on nothing but their own paths. */
    void (*left)(uint32_t leaving_ticket, sim_time time);
    void (*arrived)(uint32_t ticket, uint32_t node, sim_time time);
    /* A message for another process's node is packed as it is sent, which ends its ticket, and gets a new one there. */
    size_t (*luggage_bytes)(uint32_t ticket);
    void (*pack)(uint32_t ticket, void *luggage);
    uint32_t (*unpack)(const void *luggage);
} network_listener;

typedef struct {
    double joules; /* NaN with no model */
    double quiet_share, idle_share;
} network_energy;

enum { BUSIEST_LINKS = 5 };

typedef struct {
    uint32_t port;
    topology_text from, to;
    double busy_seconds;
} link_load;

typedef struct {
    topology_text description;
    int64_t routers, links; /* links between routers, each way counted apart */
    int64_t messages, packets, packet_hops;
    double joules, idle_share;
    int busiest_count;
    link_load busiest[BUSIEST_LINKS];
} network_summary;

/* Returns the shift that turns a time into a tick. `gaps` may be NULL. */
int network_open(const machine_network *network, uint32_t nodes, network_model model, network_listener listener,
                 gap_listener *gaps);
void network_close(void);

const network_topology *network_shape(void);

/* `now` must lie in the tick last run. */
void network_send(const network_message *message, sim_time now);

int64_t network_next_tick(void);
/* Call it for every tick in which anything happens, before the nodes' own events. */
void network_run(int64_t tick);

/* How long a message would take with the network to itself: to leave its node, and then to arrive. */
sim_time network_lone_sending(int64_t bytes);
sim_time network_lone_flight(uint32_t from, uint32_t to);

/* In this process. */
int64_t network_packet_hops(void);

/* Whether the port is a link of this process that is in a gap at `now`, and if so what it has done in it. */
bool network_lasting_gap(uint32_t link, sim_time now, range in[LINK_STATES]);

/* Of the whole network, over a length of time in which its links spent so long in each state. */
network_energy network_energy_of(const idle_totals *totals, sim_time length);

/* Collective, for a run that ends at `end`. The summary, and what follows, hold in process 0 alone. */
void network_summarise(sim_time end, network_summary *summary);
/* Each link between routers, and each of a node's own that was used. */
martlet_status network_each_link(martlet_status (*visit)(void *context, const link_load *link), void *context);

#endif
