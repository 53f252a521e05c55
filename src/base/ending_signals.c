#include "base/ending_signals.h"

#include "base/arith.h"

#include <stddef.h>

static const struct {
    int number;
    const char *name;
} endings[] = {
    {SIGHUP, "SIGHUP"},   {SIGINT, "SIGINT"},   {SIGQUIT, "SIGQUIT"}, {SIGTERM, "SIGTERM"}, {SIGUSR1, "SIGUSR1"},
    {SIGUSR2, "SIGUSR2"}, {SIGALRM, "SIGALRM"}, {SIGXCPU, "SIGXCPU"}, {SIGPIPE, "SIGPIPE"},
};

sigset_t ending_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    for (int i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction action;
        if (sigaction(endings[i].number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, endings[i].number);
    }
    return set;
}

const char *ending_signal_name(int number)
{
    for (int i = 0; i < COUNT_OF(endings); i++)
        if (endings[i].number == number)
            return endings[i].name;
    return "a signal";
}
