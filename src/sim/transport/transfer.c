/* The running rank's side of the transport. */
#include "base/arith.h"
#include "sim/engine/ranks.h"
#include "sim/simulation.h"
#include "sim/transport/protocol.h"
#include "sim/transport/wire.h"

/* What the rank does next happens at the simulation's own time. */
static mailbox *own_mailbox(void)
{
    rank_catch_up();
    return &mailboxes[running_rank->index];
}

static message_state *address(sim_message *visible, int32_t to, message_leg leg)
{
    double handshake = leg == LEG_ASKING ? current_job.mpi.rendezvous_overhead : 0;
    if (to != running_rank->index)
        rank_spend(TIME_OVERHEAD, time_from_seconds(current_job.network.nic.overhead + handshake));
    rank_note_progress();
    message_state *message = (message_state *)visible;
    message->from = running_rank->index;
    message->to = to;
    message->sequence = mailbox_peer(own_mailbox(), to)->sent++;
    message->leg = leg;
    return message;
}

/* A send of one packet is over at once. A longer one holds its buffer until the interface has read it all. */
bool transfer_send(sim_transfer *transfer, sim_message *message, bool is_synchronous)
{
    bool is_eager = !is_synchronous && (double)message->bytes <= current_job.mpi.eager_limit;
    bool is_short = is_eager && (double)message->bytes <= current_job.network.packet;
    message->context = transfer->pattern.context;
    message->tag = transfer->pattern.tag;
    message_state *sent = address(message, transfer->pattern.peer, is_eager ? LEG_EAGER : LEG_ASKING);
    sent->send = transfer;
    transfer->message = NULL;
    transfer->is_cancelled = false;
    transfer->stage = is_eager ? TRANSFER_UNDER_WAY : TRANSFER_ASKING;
    transfer->order = sent->sequence;
    if (is_eager && !is_short)
        protocol_depart(sent);
    else
        wire_send(sent, 0);
    return is_short;
}

static mailbox *begin_receive(sim_transfer *transfer)
{
    rank_note_progress();
    transfer->message = NULL;
    transfer->is_cancelled = false;
    transfer->stage = TRANSFER_POSTED;
    return own_mailbox();
}

void transfer_receive(sim_transfer *transfer)
{
    mailbox *box = begin_receive(transfer);
    message_state *message = mailbox_find_kept(box, transfer->pattern);
    if (message) {
        mailbox_remove_kept(box, message);
        protocol_accept(message, transfer);
    } else {
        mailbox_post(box, transfer);
    }
}

sim_message *transfer_probe(message_pattern pattern)
{
    return (sim_message *)mailbox_find_kept(own_mailbox(), pattern);
}

void transfer_claim(sim_message *message)
{
    mailbox_remove_kept(&mailboxes[running_rank->index], (message_state *)message);
}

void transfer_receive_claimed(sim_transfer *transfer, sim_message *message)
{
    begin_receive(transfer);
    protocol_accept((message_state *)message, transfer);
}

void transfer_cancel(sim_transfer *transfer)
{
    mailbox *box = own_mailbox();
    if (transfer->stage == TRANSFER_POSTED) {
        mailbox_unpost(box, transfer);
        transfer->is_cancelled = true;
        protocol_make_ready(box, transfer, 0);
    } else if (transfer->stage == TRANSFER_ASKING) {
        wire_send(address(message_create(transfer->order, false), transfer->pattern.peer, LEG_RETRACTING), 0);
    }
}

/* Of the wait that has just ended, congestion is to blame for as much as the transfers that ended it were late. */
static void blame_congestion(mailbox *box)
{
    sim_rank *rank = running_rank;
    sim_time blamed = min64(box->lateness, rank->waited);
    rank->spent[TIME_CONGESTION] += blamed;
    rank->spent[TIME_WAITING] -= blamed;
    rank->waited -= blamed;
    box->lateness = 0;
}

bool transfer_progress(void)
{
    mailbox *box = own_mailbox();
    if (!box->last_ready)
        return false;
    rank_note_progress();
    blame_congestion(box);
    while (box->last_ready) {
        sim_transfer *transfer = transfers_remove_after(&box->last_ready, box->last_ready);
        if (transfer->message && current_job.mpi.receive_overhead > 0)
            rank_spend(TIME_OVERHEAD, time_from_seconds(current_job.mpi.receive_overhead));
        transfer->finish(transfer);
    }
    return true;
}

void transfer_wait(bool is_probing)
{
    mailbox *box = own_mailbox();
    box->is_probing = is_probing;
    if (!box->last_ready && !(is_probing && box->has_news))
        rank_wait();
    box->has_news = false;
    transfer_progress();
}

double simulation_idle(double seconds)
{
    rank_enter("idle");
    mailbox *box = own_mailbox();
    box->is_probing = false;
    bool is_quiet = !box->last_ready && !running_rank->has_progressed;
    if (is_quiet && seconds < time_in_seconds(END_OF_TIME))
        rank_wait_at_most(time_from_seconds(seconds));
    else if (is_quiet)
        rank_wait();
    transfer_progress();
    running_rank->has_progressed = false;
    double copying = box->copying;
    box->copying = 0;
    rank_leave();
    return copying;
}

void transfer_poll_in_vain(void)
{
    if (current_job.mpi.poll == 0) /* the program idles instead */
        return;
    mailbox *box = own_mailbox();
    box->is_probing = true;
    box->has_news = false;
    rank_pause();
}
