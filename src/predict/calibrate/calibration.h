/* Measuring a machine's kernels, and writing it down as a machine file. No workload is timed as a whole. */
#ifndef MARTLET_PREDICT_CALIBRATION_H
#define MARTLET_PREDICT_CALIBRATION_H

#include "linpack/cpu/cpu_kernels.h"
#include "node/machine.h"
#include "node/node.h"

#include <stdio.h>

/* Plain data, so that it can be sent to the root: at first one rank's part of a node, and then a whole node. */
typedef struct {
    rank_description rank;
    uint32_t likeness;
    machine_node node;
    double idle_watts, busy_watts; /* NaN where nothing counts them */
} node_figures;

/* Each of these keeps all the rank's threads busy, on so many bytes each, and fills in part of the `cpu`. */
martlet_status calibrate_linpack(const compute_node *node, cpu_update_kind update, double core_bytes, machine_cpu *cpu);
martlet_status calibrate_plasma(const compute_node *node, double core_bytes, machine_cpu *cpu);

/* In GHz, of the calling thread's core. */
double calibrate_clock(void);

/* Collective. Times messages between rank 0 and another; the result holds on rank 0. */
martlet_status calibrate_path(MPI_Comm world, int other, machine_path *path);

typedef struct {
    char host[sizeof((rank_description){0}.host)];
    double rate, usual_rate;
} slow_node;

enum { MOST_SLOW_NODES = 64 };

typedef struct {
    int kind_count;
    node_figures kinds[MACHINE_MOST_KINDS]; /* the median node of each, with the kind's count */
    int slow_count;
    slow_node slow[MOST_SLOW_NODES];
    machine_path within_node, between_nodes; /* zeros if the job had no such pair */
} machine_figures;

/* Adds up the ranks of each node, and sorts the nodes into kinds. Unlike ranks on one host count as separate nodes. */
martlet_status figures_combine(node_figures *ranks, int count, machine_figures *machine);

void figures_write_machine(const machine_figures *machine, FILE *out);

#endif
