/* The energy of a workload's timed phase: one rank of each node reads it, and the nodes are summed. */
#ifndef MARTLET_ENERGY_JOB_METER_H
#define MARTLET_ENERGY_JOB_METER_H

#include "base/observer.h"
#include "energy/meter.h"
#include "energy/modelled.h"

#include <mpi.h>

typedef struct {
    MPI_Comm world, neighbours;
    const machine_file *machine;
    run_observer inner;
    double cpu_seconds;
    /* On a node's first rank alone. */
    energy_meter *meter;
    int node;
    meter_tally mark;
    energy_reading reading; /* of no nodes until a timed phase has ended */
} job_meter;

/* Collective. `machine` may be NULL. It must be closed even on failure. */
martlet_status job_meter_open(MPI_Comm world, const machine_file *machine, job_meter *job);
void job_meter_close(job_meter *job);

/* Meters the timed phase, and passes everything on to `inner`. */
run_observer job_meter_observer(job_meter *job, run_observer inner);

/*
 * Collective, after a run. Each node that took part adds its mean power over the phase, times the run's own `seconds`,
 * which may leave out output. The total is on rank 0.
 */
void job_meter_total(job_meter *job, double seconds, energy_reading *total);

#endif
