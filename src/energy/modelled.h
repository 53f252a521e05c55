/* Energy from a machine file's power model, for a node that cannot measure its own. */
#ifndef MARTLET_ENERGY_MODELLED_H
#define MARTLET_ENERGY_MODELLED_H

#include "energy/reading.h"
#include "node/machine.h"

/* Every kind of node must have a power model. */
martlet_status modelled_check(const machine_file *machine);

typedef struct {
    int node;           /* in the job, whose nodes take the file's kinds in order */
    double cpu_seconds; /* that its cores were busy, in all */
    double ghz;         /* 0 for the file's */
} node_activity;

/* Does nothing to a reading that has joules, or without a machine. Accelerators are taken to be idle. */
void modelled_fill(const machine_file *machine, node_activity activity, energy_reading *reading);

#endif
