/*
 * Simulated ranks. Each is a coroutine with its own stack, globals and clock, and only one runs at a time. A rank's
 * clock may be ahead of the simulation's; it catches up before it touches anything that others can see.
 */
#ifndef MARTLET_SIM_ENGINE_RANK_H
#define MARTLET_SIM_ENGINE_RANK_H

#include "sim/engine/time.h"

#include <stdbool.h>

typedef enum { TIME_COMPUTE, TIME_OVERHEAD, TIME_WAITING, TIME_CONGESTION, TIME_KINDS } time_kind;

typedef enum { RANK_ELSEWHERE, RANK_RUNNABLE, RANK_WAITING, RANK_FINISHED } rank_state;

typedef struct {
    _Alignas(64) int32_t index;
    int32_t node;
    sim_time clock;
    void *context; /* where it left off */
    const char *call;
    struct mpi_process *mpi; /* belongs to mpi/ */
    struct libc_state *libc; /* belongs to program/ */
    uint8_t state;
    bool has_read_clock;  /* during its vain polls */
    bool has_progressed;  /* since it last idled */
    uint16_t call_depth;  /* callbacks may call MPI */
    uint32_t alarm;       /* numbers its wake-up calls, so that an overtaken one is ignored */
    uint32_t vain_polls;  /* in a row */
    uint32_t still_reads; /* of the clock, since it last moved */
    sim_time spent[TIME_KINDS];
    sim_time waited; /* in this call, and not yet put down to congestion */
    sim_time last_read;
} sim_rank;

static inline sim_time rank_busy_time(const sim_rank *rank)
{
    return rank->spent[TIME_COMPUTE] + rank->spent[TIME_OVERHEAD];
}

/* NULL while the simulator itself is at work. */
extern sim_rank *running_rank __attribute__((visibility("hidden")));

/* Each call into the simulator begins and ends with these. What lies between calls is the rank's compute time. */
void rank_enter(const char *call);
void rank_leave(void);

/* The rest are for use within a call. */

void rank_spend(time_kind kind, sim_time time);

/* Lets time pass if it is read again and again, so that a loop on the clock ends. */
sim_time rank_read_clock(void);

/* Lets the simulation reach the rank's clock. */
void rank_catch_up(void);

/* Waits for rank_wake. The rank must have caught up. */
void rank_wait(void);

/* The same, but for no longer than a vain poll takes. */
void rank_pause(void);

/* The same, for no longer than `time`. */
void rank_wait_at_most(sim_time time);

/* From an event of the rank's node: if it is waiting, it runs now. */
void rank_wake(sim_rank *rank);

#endif
