/* A job's ranks on a machine file's nodes, and a simulated run of them. */
#ifndef MARTLET_PREDICT_CLUSTER_H
#define MARTLET_PREDICT_CLUSTER_H

#include "node/model_device.h"
#include "predict/prediction.h"

typedef struct {
    const predict_request *request;
    const machine_file *machine;
    int32_t ranks;
    int64_t node_ranks[MACHINE_MOST_KINDS];
    int32_t *node_of_rank;
    uint8_t *kind_of_rank;
    int64_t messages;
    double began; /* on the host's clock */
} model_cluster;

/*
 * Fills the nodes in the file's order. With 0 ranks it takes all that they hold. `by_accelerator` gives a node one rank
 * for each, unless it is told otherwise. The cluster must be closed even on failure.
 */
martlet_status cluster_open(const predict_request *request, int64_t ranks, bool by_accelerator, model_cluster *cluster);
void cluster_close(model_cluster *cluster);

static inline const machine_node *cluster_node_of(const model_cluster *cluster, int rank)
{
    return &cluster->machine->kinds[cluster->kind_of_rank[rank]];
}

/* For a rank's device. */
model_options cluster_device_options(const model_cluster *cluster, int rank, bool is_resident, model_step *steps);

typedef struct {
    martlet_status (*run)(void *context, int rank); /* on every rank, between MPI_Init and MPI_Finalize */
    void *context;
    bool has_data; /* in its messages */
} cluster_program;

/* Gives the network's mean power too, or NaN. */
martlet_status cluster_run(model_cluster *cluster, cluster_program program, double *network_watts);

void cluster_report_progress(const model_cluster *cluster, double done, double total);

/* A stretch of a run. The nodes' joules are those above idle. */
typedef struct {
    double seconds, joules[DRAW_KINDS];
} run_stretch;

/* Sets the time, the energy and the power over time, from a run's stretches in order. */
void cluster_sum_up(const model_cluster *cluster, const run_stretch *stretches, int64_t count, prediction *whole);

#endif
