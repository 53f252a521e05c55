#include "linpack/hollow_mpi.h"

#include "base/arith.h"

#include <mpi.h>

traffic_count traffic;

static int64_t bytes_of(int count, MPI_Datatype type)
{
    MPI_Count size = 0;
    MPI_Type_size_x(type, &size);
    return count * size;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names for them
int MPI_Isend(const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm, MPI_Request *request)
{
    traffic.bytes_sent += bytes_of(count, type);
    traffic.largest_message = max64(traffic.largest_message, bytes_of(count, type));
    traffic.destinations |= UINT64_C(1) << to;
    return PMPI_Isend(data, data ? count : 0, type, to, tag, comm, request);
}

int MPI_Irecv(void *data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm, MPI_Request *request)
{
    traffic.bytes_received += bytes_of(count, type);
    return PMPI_Irecv(data, data ? count : 0, type, from, tag, comm, request);
}

int MPI_Bcast(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    return data ? PMPI_Bcast(data, count, type, root, comm) : PMPI_Barrier(comm);
}

int MPI_Allreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    return to ? PMPI_Allreduce(from, to, count, type, op, comm) : PMPI_Barrier(comm);
}

int MPI_Ibcast(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm, MPI_Request *request)
{
    return data ? PMPI_Ibcast(data, count, type, root, comm, request) : PMPI_Ibarrier(comm, request);
}

int MPI_Ireduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm,
                MPI_Request *request)
{
    const void *data = from == MPI_IN_PLACE ? to : from;
    return data ? PMPI_Ireduce(from, to, count, type, op, root, comm, request) : PMPI_Ibarrier(comm, request);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
