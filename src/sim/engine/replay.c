#include "sim/engine/replay.h"

#include "sim/engine/list.h"
#include "sim/job.h"
#include "sim/simulation.h"

#include <stdlib.h>

enum { MOST_SPANS = 16 << 20 }; /* 256 MiB; later ones are measured in every run */

typedef struct {
    const char *call;
    int64_t nanoseconds;
} compute_span;

typedef struct {
    LIST_OF(compute_span) spans;
    uint32_t next;
} rank_history;

static struct {
    rank_history *histories;
    int32_t ranks;
    int64_t spans;
    bool is_keeping;
} replay;

void simulation_forget_compute(void)
{
    for (int32_t i = 0; i < replay.ranks; i++)
        free(replay.histories[i].spans.at);
    free(replay.histories);
    replay = (__typeof__(replay)){0};
}

void replay_open(bool is_wanted)
{
    replay.is_keeping = false;
    if (!is_wanted || replay.ranks != current_job.ranks)
        simulation_forget_compute();
    if (is_wanted && !replay.histories)
        replay = (__typeof__(replay)){zeros_or_halt((size_t)current_job.ranks, sizeof(rank_history)), current_job.ranks,
                                      .is_keeping = true};
    for (int32_t i = 0; i < replay.ranks; i++)
        replay.histories[i].next = 0;
}

int64_t replay_nanoseconds(int32_t rank, const char *call, int64_t measured)
{
    if (!replay.histories)
        return measured;
    rank_history *history = &replay.histories[rank];
    if (replay.is_keeping) {
        if (replay.spans++ < MOST_SPANS)
            LIST_ADD(history->spans, ((compute_span){call, measured}));
        return measured;
    }
    if (history->next < history->spans.count && history->spans.at[history->next].call == call)
        return history->spans.at[history->next++].nanoseconds;
    history->next = history->spans.count;
    return measured;
}
