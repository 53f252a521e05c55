/* What the transport does by itself, as messages come and go. */
#ifndef MARTLET_SIM_TRANSPORT_PROTOCOL_H
#define MARTLET_SIM_TRANSPORT_PROTOCOL_H

#include "sim/transport/mailbox.h"

typedef enum { TRANSFER_UNDER_WAY, TRANSFER_POSTED, TRANSFER_ASKING } transfer_stage;

void protocol_open(void);
void protocol_close(void);

/* Sends a message's data, after any other long one to the same rank. Its `send` is ready once it has left. */
void protocol_depart(message_state *message);

/* Joins a message to the receive that it matches. */
void protocol_accept(message_state *message, sim_transfer *receive);

/* For the rank to finish. Congestion has cost it `lateness`. */
void protocol_make_ready(mailbox *box, sim_transfer *transfer, sim_time lateness);

#endif
