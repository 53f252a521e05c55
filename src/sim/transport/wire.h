/* A message's trips: through the network, or through memory within a node. */
#ifndef MARTLET_SIM_TRANSPORT_WIRE_H
#define MARTLET_SIM_TRANSPORT_WIRE_H

#include "sim/network/network.h"
#include "sim/transport/message.h"

/* Turns the network's reports into events: EVENT_ARRIVED with the message, and EVENT_LEFT with its `departure`. */
extern const network_listener wire_listener;

/* Sends it now, in the direction and with the size of its leg. EVENT_LEFT is raised only if it has a departure. */
void wire_send(message_state *message);

/* How long so many bytes take to leave one rank for another, with no other traffic. */
sim_time wire_lone_sending(int32_t from, int32_t to, int64_t bytes);

/* How much later than with no other traffic the message's data has arrived, if it has done so now. */
sim_time wire_lateness(const message_state *message);

static inline bool leg_goes_back(message_leg leg)
{
    return leg == LEG_CLEARED || leg == LEG_REFUSED;
}

#endif
