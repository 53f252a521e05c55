#include "sim/program/process.h"

#include "martlet/sim.h"
#include "sim/engine/list.h"
#include "sim/engine/ranks.h"
#include "sim/mpi/library.h"
#include "sim/program/modules.h"

#include <alloca.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    void (*function)(void *);
    void *argument;
} exit_call;

struct libc_state {
    LIST_OF(exit_call) exit_calls;
    struct hidden_state *hidden;
};

static struct {
    program_main *entry;
    const char *const *arguments;
    int count;
    pid_t host_process;
    int64_t began; /* in nanoseconds since 1970 */
} process;

void process_prepare(program_main *entry, const char *const *arguments)
{
    process = (__typeof__(process)){entry, arguments, .host_process = getpid(), .began = time(NULL) * 1000000000};
    while (arguments[process.count])
        process.count++;
}

static struct libc_state *own_libc(void)
{
    if (!running_rank->libc)
        running_rank->libc = zeros_or_halt(1, sizeof *running_rank->libc);
    return running_rank->libc;
}

static _Noreturn void finish(int status)
{
    sim_rank *rank = running_rank;
    while (rank->libc && rank->libc->exit_calls.count > 0) {
        exit_call call = rank->libc->exit_calls.at[--rank->libc->exit_calls.count];
        call.function(call.argument);
    }
    modules_destruct();
    rank_enter("exit");
    if (status % 256 != 0)
        halt(status, "rank %d exited with status %d", rank->index, status & 255);
    mpi_library_leave();
    if (rank->libc) {
        free(rank->libc->exit_calls.at);
        free(rank->libc->hidden);
        free(rank->libc);
    }
    rank_finish();
}

/* Programs change their arguments, so each rank has a copy on its stack. */
void process_run(void)
{
    char **argv = alloca((size_t)(process.count + 1) * sizeof *argv);
    for (int i = 0; i < process.count; i++)
        argv[i] = strdupa(process.arguments[i]);
    argv[process.count] = NULL;
    rank_leave();
    modules_construct(process.count, argv);
    finish(process.entry(process.count, argv, environ));
}

_Noreturn void martlet_sim_exit(int status)
{
    if (getpid() != process.host_process ||
        gettid() != process.host_process) /* a child, or a thread of the rank's own */
        exit(status);
    finish(status);
}

void martlet_sim_at_exit(void (*function)(void *), void *argument)
{
    struct libc_state *libc = own_libc();
    LIST_ADD(libc->exit_calls, ((exit_call){function, argument}));
}

struct hidden_state *martlet_sim_hidden_state(size_t bytes)
{
    struct libc_state *libc = own_libc();
    return libc->hidden ? libc->hidden : (libc->hidden = zeros_or_halt(1, bytes));
}

int64_t martlet_sim_elapsed(void)
{
    rank_enter(running_rank->call);
    sim_time now = rank_read_clock();
    rank_leave();
    return now / NANOSECOND;
}

int64_t martlet_sim_calendar_time(void)
{
    return process.began + martlet_sim_elapsed();
}

static void pass_time(time_kind kind, double seconds)
{
    rank_enter(running_rank->call);
    rank_spend(kind, time_from_seconds(seconds));
    rank_leave();
}

void martlet_sim_sleep(double seconds)
{
    pass_time(TIME_WAITING, seconds > 0 ? seconds : 0);
}

void martlet_sim_compute(double seconds)
{
    if (!(seconds >= 0))
        halt(MARTLET_FAILED, "rank %d called martlet_sim_compute with %g seconds", running_rank->index, seconds);
    rank_note_progress();
    pass_time(TIME_COMPUTE, seconds);
}
