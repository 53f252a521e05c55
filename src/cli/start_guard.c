#include "cli/start_guard.h"

#include "martlet/status.h"

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

static bool is_posted;

static void give_up(int number)
{
    (void)number;
    static const char message[] =
        "martlet: the BLAS cannot start within ulimit -v; raise that, or lower OMP_NUM_THREADS\n";
    _exit(write(STDERR_FILENO, message, sizeof message - 1) > 0 ? MARTLET_BAD_INPUT : MARTLET_FAILED);
}

static void post_guard(void)
{
    struct rlimit limit;
    is_posted = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    if (is_posted) {
        signal(SIGPROF, give_up);
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {.tv_sec = 1}}, NULL);
    }
}

/* It runs before any library's constructor. */
__attribute__((section(".preinit_array"), used)) static void (*const before_libraries)(void) = post_guard;

void start_guard_dismiss(void)
{
    if (is_posted) {
        setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
        signal(SIGPROF, SIG_DFL);
    }
}
