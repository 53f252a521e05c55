/* Each process tells the first what its ranks wait for, and that one follows the chains. */
#include "sim/transport/deadlock.h"

#include "base/units.h"
#include "sim/engine/agenda.h"
#include "sim/engine/halt.h"
#include "sim/engine/peers.h"
#include "sim/engine/ranks.h"
#include "sim/job.h"
#include "sim/transport/mailbox.h"

#include <stdlib.h>

enum { RANKS_SHOWN = 7, NOBODY = -2, NO_SEND = -1 };

typedef struct {
    int32_t peer, tag;
    int64_t bytes; /* of a send; NO_SEND for a receive */
} awaited;

/* A rank's own process tells of its call and its receives; the receiver's process tells of its sends. */
typedef struct {
    int32_t rank;
    awaited what;
    char call[40]; /* empty if it has finished */
} rank_wait_note;

static rank_wait_note *notes;

/* The latest that was posted is the likeliest to be waited for. */
static awaited unmatched_receive(const mailbox *box)
{
    const sim_transfer *latest = box->last_posted_to_any;
    for (uint32_t slot = 0; box->peers && slot <= box->peer_mask; slot++) {
        const sim_transfer *posted = box->peers[slot].last_posted;
        if (posted && (!latest || (int32_t)(posted->order - latest->order) > 0))
            latest = posted;
    }
    return latest ? (awaited){latest->pattern.peer, latest->pattern.tag, NO_SEND} : (awaited){NOBODY, .bytes = NO_SEND};
}

static rank_wait_note *post_note(int32_t rank, awaited what)
{
    rank_wait_note *note = peers_post(0, PARCEL_WAIT, sizeof *note, NEVER);
    *note = (rank_wait_note){rank, what};
    return note;
}

static void tell_of(const sim_rank *rank)
{
    const mailbox *box = &mailboxes[rank->index];
    if (rank->state != RANK_FINISHED)
        snprintf(post_note(rank->index, unmatched_receive(box))->call, sizeof notes->call, "%s", rank->call);
    for (uint32_t kept = box->oldest; kept; kept = message_at(kept)->newer) {
        const message_state *message = message_at(kept);
        if (message->leg == LEG_ASKING)
            post_note(message->from, (awaited){rank->index, message->visible.tag, message->visible.bytes});
    }
}

/* A send counts for more than a receive, and of sends, the one to the lowest rank. */
static void on_note(const void *parcel, size_t bytes)
{
    (void)bytes;
    const rank_wait_note *told = parcel;
    rank_wait_note *kept = &notes[told->rank];
    awaited what = kept->what;
    if (what.bytes == NO_SEND || (told->what.bytes != NO_SEND && told->what.peer < what.peer))
        what = told->what;
    *kept = *told->call ? *told : *kept;
    kept->what = what;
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
    else if (what.bytes == NO_SEND)
        status_set_message("%s for a message from %s%s", martlet_message(), peer, tag);
    else
        status_set_message("%s for %s to receive %lld bytes%s", martlet_message(), peer, (long long)what.bytes, tag);
}

/* Adds a line to the message, and returns the rank that is waited for, or a negative number. */
static int32_t describe(int32_t index)
{
    const rank_wait_note *note = &notes[index];
    if (!*note->call) {
        status_set_message("%s\n  rank %d has finished", martlet_message(), index);
        return NOBODY;
    }
    status_set_message("%s\n  rank %d waits in %s", martlet_message(), index, note->call);
    add_wait(note->what);
    return note->what.peer;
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
        int32_t rank = *notes[start].call ? start : NOBODY;
        for (; rank >= 0 && count < RANKS_SHOWN && !is_among(rank, shown, count); rank = describe(rank))
            shown[count++] = rank;
    }
}

_Noreturn void deadlock_report(int32_t stuck)
{
    for (const sim_rank *rank = all_ranks; rank < all_ranks + current_job.ranks; rank++)
        if (rank->state != RANK_ELSEWHERE)
            tell_of(rank);
    notes = zeros_or_halt((size_t)current_job.ranks, sizeof *notes);
    for (int32_t rank = 0; rank < current_job.ranks; rank++)
        notes[rank].what.bytes = NO_SEND;
    peers_set_handler(PARCEL_WAIT, on_note);
    sim_time now = peers_latest(agenda_now);
    status_set_message("deadlock after %s of simulated time: %d of %d ranks can never go on",
                       units_format_prefixed(time_in_seconds(now), 4, "s").text, stuck, current_job.ranks);
    describe_chains();
    free(notes);
    halt(MARTLET_FAILED, "%s", martlet_message());
}
