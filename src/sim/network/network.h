/* The network between nodes, under either model. It moves sizes, and knows a message only by its ticket. */
#ifndef MARTLET_SIM_NETWORK_NETWORK_H
#define MARTLET_SIM_NETWORK_NETWORK_H

#include "sim/engine/time.h"
#include "sim/job.h"
#include "sim/network/topology.h"

typedef struct {
    uint32_t from, to; /* different nodes */
    int64_t bytes;
    uint32_t ticket; /* not 0 */
    bool reports_leaving;
} network_message;

/* Each is called as soon as the time is known, which is never later than its tick. `left` comes first, and
 * a node hears of its arrivals in an order that depends on nothing but their own paths. */
typedef struct {
    void (*left)(uint32_t ticket, sim_time time);
    void (*arrived)(uint32_t ticket, uint32_t node, sim_time time);
} network_listener;

enum { BUSIEST_LINKS = 5 };

typedef struct {
    topology_text from, to;
    double busy_seconds;
} link_load;

typedef struct {
    topology_text description;
    int64_t routers, links; /* links between routers, each way counted apart */
    int64_t messages, packets, packet_hops;
    double watts;
    int busiest_count;
    link_load busiest[BUSIEST_LINKS];
} network_summary;

/* Returns the shift that turns a time into a tick. */
int network_open(const machine_network *network, uint32_t nodes, network_model model, network_listener listener);
void network_close(void);

/* `now` must lie in the tick last run. */
void network_send(const network_message *message, sim_time now);

int64_t network_next_tick(void);
/* Call it for every tick in which anything happens, before the nodes' own events. */
void network_run(int64_t tick);

/* How long a message would take with the network to itself: to leave its node, and then to arrive. */
sim_time network_lone_sending(int64_t bytes);
sim_time network_lone_flight(uint32_t from, uint32_t to);

int64_t network_packet_hops(void);
void network_summarise(network_summary *summary);
/* Each that was used, a node's own included. */
martlet_status network_each_link(martlet_status (*visit)(void *context, const link_load *link), void *context);

#endif
