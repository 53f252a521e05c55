#include "linpack/broadcast.h"

#include "base/arith.h"
#include "node/message.h"

enum { SMALLEST_SEGMENT = 1 << 20 };

/* Positions count from the root. The ring is 0 -> 1 and 0 -> 2 -> 3 -> ... */
static int parent_position(int position, bool ring)
{
    return ring && position > 2 ? position - 1 : (position - 1) / 2;
}

static range child_positions(int position, bool ring)
{
    if (!ring || position == 0)
        return (range){2 * position + 1, 2 * position + 3};
    return (range){position + 1, position == 1 ? position + 1 : position + 2};
}

static range segment_bytes(const lu_broadcast *broadcast, int segment)
{
    return range_part((range){0, broadcast->message.bytes}, segment, broadcast->segments);
}

void broadcast_start(lu_broadcast *broadcast, broadcast_message message)
{
    int ranks = comm_size(message.comm);
    int sense = message.downwards ? -1 : 1;
    int position = (sense * (comm_rank(message.comm) - message.root) + ranks) % ranks;
    int segments = (int)clamp64(message.bytes / SMALLEST_SEGMENT, 1, BROADCAST_MOST_SEGMENTS);
    bool ring = 2 * segments >= ranks;
    *broadcast = (lu_broadcast){.message = message, .segments = segments};

    range children = child_positions(position, ring);
    for (int64_t child = children.begin; child < min64(children.end, ranks); child++)
        broadcast->children[broadcast->child_count++] = (int)((message.root + sense * child + ranks) % ranks);

    int parent = (message.root + sense * parent_position(position, ring) + ranks) % ranks;
    for (int i = 0; i < segments; i++) {
        range bytes = segment_bytes(broadcast, i);
        message_receive(buffer_at(message.buffer, bytes.begin), position == 0 ? 0 : range_size(bytes), parent,
                        message.tag, message.comm, &broadcast->receives[i]);
    }
}

static void pass_on(lu_broadcast *broadcast, int segment)
{
    const broadcast_message *message = &broadcast->message;
    range bytes = segment_bytes(broadcast, segment);
    for (int i = 0; i < broadcast->child_count; i++)
        message_send(buffer_at(message->buffer, bytes.begin), range_size(bytes), broadcast->children[i], message->tag,
                     message->comm, &broadcast->sends[broadcast->send_count++]);
}

void broadcast_advance(lu_broadcast *broadcast)
{
    while (!broadcast_has_arrived(broadcast) && message_all_complete(&broadcast->receives[broadcast->arrived], 1))
        pass_on(broadcast, broadcast->arrived++);
    if (broadcast->send_count > 0 && message_all_complete(broadcast->sends, broadcast->send_count))
        broadcast->send_count = 0;
}
