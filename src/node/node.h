/* This rank's place on its node: its cores, its threads and its kernels. */
#ifndef MARTLET_NODE_NODE_H
#define MARTLET_NODE_NODE_H

#include "node/cpu_device.h"
#include "node/memory_limit.h"

#include <hwloc.h>
#include <mpi.h>

enum { NODE_MOST_THREADS = 4096 };

typedef enum { BINDING_GIVEN, BINDING_WIDENED, BINDING_OPENMP } binding_origin;

/* Plain data, so that it can be sent to the rank that prints it. */
typedef struct {
    char host[128], processor[96], cpus[96];
    int cores, threads, ranks_on_node;
    binding_origin binding;
    isa_id isa;
    bool isa_forced;
    bool shares_cores; /* with other ranks */
} rank_description;

typedef struct {
    MPI_Comm neighbours; /* the ranks on this node */
    hwloc_topology_t topology;
    hwloc_cpuset_t share;
    rank_description description;
    memory_limit shared_memory, private_memory; /* as they were when last read */
    compute_device *cpu;
} compute_node;

/*
 * Collective over `world`, which may be MPI_COMM_NULL for a process without MPI. With 0 threads it takes
 * OMP_NUM_THREADS, or one for each core of its share. The node must stay at its address, and be closed even on failure.
 */
martlet_status node_open(MPI_Comm world, int threads, compute_node *node);
void node_close(compute_node *node);

/* A barrier among the node's ranks, if it has MPI. */
void node_start_together(const compute_node *node);

/* Reads the memory limits again: a first run of the threads and of a BLAS takes some that is never given back. */
void node_read_memory(compute_node *node);

#endif
