#include "sim/transport/mailbox.h"

#include "base/memory.h"
#include "sim/engine/halt.h"

#include <stdlib.h>

enum { FEWEST_SLOTS = 8 };

mailbox *mailboxes;
static int32_t mailbox_count;
static memory_block mailbox_memory;

void mailboxes_open(int32_t ranks)
{
    mailboxes = block_or_halt((size_t)ranks, sizeof *mailboxes, &mailbox_memory);
    mailbox_count = ranks;
}

void mailboxes_close(void)
{
    for (; mailbox_count > 0; mailbox_count--)
        free(mailboxes[mailbox_count - 1].peers);
    memory_block_destroy(&mailbox_memory);
    mailboxes = NULL;
}

static peer_state *free_slot(const mailbox *box, int32_t rank)
{
    uint32_t slot = peer_slot(box, rank);
    while (box->peers[slot].key)
        slot = (slot + 1) & box->peer_mask;
    return &box->peers[slot];
}

static void grow(mailbox *box)
{
    peer_state *old = box->peers;
    uint32_t old_slots = old ? box->peer_mask + 1 : 0;
    uint32_t slots = old ? 2 * old_slots : FEWEST_SLOTS;
    box->peers = zeros_or_halt(slots, sizeof *box->peers);
    box->peer_mask = slots - 1;
    for (uint32_t slot = 0; slot < old_slots; slot++)
        if (old[slot].key)
            *free_slot(box, (int32_t)old[slot].key - 1) = old[slot];
    free(old);
}

peer_state *mailbox_add_peer(mailbox *box, int32_t rank)
{
    if (++box->peer_count > box->peer_mask - box->peer_mask / 4 || !box->peers)
        grow(box);
    peer_state *peer = free_slot(box, rank);
    peer->key = (uint32_t)rank + 1;
    return peer;
}

static bool matches(const message_pattern *pattern, const sim_message *message)
{
    return pattern->context == message->context &&
           (pattern->tag == ANY_TAG ? message->tag >= 0 : pattern->tag == message->tag);
}

static sim_transfer **posted_for(mailbox *box, int32_t peer)
{
    return peer == ANY_PEER ? &box->last_posted_to_any : &mailbox_peer(box, peer)->last_posted;
}

void mailbox_post(mailbox *box, sim_transfer *receive)
{
    receive->order = box->posts++;
    transfers_append(posted_for(box, receive->pattern.peer), receive);
}

void mailbox_unpost(mailbox *box, sim_transfer *receive)
{
    sim_transfer **last = posted_for(box, receive->pattern.peer);
    sim_transfer *before = *last;
    while (before->next != receive)
        before = before->next;
    transfers_remove_after(last, before);
}

static sim_transfer *before_first_match(sim_transfer *last, const sim_message *message)
{
    for (sim_transfer *before = last; before; before = before->next == last ? NULL : before->next)
        if (matches(&before->next->pattern, message))
            return before;
    return NULL;
}

sim_transfer *mailbox_take_posted(mailbox *box, peer_state *sender, const sim_message *message)
{
    sim_transfer *named = before_first_match(sender->last_posted, message);
    sim_transfer *any = before_first_match(box->last_posted_to_any, message);
    if (any && (!named || (int32_t)(any->next->order - named->next->order) < 0))
        return transfers_remove_after(&box->last_posted_to_any, any);
    return named ? transfers_remove_after(&sender->last_posted, named) : NULL;
}

void mailbox_keep(mailbox *box, peer_state *sender, message_state *message)
{
    queue_append(&sender->last_unexpected, message);
    message->older = box->newest;
    message->newer = 0;
    *(box->newest ? &message_at(box->newest)->newer : &box->oldest) = message_number(message);
    box->newest = message_number(message);
}

message_state *mailbox_find_kept(mailbox *box, message_pattern pattern)
{
    if (pattern.peer == ANY_PEER || !box->oldest) {
        for (uint32_t number = box->oldest; number; number = message_at(number)->newer)
            if (matches(&pattern, &message_at(number)->visible))
                return message_at(number);
        return NULL;
    }
    uint32_t last = mailbox_peer(box, pattern.peer)->last_unexpected;
    message_state *message = queue_first(last);
    while (message && !matches(&pattern, &message->visible))
        message = queue_next(last, message);
    return message;
}

void mailbox_remove_kept(mailbox *box, message_state *message)
{
    queue_remove(&mailbox_peer(box, message->from)->last_unexpected, message);
    *(message->older ? &message_at(message->older)->newer : &box->oldest) = message->newer;
    *(message->newer ? &message_at(message->newer)->older : &box->newest) = message->older;
}
