/*
 * A gap that ends is shared out at once among the chunks that are still open, and gaps that last are counted when a
 * chunk is closed. A tick's events come in no order of time, so all the chunks that one tick can touch stay open.
 */
#include "sim/power/chunks.h"

#include "sim/engine/halt.h"
#include "sim/engine/peers.h"
#include "sim/engine/ranks.h"
#include "sim/power/nodes.h"

#include <stdlib.h>
#include <string.h>

/* Where the machine file names no length, chunks start short and grow with the run. */
enum { FIRST_TICKS = 2, CHUNKS_PER_DOUBLING = 64 };

static struct {
    chunk_observer *observer;
    void *context;
    const network_topology *topology;
    sim_time start, length; /* of the first that is open */
    int64_t closed, open;
    link_times *pages;            /* a ring: all links for each open chunk */
    sim_time *busy, *busy_before; /* by rank */
} chunks;

void chunks_open(int tick_shift, chunk_observer *observer, void *context)
{
    sim_time tick = (sim_time)1 << tick_shift;
    sim_time length = time_from_seconds(current_job.network.power.chunk);
    chunks = (__typeof__(chunks)){observer, context, network_shape(), .length = length ? length : FIRST_TICKS * tick};
    chunks.open = 1 + ceil_div(tick, chunks.length);
    chunks.pages = zeros_or_halt((size_t)chunks.open * topology_links(chunks.topology), sizeof *chunks.pages);
    chunks.busy = zeros_or_halt((size_t)current_job.ranks, sizeof *chunks.busy);
    chunks.busy_before = zeros_or_halt((size_t)current_job.ranks, sizeof *chunks.busy_before);
}

void chunks_close(void)
{
    free(chunks.pages);
    free(chunks.busy);
    free(chunks.busy_before);
    chunks = (__typeof__(chunks)){0};
}

static link_times *page_of(int64_t chunk)
{
    return chunks.pages + chunk % chunks.open * topology_links(chunks.topology);
}

static void add_overlap(link_times *times, const range in[LINK_STATES], range chunk)
{
    for (int state = 0; state < LINK_STATES; state++)
        times->in[state] += max64(min64(in[state].end, chunk.end) - max64(in[state].begin, chunk.begin), 0);
}

void chunks_note_gap(uint32_t link, const range in[LINK_STATES])
{
    sim_time start = chunks.start;
    for (int64_t chunk = chunks.closed; start < in[LINK_QUIET].end; chunk++, start += chunks.length)
        add_overlap(&page_of(chunk)[link], in, (range){start, start + chunks.length});
}

static void count_lasting_gaps(link_times *page, range chunk)
{
    for (uint32_t link = 0; link < topology_links(chunks.topology); link++) {
        range in[LINK_STATES];
        if (network_lasting_gap(link, chunk.end, in))
            add_overlap(&page[link], in, chunk);
    }
}

/* A rank whose clock is ahead is taken to be busy up to it. The last chunk takes whatever is left. */
static void count_busy_ranks(range chunk, bool is_last)
{
    for (int32_t i = 0; i < current_job.ranks; i++) {
        sim_time busy = rank_busy_time(&all_ranks[i]) - max64(all_ranks[i].clock - chunk.end, 0);
        chunks.busy[i] = clamp64(busy - chunks.busy_before[i], 0, is_last ? NEVER : range_size(chunk));
        chunks.busy_before[i] += chunks.busy[i];
    }
}

static void hand_on(const link_times *page, range chunk)
{
    idle_totals totals = {0};
    for (uint32_t link = 0; link < topology_links(chunks.topology); link++)
        for (int state = 0; state < LINK_STATES; state++)
            totals.in[state] += page[link].in[state];
    sim_time length = range_size(chunk);
    network_energy energy = network_energy_of(&totals, length);
    sim_chunk closed = {
        chunk.begin,       length, energy.joules, node_power_joules(length, chunks.busy), 1 - energy.quiet_share,
        energy.idle_share, page};
    halt_on_failure(chunks.observer(chunks.context, &closed));
}

static void close_chunk(sim_time end, bool is_last)
{
    range chunk = {chunks.start, end};
    link_times *page = page_of(chunks.closed++);
    count_lasting_gaps(page, chunk);
    count_busy_ranks(chunk, is_last);
    peers_sum((int64_t *)page, (int64_t)topology_links(chunks.topology) * LINK_STATES);
    peers_sum(chunks.busy, current_job.ranks);
    if (peers.index == 0)
        hand_on(page, chunk);
    memset(page, 0, topology_links(chunks.topology) * sizeof *page);
    chunks.start = end;
    if (current_job.network.power.chunk == 0 && chunks.closed % CHUNKS_PER_DOUBLING == 0)
        chunks.length *= 2;
}

/* One that ends with the run must be known as the last, so a chunk is closed only once its end has passed. */
void chunks_reach(sim_time now)
{
    while (chunks.observer && chunks.start + chunks.length < now)
        close_chunk(chunks.start + chunks.length, false);
}

void chunks_finish(sim_time end)
{
    chunks_reach(end);
    if (chunks.observer && chunks.start < end)
        close_chunk(end, true);
}
