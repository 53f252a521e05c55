/*
 * A rank's posted receives and unexpected messages. Both are kept by peer, so matching looks only at one peer's, and
 * at the receives from any source.
 */
#ifndef MARTLET_SIM_TRANSPORT_MAILBOX_H
#define MARTLET_SIM_TRANSPORT_MAILBOX_H

#include "sim/transport/message.h"

typedef struct {
    uint32_t key;            /* the peer's rank, plus 1 */
    uint32_t sent, expected; /* sequence numbers */
    uint32_t last_unexpected;
    uint32_t last_early;     /* those that overtook one still on its way, in sequence */
    uint32_t last_departure; /* the long messages to it, of which only the first is on its way */
    sim_transfer *last_posted;
} peer_state;

typedef struct {
    _Alignas(64) peer_state *peers; /* a hash table */
    uint32_t peer_count, peer_mask;
    sim_transfer *last_posted_to_any;
    sim_transfer *last_ready;
    uint32_t posts;
    uint32_t oldest, newest; /* unexpected messages */
    float copying;           /* seconds of it that messages from within the node have asked for */
    sim_time lateness;       /* the most that congestion has cost a ready transfer */
    bool is_probing, has_news;
} mailbox;

extern mailbox *mailboxes __attribute__((visibility("hidden")));

void mailboxes_open(int32_t ranks);
void mailboxes_close(void);

peer_state *mailbox_add_peer(mailbox *box, int32_t rank);

static inline uint32_t peer_slot(const mailbox *box, int32_t rank)
{
    return (uint32_t)((uint64_t)rank * 0x9E3779B97F4A7C15U >> 40) & box->peer_mask;
}

/* Valid until the next call for this mailbox. */
static inline peer_state *mailbox_peer(mailbox *box, int32_t rank)
{
    for (uint32_t slot = peer_slot(box, rank); box->peers && box->peers[slot].key; slot = (slot + 1) & box->peer_mask)
        if (box->peers[slot].key == (uint32_t)rank + 1)
            return &box->peers[slot];
    return mailbox_add_peer(box, rank);
}

/* Transfers queue in rings too. */
static inline void transfers_append(sim_transfer **last, sim_transfer *transfer)
{
    transfer->next = *last ? (*last)->next : transfer;
    if (*last)
        (*last)->next = transfer;
    *last = transfer;
}

static inline sim_transfer *transfers_remove_after(sim_transfer **last, sim_transfer *before)
{
    sim_transfer *removed = before->next;
    before->next = removed->next;
    if (removed == *last)
        *last = before == removed ? NULL : before;
    return removed;
}

void mailbox_post(mailbox *box, sim_transfer *receive);
void mailbox_unpost(mailbox *box, sim_transfer *receive);
/* Removes the earliest receive that the message matches, if any. */
sim_transfer *mailbox_take_posted(mailbox *box, peer_state *sender, const sim_message *message);

void mailbox_keep(mailbox *box, peer_state *sender, message_state *message);
message_state *mailbox_find_kept(mailbox *box, message_pattern pattern);
void mailbox_remove_kept(mailbox *box, message_state *message);

#endif
