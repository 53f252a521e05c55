#include "sim/engine/ranks.h"

#include "base/arith.h"
#include "base/memory.h"
#include "sim/engine/agenda.h"
#include "sim/engine/globals.h"
#include "sim/engine/halt.h"
#include "sim/engine/replay.h"
#include "sim/engine/stacks.h"
#include "sim/engine/stopwatch.h"
#include "sim/job.h"

#include <stdlib.h>

/*
 * Vain polls with next to no compute between them are a spin. A long spin takes longer and longer steps, which a
 * message cuts short, so that waiting costs the host little.
 */
enum { SPIN_POLLS = 1024, POLLS_PER_STEP = 16, LONGEST_STEP = 100, STALLED_POLLS = 20000000 };
enum { SPIN_HOST_NANOSECONDS = 200, FREE_CLOCK_READS = 16 };

sim_job current_job;
sim_rank *all_ranks, *running_rank;

static struct {
    void (*body)(void);
    sim_time poll;
    int64_t spin_polls; /* by any rank, since they were last found not to be stalled */
    sim_time last_look;
    int32_t unfinished;
    memory_block memory;
} ranks;

static void resume(sim_rank *rank)
{
    stack_span stack = stacks_of(rank->index);
    globals_switch_to(rank->index);
    running_rank = rank;
    rank->state = RANK_RUNNABLE;
    rank->alarm++;
    rank->context = context_resume(rank->context ? rank->context : context_create(stack, ranks.body), stack);
    running_rank = NULL;
}

static void on_alarm(uint32_t index, uint64_t precedence)
{
    if (all_ranks[index].alarm == (uint32_t)precedence)
        resume(&all_ranks[index]);
}

void rank_prefetch(uint32_t rank, int depth)
{
    if (depth == 0) {
        __builtin_prefetch(&all_ranks[rank]);
        __builtin_prefetch(&all_ranks[rank].spent);
    } else if (depth == 1 && all_ranks[rank].context) {
        for (size_t line = 0; line < 8; line++)
            __builtin_prefetch((char *)all_ranks[rank].context + line * CACHE_LINE);
        __builtin_prefetch(all_ranks[rank].mpi);
    }
}

static void set_alarm(const sim_rank *rank, sim_time time)
{
    agenda_add(
        (node_event){time, rank->node, EVENT_ALARM, (uint64_t)rank->index << 32 | rank->alarm, (uint32_t)rank->index});
}

void ranks_open(void (*body)(void), bool (*is_here)(int32_t node))
{
    ranks = (__typeof__(ranks)){body, time_from_seconds(current_job.mpi.poll)};
    stopwatch_calibrate();
    stacks_open(current_job.ranks, current_job.stack_bytes);
    all_ranks = block_or_halt((size_t)current_job.ranks, sizeof *all_ranks, &ranks.memory);
    agenda_set_handler(EVENT_ALARM, (event_handler){on_alarm, rank_prefetch});
    for (int32_t i = 0; i < current_job.ranks; i++) {
        if (!is_here(current_job.node_of_rank[i]))
            continue;
        all_ranks[i] = (sim_rank){i, current_job.node_of_rank[i], .state = RANK_RUNNABLE, .call_depth = 1};
        set_alarm(&all_ranks[i], 0);
        ranks.unfinished++;
    }
}

void ranks_close(void)
{
    stacks_close();
    memory_block_destroy(&ranks.memory);
    all_ranks = running_rank = NULL;
}

int32_t ranks_unfinished(void)
{
    return ranks.unfinished;
}

_Noreturn void rank_finish(void)
{
    running_rank->state = RANK_FINISHED;
    ranks.unfinished--;
    context_yield();
    abort();
}

void rank_spend(time_kind kind, sim_time time)
{
    sim_rank *rank = running_rank;
    rank->spent[kind] += time;
    rank->clock += time;
    if (rank->clock >= END_OF_TIME)
        halt(MARTLET_FAILED, "rank %d has reached the limit of 46 days of simulated time", rank->index);
}

static void charge_compute(void)
{
    int64_t nanoseconds = replay_nanoseconds(running_rank->index, running_rank->call, stopwatch_read());
    if (nanoseconds > SPIN_HOST_NANOSECONDS)
        running_rank->vain_polls -=
            running_rank->vain_polls < POLLS_PER_STEP ? running_rank->vain_polls : POLLS_PER_STEP;
    rank_spend(TIME_COMPUTE, time_from_picoseconds((double)(nanoseconds * NANOSECOND) * current_job.compute_scale));
}

void rank_enter(const char *call)
{
    sim_rank *rank = running_rank;
    if (!is_simulator_thread())
        halt(MARTLET_FAILED, "rank %d calls %s from another thread than its first; the level is MPI_THREAD_FUNNELED",
             rank->index, call);
    if (rank->call_depth++ > 0)
        return;
    rank->call = call;
    rank->waited = 0;
    if (current_job.compute_scale > 0)
        charge_compute();
}

void rank_leave(void)
{
    if (--running_rank->call_depth == 0 && current_job.compute_scale > 0)
        stopwatch_start();
}

static sim_time poll_time(uint32_t polls)
{
    return ranks.poll * clamp64(((int64_t)polls - SPIN_POLLS) / POLLS_PER_STEP, 1, LONGEST_STEP);
}

/* The time that it lets pass counts as not moving, so that the steps grow. */
sim_time rank_read_clock(void)
{
    sim_rank *rank = running_rank;
    rank->has_read_clock = true;
    rank->still_reads = rank->clock == rank->last_read ? rank->still_reads + (rank->still_reads < UINT32_MAX) : 0;
    if (rank->still_reads > FREE_CLOCK_READS)
        rank_spend(TIME_WAITING, poll_time(rank->still_reads));
    return rank->last_read = rank->clock;
}

void rank_catch_up(void)
{
    if (running_rank->clock > agenda_now) {
        set_alarm(running_rank, running_rank->clock);
        context_yield();
    }
}

void rank_wait(void)
{
    sim_rank *rank = running_rank;
    rank->state = RANK_WAITING;
    context_yield();
    rank->waited += agenda_now - rank->clock;
    rank_spend(TIME_WAITING, agenda_now - rank->clock);
}

void rank_wait_at_most(sim_time time)
{
    set_alarm(running_rank, running_rank->clock + time);
    rank_wait();
}

void rank_pause(void)
{
    sim_rank *rank = running_rank;
    rank->vain_polls += rank->vain_polls < UINT32_MAX;
    ranks.spin_polls += rank->vain_polls > SPIN_POLLS;
    rank_wait_at_most(poll_time(rank->vain_polls));
}

void rank_wake(sim_rank *rank)
{
    if (rank->state == RANK_WAITING)
        resume(rank);
}

bool ranks_may_be_stalled(void)
{
    return ranks.spin_polls >= STALLED_POLLS;
}

/* A rank that is neither finished nor spinning must have been waiting since the last look. */
bool ranks_are_stalled(void)
{
    bool are_stalled = true;
    for (sim_rank *rank = all_ranks; rank < all_ranks + current_job.ranks; rank++) {
        if (rank->state == RANK_ELSEWHERE)
            continue;
        bool is_spinning = rank->vain_polls > SPIN_POLLS && !rank->has_read_clock;
        bool is_asleep = rank->state == RANK_WAITING && rank->clock <= ranks.last_look;
        are_stalled &= rank->state == RANK_FINISHED || is_spinning || is_asleep;
        rank->has_read_clock = false;
    }
    ranks.spin_polls = 0;
    ranks.last_look = agenda_now;
    return are_stalled;
}
