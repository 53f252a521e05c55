#include "energy/child.h"

#include "base/ending_signals.h"
#include "base/host_clock.h"
#include "energy/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

void signals_hold(sigset_t *before)
{
    sigset_t held = ending_signals();
    sigaddset(&held, SIGCHLD);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, no child could be waited for */
    pthread_sigmask(SIG_BLOCK, &held, before);
}

void signals_release(const sigset_t *before)
{
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

int signals_take(double seconds)
{
    sigset_t set = ending_signals();
    struct timespec patience = timespec_of(seconds);
    int taken = sigtimedwait(&set, NULL, &patience);
    return taken > 0 ? taken : 0;
}

/* In the keeper, whose processors the program inherits. */
static int spawn(const void *context, pid_t *child)
{
    const child_options *options = context;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, options->signal_mask);
    posix_spawn_file_actions_init(&actions);
    if (options->log) {
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, options->log, O_WRONLY | O_CREAT | O_APPEND, 0666);
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    }
    int error = options->cpus && sched_setaffinity(0, sizeof *options->cpus, options->cpus) != 0 ? errno : 0;
    if (error == 0)
        error = posix_spawnp(child, options->arguments[0], &actions, &attributes, (char *const *)options->arguments,
                             environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

/* A terminal sends its signals to the child too, so only those from other processes are passed on. */
static void await(const child_options *options, const kept_program *child, child_outcome *outcome)
{
    sigset_t awaited = ending_signals();
    sigaddset(&awaited, SIGCHLD);
    int status = 0;
    struct rusage usage = {0};
    for (int ms = 20; wait4(child->keeper, &status, WNOHANG, &usage) == 0; ms *= ms < 500 ? 2 : 1) {
        siginfo_t info;
        struct timespec patience = timespec_of(1e-3 * ms);
        int taken = sigtimedwait(&awaited, &info, &patience);
        if (taken < 0 && options->tick)
            options->tick(options->context);
        if (taken < 0 || taken == SIGCHLD)
            continue;
        outcome->interruption = taken;
        if (taken != SIGUSR1 && taken != SIGUSR2) /* which a program may well outlive */
            keeper_note_interruption(child);
        if (info.si_code != SI_KERNEL || taken == SIGHUP)
            kill(child->program, taken);
    }
    outcome->exit_status = shell_status(status);
    outcome->cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
}

martlet_status child_run(const child_options *options, child_outcome *outcome)
{
    *outcome = (child_outcome){0};
    kept_program child = {0};
    int error = keeper_start(spawn, options, &child);
    if (error != 0) {
        outcome->exit_status = error == ENOENT ? 127 : 126;
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "cannot run \"%s\": %s", options->arguments[0], strerror(error));
    }
    await(options, &child, outcome);
    return MARTLET_OK;
}
