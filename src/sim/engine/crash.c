#include "sim/engine/crash.h"

#include "base/arith.h"
#include "base/units.h"
#include "sim/engine/halt.h"
#include "sim/engine/rank.h"
#include "sim/engine/stacks.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { HANDLER_STACK_BYTES = 256 << 10, FRAMES_OF_HANDLER = 2, FRAMES_SHOWN = 8, SIGNAL_STATUS = 128 };

static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

static struct {
    pid_t process; /* 0 unless watching */
    volatile sig_atomic_t first_signal;
    struct sigaction earlier[COUNT_OF(signals)];
    stack_t earlier_stack;
    char frames[STATUS_MESSAGE_BYTES];
} crash;

static void describe_overflow(int32_t rank)
{
    status_set_message("rank %d overflowed its stack of %s; --stack gives it more", rank,
                       units_format_bytes((double)stacks_size()).text);
}

/* In the form that addr2line takes. */
static void describe_frame(const void *address)
{
    Dl_info place;
    size_t used = strlen(crash.frames);
    if (dladdr(address, &place) && place.dli_fname)
        snprintf(crash.frames + used, sizeof crash.frames - used, "\n  %.60s+%#tx %.60s", basename(place.dli_fname),
                 (const char *)address - (const char *)place.dli_fbase, place.dli_sname ? place.dli_sname : "");
}

/* Walking a damaged stack may crash again, and the second call then reports the first signal. */
static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    halt_if_handed_over();
    if (!running_rank || getpid() != crash.process) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    if (!crash.first_signal) {
        crash.first_signal = number;
        if (number == SIGSEGV && stacks_overflowed_at(running_rank->index, info->si_addr)) {
            describe_overflow(running_rank->index);
            halt(SIGNAL_STATUS + number, "%s", martlet_message());
        }
        void *frames[FRAMES_OF_HANDLER + FRAMES_SHOWN];
        int count = backtrace(frames, COUNT_OF(frames));
        for (int i = FRAMES_OF_HANDLER; i < count; i++)
            describe_frame(frames[i]);
    }
    const sim_rank *rank = running_rank;
    halt(SIGNAL_STATUS + crash.first_signal, "rank %d crashed (%s) %s %s%s", rank->index, strsignal(crash.first_signal),
         rank->call_depth > 0 ? "in" : "after", rank->call ? rank->call : "starting", crash.frames);
}

void crash_watch(void)
{
    static char handler_stack[HANDLER_STACK_BYTES];
    crash = (__typeof__(crash)){.process = getpid()};
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, &crash.earlier_stack);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (int i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, &crash.earlier[i]);
}

bool crash_stop_watching(void)
{
    for (int i = 0; crash.process && i < COUNT_OF(signals); i++)
        sigaction(signals[i], &crash.earlier[i], NULL);
    if (crash.process)
        sigaltstack(&crash.earlier_stack, NULL);
    crash.process = 0;
    return crash.first_signal != 0 || halt_was_by_other_thread();
}

bool crash_find_silent_overflow(void)
{
    int32_t rank = stacks_find_silent_overflow();
    if (rank >= 0)
        describe_overflow(rank);
    return rank >= 0;
}
