/* A message as the transport sees it, and the queues that hold messages. */
#ifndef MARTLET_SIM_TRANSPORT_MESSAGE_H
#define MARTLET_SIM_TRANSPORT_MESSAGE_H

#include "sim/engine/pool.h"
#include "sim/engine/time.h"
#include "sim/transport/transfer.h"

/* One object makes all of a rendezvous's trips: it asks, comes back cleared or refused, and goes again as data. */
typedef enum { LEG_EAGER, LEG_ASKING, LEG_CLEARED, LEG_REFUSED, LEG_DATA, LEG_RETRACTING } message_leg;

enum { INLINE_PAYLOAD = 32 };

typedef struct {
    _Alignas(64) sim_message visible;
    int32_t from, to;
    uint32_t sequence; /* among those from the one rank to the other */
    uint32_t next;     /* in one of a peer's queues */
    uint8_t leg;
    bool owns_payload;
    bool left_payload_behind; /* in the sender's process, on a leg with no data */
    union {
        sim_time set_out;  /* during a trip */
        sim_time lateness; /* after it: what congestion cost */
    };
    sim_transfer *send, *receive; /* each valid in its own rank's process */
    uint32_t older, newer;        /* among the receiver's unexpected messages */
    _Alignas(16) char inline_payload[INLINE_PAYLOAD];
} message_state;

extern object_pool message_pool __attribute__((visibility("hidden")));

void messages_open(void);
void messages_close(void);

static inline message_state *message_at(uint32_t number)
{
    return (message_state *)message_pool.base + number;
}

static inline uint32_t message_number(const message_state *message)
{
    return (uint32_t)(message - message_at(0));
}

static inline bool leg_has_data(message_leg leg)
{
    return leg == LEG_EAGER || leg == LEG_DATA;
}

/* To move a message to another process, as network_listener does. Its payload goes only on a leg with data. */
size_t message_luggage_bytes(uint32_t number);
void message_pack(uint32_t number, void *luggage);
uint32_t message_unpack(const void *luggage);

/* A queue is a ring, known by its last message. `before` is the last if the message is the first. */

static inline void queue_insert_after(uint32_t before, message_state *message)
{
    message->next = before ? message_at(before)->next : message_number(message);
    if (before)
        message_at(before)->next = message_number(message);
}

static inline void queue_append(uint32_t *last, message_state *message)
{
    queue_insert_after(*last, message);
    *last = message_number(message);
}

static inline void queue_remove(uint32_t *last, const message_state *message)
{
    uint32_t number = message_number(message);
    uint32_t before = *last;
    while (message_at(before)->next != number)
        before = message_at(before)->next;
    message_at(before)->next = message->next;
    if (*last == number)
        *last = before == number ? 0 : before;
}

static inline message_state *queue_first(uint32_t last)
{
    return last ? message_at(message_at(last)->next) : NULL;
}

static inline message_state *queue_next(uint32_t last, const message_state *message)
{
    return message_number(message) == last ? NULL : message_at(message->next);
}

#endif
