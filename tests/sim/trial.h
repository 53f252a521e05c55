/* Runs a function, or a pattern, on a machine that is given as text. */
#ifndef MARTLET_TESTS_SIM_TRIAL_H
#define MARTLET_TESTS_SIM_TRIAL_H

#include "martlet/sim.h"
#include "sim/include/mpi.h"
#include "sim/simulation.h"
#include "support/test.h"

/* A byte takes 1 ns and a hop 100 ns, so that closed forms are whole numbers. */
#define PLAIN_LINKS "bandwidth = '1 GB/s', hop_latency = '100 ns', packet = 1000"

typedef struct {
    network_model model;
    int64_t ranks, ranks_per_node; /* 0 for the defaults */
    void (*program)(int rank);     /* NULL for the pattern */
    sim_pattern pattern;
    sim_observer observer;
} sim_trial;

/* With no data and no measured compute. The run must succeed. */
sim_result trial_run(sim_trial trial, const char *machine_format, ...) __attribute__((format(printf, 2, 3)));

/* The keys of a small network of any topology and routing, but for its links, and how many nodes to give it. */
typedef struct {
    char keys[256];
    int nodes;
    bool has_fixed_routes;
} random_shape;

random_shape trial_random_shape(test_random *random);

static inline int64_t picoseconds(double seconds)
{
    return llround(seconds * 1e12);
}

/* Called by all ranks, it sends one message from the one to the other. */
static inline void pass_message(int rank, int from, int to, int bytes)
{
    if (rank == from)
        MPI_Send(NULL, bytes, MPI_BYTE, to, 0, MPI_COMM_WORLD);
    if (rank == to)
        MPI_Recv(NULL, bytes, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

#endif
