/* The job's ranks as a whole. */
#ifndef MARTLET_SIM_ENGINE_RANKS_H
#define MARTLET_SIM_ENGINE_RANKS_H

#include "sim/engine/rank.h"

/* Those of other processes are all zeros. */
extern sim_rank *all_ranks __attribute__((visibility("hidden")));

/* Each rank will start at time 0 in `body`, as if within a call, and must end in rank_finish. */
void ranks_open(void (*body)(void), bool (*is_here)(int32_t node));
void ranks_close(void);

_Noreturn void rank_finish(void);

/* For the transport: the running rank has started or finished something, so its polls so far were not in vain. */
static inline void rank_note_progress(void)
{
    running_rank->vain_polls = 0;
    running_rank->has_progressed = true;
}

/* As event_handler's. */
void rank_prefetch(uint32_t rank, int depth);

/* In this process. */
int32_t ranks_unfinished(void);

/* Whether so many polls have been in vain that it is worth asking the next question. */
bool ranks_may_be_stalled(void);
/* Whether, since it was last asked, every rank here has only waited, or polled in vain with no eye on the clock. */
bool ranks_are_stalled(void);

#endif
