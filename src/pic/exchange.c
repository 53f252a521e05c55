#include "pic/exchange.h"

#include "base/memory.h"
#include "node/message.h"

#include <stdlib.h>

enum { TAG_FIELDS, TAG_PARTICLES };
enum { SEND_FIELDS, SEND_PARTICLES, RECEIVE_FIELDS, RECEIVE_PARTICLES, REQUESTS };

struct peer_link {
    peer_messages messages[WAYS];
    MPI_Request requests[REQUESTS];
    device_event packed;
    int64_t outgoing_bytes;
    bool sent, fields_arrived;
};

martlet_status exchange_open(pic_exchange *exchange)
{
    compute_device *device = exchange->backend.device;
    MARTLET_TRY(MEMORY_NEW(exchange->links, exchange->domain->peer_count));
    for (int peer = 0; peer < exchange->domain->peer_count; peer++)
        for (parcel_way way = 0; way < WAYS; way++)
            MARTLET_TRY(device->ops->allocate(device, exchange->domain->peers[peer].field_bytes[way],
                                              &exchange->links[peer].messages[way].fields));
    return MARTLET_OK;
}

void exchange_close(pic_exchange *exchange)
{
    compute_device *device = exchange->backend.device;
    for (int peer = 0; exchange->links && peer < exchange->domain->peer_count; peer++) {
        for (parcel_way way = 0; way < WAYS; way++) {
            device->ops->release(device, &exchange->links[peer].messages[way].fields);
            device->ops->release(device, &exchange->links[peer].messages[way].particles);
        }
    }
    free(exchange->links);
    exchange->links = NULL;
}

/* In the middle of an exchange there is no way to tell the peers of a failure, so MPI's error handler gets it. */
static void make_room(const pic_exchange *exchange, device_buffer *buffer, int64_t bytes)
{
    compute_device *device = exchange->backend.device;
    if (bytes <= buffer->bytes)
        return;
    device->ops->release(device, buffer);
    if (device->ops->allocate(device, bytes + bytes / 4, buffer) != MARTLET_OK)
        MPI_Comm_call_errhandler(exchange->comm, MPI_ERR_NO_MEM);
}

/* The border has passed: it has read the last messages, and published the next. */
static void start_link(pic_exchange *exchange, const pic_pass *pass, int peer)
{
    const pic_kernels *kernels = exchange->backend.kernels;
    const pic_peer *other = &exchange->domain->peers[peer];
    peer_link *link = &exchange->links[peer];
    link->sent = link->fields_arrived = false;
    message_receive(link->messages[INCOMING].fields.host, other->field_bytes[INCOMING], other->rank, TAG_FIELDS,
                    exchange->comm, &link->requests[RECEIVE_FIELDS]);
    link->outgoing_bytes = kernels->outgoing_bytes(exchange->state, pass, peer);
    make_room(exchange, &link->messages[OUTGOING].particles, link->outgoing_bytes);
    link->packed =
        kernels->pack(exchange->state, pass, peer, link->messages[OUTGOING], (device_order){.queue = QUEUE_URGENT});
}

static void send_both(pic_exchange *exchange, int peer)
{
    const pic_peer *other = &exchange->domain->peers[peer];
    peer_link *link = &exchange->links[peer];
    message_send(link->messages[OUTGOING].fields.host, other->field_bytes[OUTGOING], other->rank, TAG_FIELDS,
                 exchange->comm, &link->requests[SEND_FIELDS]);
    message_send(link->messages[OUTGOING].particles.host, link->outgoing_bytes, other->rank, TAG_PARTICLES,
                 exchange->comm, &link->requests[SEND_PARTICLES]);
    link->sent = true;
}

static void receive_particles(pic_exchange *exchange, int peer)
{
    const pic_kernels *kernels = exchange->backend.kernels;
    peer_link *link = &exchange->links[peer];
    peer_messages *incoming = &link->messages[INCOMING];
    int64_t bytes = kernels->incoming_bytes(exchange->state, peer, incoming->fields);
    make_room(exchange, &incoming->particles, bytes);
    message_receive(incoming->particles.host, bytes, exchange->domain->peers[peer].rank, TAG_PARTICLES, exchange->comm,
                    &link->requests[RECEIVE_PARTICLES]);
    kernels->accept(exchange->state, peer, *incoming);
    link->fields_arrived = true;
}

/* Returns whether all its messages have been started. */
static bool advance_link(pic_exchange *exchange, int peer)
{
    compute_device *device = exchange->backend.device;
    peer_link *link = &exchange->links[peer];
    if (!link->sent && device->ops->is_complete(device, link->packed))
        send_both(exchange, peer);
    if (!link->fields_arrived && message_all_complete(&link->requests[RECEIVE_FIELDS], 1))
        receive_particles(exchange, peer);
    return link->sent && link->fields_arrived;
}

/* Any test keeps all messages moving, so links that need no answer are only tested in turn, once none does. */
static void finish_links(pic_exchange *exchange)
{
    compute_device *device = exchange->backend.device;
    int peers = exchange->domain->peer_count;
    for (int finished = 0; finished < peers;) {
        device->ops->work(device);
        bool all_started = true;
        for (int peer = finished; peer < peers; peer++)
            all_started &= advance_link(exchange, peer);
        while (all_started && finished < peers && message_all_complete(exchange->links[finished].requests, REQUESTS))
            finished++;
    }
}

void exchange_run_pass(pic_exchange *exchange, pic_pass pass)
{
    const pic_domain *domain = exchange->domain;
    compute_device *device = exchange->backend.device;
    const pic_kernels *kernels = exchange->backend.kernels;
    pass.number = exchange->passes++;
    range border = {0, domain->border_tiles};
    range interior = {border.end, range_size(domain->numbers)};
    device_event border_done = kernels->run_pass(exchange->state, &pass, border, (device_order){.queue = QUEUE_URGENT});
    device_event interior_done =
        kernels->run_pass(exchange->state, &pass, interior, (device_order){.queue = QUEUE_BULK});

    device_wait(device, border_done);
    for (int peer = 0; peer < domain->peer_count; peer++)
        start_link(exchange, &pass, peer);
    finish_links(exchange);
    device_wait(device, interior_done);
}
