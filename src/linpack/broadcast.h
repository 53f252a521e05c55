/*
 * A broadcast that moves whenever it is polled. The data goes in segments, each passed on as soon as it arrives: round
 * a ring if there are enough of them to fill it, and down a binary tree if not. In the ring, the rank after the root
 * passes nothing on, because it has the next panel to factor.
 */
#ifndef MARTLET_LINPACK_BROADCAST_H
#define MARTLET_LINPACK_BROADCAST_H

#include "node/device.h"

#include <mpi.h>

enum { BROADCAST_MOST_SEGMENTS = 64, BROADCAST_MOST_CHILDREN = 2 };

typedef struct {
    MPI_Comm comm;
    int root, tag;
    device_buffer buffer;
    int64_t bytes;
    bool downwards; /* the rank after the root is the one below it */
} broadcast_message;

/* All zero is a finished broadcast. */
typedef struct {
    broadcast_message message;
    int segments, arrived;
    int children[BROADCAST_MOST_CHILDREN], child_count;
    int send_count;
    MPI_Request receives[BROADCAST_MOST_SEGMENTS];
    MPI_Request sends[BROADCAST_MOST_SEGMENTS * BROADCAST_MOST_CHILDREN];
} lu_broadcast;

/* Every rank of the communicator starts it. The root reads its buffer only from its first broadcast_advance on. */
void broadcast_start(lu_broadcast *broadcast, broadcast_message message);
void broadcast_advance(lu_broadcast *broadcast);

static inline bool broadcast_has_arrived(const lu_broadcast *broadcast)
{
    return broadcast->arrived == broadcast->segments;
}

/* Whether the buffer may be written again. */
static inline bool broadcast_is_finished(const lu_broadcast *broadcast)
{
    return broadcast_has_arrived(broadcast) && broadcast->send_count == 0;
}

#endif
