/*
 * Tickets that hold in any process, for a message whose goal is another process's or whose packets may overtake each
 * other. Its manifest goes straight to the goal's process, and waits there for the packets.
 */
#ifndef MARTLET_SIM_NETWORK_MANIFESTS_H
#define MARTLET_SIM_NETWORK_MANIFESTS_H

#include "sim/network/network.h"

/* Set in each of these tickets, and in no other. */
#define MANIFEST_TICKET 0x80000000U

void manifests_open(network_listener listener);
void manifests_close(void);

/* Returns the ticket that so many of the message's packets are to carry. */
uint32_t manifest_issue(uint32_t own_ticket, int process, int64_t packets);

/* For each of those packets. With the last, the listener hears of the message. */
void manifest_check_in(uint32_t ticket, uint32_t node, sim_time time);

#endif
