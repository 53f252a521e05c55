/* What the two models of the network share, and what each provides. */
#ifndef MARTLET_SIM_NETWORK_MODEL_H
#define MARTLET_SIM_NETWORK_MODEL_H

#include "base/arith.h"
#include "sim/network/network.h"

typedef struct {
    const network_topology *topology;
    network_listener listener;
    sim_time latency; /* through a router and on to the next */
    int tick_shift;
    int64_t payload, header, buffer;
    uint32_t channels;
    /* Picoseconds a byte. A node receives on all its interfaces as one. */
    double link_pace, sending_pace, receiving_pace;
    bool watches_gaps; /* link_wake is to be called at the end of each */
    bool has_budget;   /* and all traffic is to be stamped */
} network_fabric;

typedef struct {
    void (*open)(const network_fabric *fabric);
    void (*close)(void);
    void (*send)(const network_message *message, sim_time now);
    int64_t (*next_tick)(void);
    void (*run)(int64_t tick);
    sim_time (*busy_time)(uint32_t port);
    /* When the link's traffic so far ends, which may be yet to come. */
    sim_time (*quiet_since)(uint32_t link);
    int64_t (*packet_hops)(void);
} model_functions;

extern const model_functions packet_model, flow_model;

static inline int64_t fabric_packets(const network_fabric *fabric, int64_t bytes)
{
    return bytes <= fabric->payload ? 1 : ceil_div(bytes, fabric->payload);
}

static inline int64_t fabric_wire_bytes(const network_fabric *fabric, int64_t bytes)
{
    return bytes + fabric_packets(fabric, bytes) * fabric->header;
}

static inline sim_time time_at_pace(int64_t bytes, double pace)
{
    return time_from_picoseconds((double)bytes * pace);
}

#endif
