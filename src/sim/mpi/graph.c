/* Graphs that every rank knows whole. Ranks are never reordered. */
#include "sim/mpi/call.h"
#include "sim/mpi/topology.h"

#define ENTER_GRAPH(handle) \
    ENTER_COMM(handle);     \
    CHECK(topology_expect(call.comm, MPI_GRAPH))

int_list graph_neighbours(const mpi_comm *comm, int rank)
{
    const int *index = topology_list(comm, GRAPH_INDEX).values;
    int start = rank > 0 ? index[rank - 1] : 0;
    return (int_list){topology_list(comm, GRAPH_EDGES).values + start, index[rank] - start};
}

static int check_graph(const mpi_comm *comm, int nnodes, const int index[], const int edges[])
{
    TRY(comm_expect_intra(comm));
    TRY(EXPECT(nnodes >= 0 && nnodes <= comm->local.size, MPI_ERR_ARG, "%d ranks make no graph of %d nodes",
               comm->local.size, nnodes));
    TRY(EXPECT_ARRAY(index, nnodes));
    for (int node = 0, edge = 0; node < nnodes; node++) {
        TRY(EXPECT(index[node] >= edge, MPI_ERR_ARG, "the index falls at node %d", node));
        TRY(EXPECT_ARRAY(edges, index[node]));
        for (; edge < index[node]; edge++)
            TRY(expect_rank(edges[edge], nnodes, MPI_ERR_ARG));
    }
    return MPI_SUCCESS;
}

int MPI_Graph_create(MPI_Comm comm_old, int nnodes, const int index[], const int edges[], int reorder,
                     MPI_Comm *comm_graph)
{
    ENTER_COMM(comm_old);
    (void)reorder;
    CHECK(check_graph(call.comm, nnodes, index, edges));
    int_list lists[TOPOLOGY_LISTS] = {{index, nnodes}, {edges, nnodes > 0 ? index[nnodes - 1] : 0}};
    GIVE(comm_graph, topology_attach(topology_take_ranks(call.comm, nnodes), MPI_GRAPH, false, lists));
    return MPI_SUCCESS;
}

int MPI_Graph_map(MPI_Comm comm, int nnodes, const int index[], const int edges[], int *newrank)
{
    ENTER_COMM(comm);
    CHECK(check_graph(call.comm, nnodes, index, edges));
    GIVE(newrank, call.comm->local.rank < nnodes ? call.comm->local.rank : MPI_UNDEFINED);
    return MPI_SUCCESS;
}

int MPI_Graphdims_get(MPI_Comm comm, int *nnodes, int *nedges)
{
    ENTER_GRAPH(comm);
    GIVE(nnodes, topology_list(call.comm, GRAPH_INDEX).count);
    GIVE(nedges, topology_list(call.comm, GRAPH_EDGES).count);
    return MPI_SUCCESS;
}

int MPI_Graph_get(MPI_Comm comm, int maxindex, int maxedges, int index[], int edges[])
{
    ENTER_GRAPH(comm);
    CHECK(topology_copy_out(topology_list(call.comm, GRAPH_INDEX), index, maxindex));
    return conclude(call.comm, topology_copy_out(topology_list(call.comm, GRAPH_EDGES), edges, maxedges));
}

int MPI_Graph_neighbors_count(MPI_Comm comm, int rank, int *nneighbors)
{
    ENTER_GRAPH(comm);
    CHECK(expect_rank(rank, call.comm->local.size, MPI_ERR_RANK));
    GIVE(nneighbors, graph_neighbours(call.comm, rank).count);
    return MPI_SUCCESS;
}

int MPI_Graph_neighbors(MPI_Comm comm, int rank, int maxneighbors, int neighbors[])
{
    ENTER_GRAPH(comm);
    CHECK(expect_rank(rank, call.comm->local.size, MPI_ERR_RANK));
    return conclude(call.comm, topology_copy_out(graph_neighbours(call.comm, rank), neighbors, maxneighbors));
}
