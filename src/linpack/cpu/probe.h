/* A fraction of a second's measurement of a CPU device, which settles who does the update. */
#ifndef MARTLET_LINPACK_CPU_PROBE_H
#define MARTLET_LINPACK_CPU_PROBE_H

#include "linpack/cpu/cpu_kernels.h"
#include "node/node.h"

/* In FLOP/s, with all the rank's threads. */
typedef struct {
    double peak;
    double update[UPDATE_KINDS]; /* 0 if it was not tried */
    cpu_update_kind chosen;
    double seconds; /* that the probe took */
} cpu_rates;

typedef struct {
    cpu_update_kind update; /* UPDATE_KINDS to take the faster, unless MARTLET_ISA has asked for built-in kernels */
    lu_precision precision;
    int64_t largest_n; /* of the tests to come, which a probe need not exceed; 0 if unknown */
} probe_request;

/* Collective over the node's ranks, which measure at the same time because they will run at the same time. */
martlet_status cpu_probe(const compute_node *node, const probe_request *request, cpu_rates *rates);

#endif
