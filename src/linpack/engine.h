/* A rank's processors for Linpack: how fast they are, and the backend that puts them to work. */
#ifndef MARTLET_LINPACK_ENGINE_H
#define MARTLET_LINPACK_ENGINE_H

#include "linpack/cpu/probe.h"
#include "linpack/gpu/probe.h"
#include "linpack/job.h"
#include "node/accelerator_set.h"

typedef enum { PLACEMENT_AUTO, PLACEMENT_STREAMED, PLACEMENT_RESIDENT } lu_placement;

/* Plain data. */
typedef struct {
    cpu_rates cpu;
    bool without_cpu;
    int accelerator_count;
    struct {
        accelerator_description description;
        accelerator_rates rates;
    } accelerators[MOST_ACCELERATORS];
    double streamed; /* the update rate of all together; 0 if it was not tried */
} engine_rates;

typedef struct {
    const compute_node *node;
    accelerator_set accelerators;
    engine_rates rates;
    lu_placement placement; /* in use; auto stands for none, on a rank with no accelerator */
    compute_device *composite;
} lu_engine;

typedef struct {
    int threads; /* as for node_open */
    device_list devices;
    accelerator_failure on_failure;
} engine_request;

/* Opens the node and its accelerators. Collective. Both must be closed even on failure. */
martlet_status engine_open(MPI_Comm world, const engine_request *request, compute_node *node, lu_engine *engine);
void engine_close(compute_node *node, lu_engine *engine);

/* Collective over the node's ranks. Called again, it keeps each rate's best. */
martlet_status engine_probe(lu_engine *engine, probe_request request, lu_placement wanted);

/* Sets the job's backend, and what depends on it. Left to choose, it takes the faster placement, whatever fits. */
martlet_status engine_start(lu_engine *engine, lu_precision precision, lu_placement wanted, lu_job *job);
void engine_stop(lu_engine *engine);

/* The same for ranks that ought to be equally fast. */
uint32_t engine_likeness(const lu_engine *engine);

const char *placement_name(lu_placement placement);

#endif
