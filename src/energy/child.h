/* Running another program, and staying alive to report on it whatever signal ends it. */
#ifndef MARTLET_ENERGY_CHILD_H
#define MARTLET_ENERGY_CHILD_H

#include "base/status.h"

#include <sched.h>
#include <signal.h>

/* From here until they are released, the signals that end a job wait to be taken. */
void signals_hold(sigset_t *before);
void signals_release(const sigset_t *before);

/* Waits up to so long for one of them, and gives its number or 0. */
int signals_take(double seconds);

typedef struct {
    const char *const *arguments; /* end with NULL */
    const sigset_t *signal_mask;  /* as it was before signals_hold */
    const cpu_set_t *cpus;        /* NULL for this process's */
    const char *log;              /* a file to append its output to, in which case it gets no input; or NULL */
    void (*tick)(void *context);  /* called while it runs, often at first and then about every half second */
    void *context;
} child_options;

typedef struct {
    int exit_status;  /* as a shell gives it, with 126 or 127 if the program could not be started */
    int interruption; /* a signal that this process got meanwhile, and passed on; or 0 */
    double cpu_seconds;
} child_outcome;

/* The signals must be held. */
martlet_status child_run(const child_options *options, child_outcome *outcome);

#endif
