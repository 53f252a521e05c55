#include "sim/transport/deadlock.h"

#include "base/units.h"
#include "sim/engine/agenda.h"
#include "sim/engine/halt.h"
#include "sim/engine/ranks.h"
#include "sim/job.h"
#include "sim/transport/mailbox.h"

enum { RANKS_SHOWN = 7, NOBODY = -2 };

typedef struct {
    int32_t peer, tag;
    int64_t bytes; /* of a send; -1 for a receive */
} awaited;

/* The latest that was posted is the likeliest to be waited for. */
static awaited unmatched_receive(const mailbox *box)
{
    const sim_transfer *latest = box->last_posted_to_any;
    for (uint32_t slot = 0; box->peers && slot <= box->peer_mask; slot++) {
        const sim_transfer *posted = box->peers[slot].last_posted;
        if (posted && (!latest || (int32_t)(posted->order - latest->order) > 0))
            latest = posted;
    }
    return latest ? (awaited){latest->pattern.peer, latest->pattern.tag, -1} : (awaited){NOBODY};
}

static awaited unmatched_send(int32_t rank)
{
    const mailbox *box = &mailboxes[rank];
    for (uint32_t slot = 0; box->peers && slot <= box->peer_mask; slot++) {
        int32_t peer = (int32_t)box->peers[slot].key - 1;
        for (uint32_t kept = peer >= 0 ? mailboxes[peer].oldest : 0; kept; kept = message_at(kept)->newer)
            if (message_at(kept)->from == rank && message_at(kept)->leg == LEG_ASKING)
                return (awaited){peer, message_at(kept)->visible.tag, message_at(kept)->visible.bytes};
    }
    return (awaited){NOBODY};
}

static void add_wait(awaited what)
{
    char peer[32] = "any rank";
    char tag[32] = "";
    if (what.peer >= 0)
        snprintf(peer, sizeof peer, "rank %d", what.peer);
    if (what.tag >= 0)
        snprintf(tag, sizeof tag, " with tag %d", what.tag);
    if (what.peer == NOBODY)
        status_set_message("%s for something that no rank will do", martlet_message());
    else if (what.bytes < 0)
        status_set_message("%s for a message from %s%s", martlet_message(), peer, tag);
    else
        status_set_message("%s for %s to receive %lld bytes%s", martlet_message(), peer, (long long)what.bytes, tag);
}

/* Adds a line to the message, and returns the rank that is waited for, or a negative number. */
static int32_t describe(int32_t index)
{
    const sim_rank *rank = &all_ranks[index];
    if (rank->state == RANK_FINISHED) {
        status_set_message("%s\n  rank %d has finished", martlet_message(), index);
        return NOBODY;
    }
    awaited what = unmatched_send(index);
    what = what.peer == NOBODY ? unmatched_receive(&mailboxes[index]) : what;
    status_set_message("%s\n  rank %d waits in %s", martlet_message(), index, rank->call);
    add_wait(what);
    return what.peer;
}

static bool is_among(int32_t rank, const int32_t *ranks, int count)
{
    while (count > 0 && ranks[count - 1] != rank)
        count--;
    return count > 0;
}

/* Follows each chain of waits to its end, from the lowest rank that has not been shown. */
static void describe_chains(void)
{
    int32_t shown[RANKS_SHOWN];
    int count = 0;
    for (int32_t start = 0; start < current_job.ranks && count < RANKS_SHOWN; start++) {
        int32_t rank = all_ranks[start].state == RANK_FINISHED ? NOBODY : start;
        for (; rank >= 0 && count < RANKS_SHOWN && !is_among(rank, shown, count); rank = describe(rank))
            shown[count++] = rank;
    }
}

void deadlock_check(void)
{
    int32_t stuck = 0;
    for (int32_t rank = 0; rank < current_job.ranks; rank++)
        stuck += all_ranks[rank].state != RANK_FINISHED;
    if (stuck == 0)
        return;
    status_set_message("deadlock after %s of simulated time: %d of %d ranks can never go on",
                       units_format_prefixed(time_in_seconds(agenda_now), 4, "s").text, stuck, current_job.ranks);
    describe_chains();
    halt(MARTLET_FAILED, "%s", martlet_message());
}
