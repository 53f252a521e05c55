/* A communicator's topology, as lists of integers. It is interned, so ranks share a grid or a graph. */
#ifndef MARTLET_SIM_MPI_TOPOLOGY_H
#define MARTLET_SIM_MPI_TOPOLOGY_H

#include "sim/mpi/communicator.h"

/* The lists of each kind. */
enum { CART_DIMS, CART_PERIODS };
enum { GRAPH_INDEX, GRAPH_EDGES };
enum { DIST_SOURCES, DIST_DESTINATIONS, DIST_SOURCE_WEIGHTS, DIST_DESTINATION_WEIGHTS, TOPOLOGY_LISTS };

typedef struct mpi_topology {
    int kind;
    int is_weighted;
    int ends[TOPOLOGY_LISTS];
    int values[];
} mpi_topology;

typedef struct {
    const int *values;
    int count;
} int_list;

/* Takes NULL for the communicator, and returns its handle. */
MPI_Comm topology_attach(mpi_comm *comm, int kind, bool is_weighted, const int_list lists[TOPOLOGY_LISTS]);

int_list topology_list(const mpi_comm *comm, int which);
int topology_expect(const mpi_comm *comm, int kind);

/* As much of a list as the program has room for. */
int topology_copy_out(int_list list, int *into, int room);

/* A new communicator for the first so many ranks, in their order; NULL for the others. Collective. */
mpi_comm *topology_take_ranks(mpi_comm *comm, int count);

/* cartesian.c: the rank that is so far along a dimension, or MPI_PROC_NULL. */
int cartesian_neighbour(const mpi_comm *comm, int dimension, int64_t distance);
/* graph.c */
int_list graph_neighbours(const mpi_comm *comm, int rank);

#endif
