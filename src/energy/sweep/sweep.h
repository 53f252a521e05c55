/* Runs a command at one setting after another. */
#ifndef MARTLET_ENERGY_SWEEP_H
#define MARTLET_ENERGY_SWEEP_H

#include "energy/child.h"
#include "energy/meter.h"
#include "energy/modelled.h"
#include "energy/sweep/log.h"
#include "energy/sweep/plan.h"

/* Starts as zeros, but for the first three. */
typedef struct {
    const char *sysfs;
    const sweep_request *request;
    const machine_file *machine; /* may be NULL */
    sweep_plan plan;
    sweep_log log;
    energy_meter *meter;
    bool holds_signals;
    sigset_t signal_mask;
    clock_watch watch;
    energy_reading reading; /* of the latest run; of no nodes if that wrote its own record */
    int interruption;       /* the signal that stopped the sweep, or 0 */
} sweep_runner;

/* After the plan and the log are open. From here, signals wait until the clocks are back. */
martlet_status sweep_begin(sweep_runner *sweep);

/* Adds a result to the log. A run that fails or is interrupted adds none. */
martlet_status sweep_measure(sweep_runner *sweep, sweep_point point);

/* Puts the clocks back. Due even on failure. */
martlet_status sweep_end(sweep_runner *sweep);

#endif
