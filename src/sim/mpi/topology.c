#include "sim/mpi/topology.h"

#include "sim/mpi/call.h"
#include "sim/mpi/comm_create.h"
#include "sim/mpi/heap.h"
#include "sim/mpi/intern.h"

MPI_Comm topology_attach(mpi_comm *comm, int kind, bool is_weighted, const int_list lists[TOPOLOGY_LISTS])
{
    if (!comm)
        return MPI_COMM_NULL;
    int64_t bytes = sizeof(mpi_topology);
    for (int i = 0; i < TOPOLOGY_LISTS; i++)
        bytes += lists[i].count * (int64_t)sizeof(int);
    mpi_topology *topology = heap_allocate(bytes);
    *topology = (mpi_topology){kind, is_weighted};
    for (int i = 0, end = 0; i < TOPOLOGY_LISTS; i++) {
        for (int k = 0; k < lists[i].count; k++)
            topology->values[end++] = lists[i].values[k];
        topology->ends[i] = end;
    }
    comm->topology = intern(topology, bytes);
    heap_free(topology);
    return comm_grant(comm);
}

int_list topology_list(const mpi_comm *comm, int which)
{
    int start = which > 0 ? comm->topology->ends[which - 1] : 0;
    return (int_list){comm->topology->values + start, comm->topology->ends[which] - start};
}

int topology_expect(const mpi_comm *comm, int kind)
{
    static const char *const names[] = {
        [MPI_CART] = "Cartesian", [MPI_GRAPH] = "graph", [MPI_DIST_GRAPH] = "distributed graph"};
    return EXPECT(comm->topology && comm->topology->kind == kind, MPI_ERR_TOPOLOGY,
                  "the communicator has no %s topology", names[kind]);
}

int topology_copy_out(int_list list, int *into, int room)
{
    TRY(EXPECT(room >= 0 && (into || room == 0 || list.count == 0), MPI_ERR_ARG, "there is no room for the result"));
    for (int i = 0; i < list.count && i < room; i++)
        into[i] = list.values[i];
    return MPI_SUCCESS;
}

mpi_comm *topology_take_ranks(mpi_comm *comm, int count)
{
    const rank_set *members = set_slice(comm->local.members, 0, count);
    mpi_comm *taken = comm_derive(comm, members);
    intern_release(members);
    return taken;
}

int MPI_Topo_test(MPI_Comm comm, int *status)
{
    ENTER_COMM(comm);
    GIVE(status, call.comm->topology ? call.comm->topology->kind : MPI_UNDEFINED);
    return MPI_SUCCESS;
}
