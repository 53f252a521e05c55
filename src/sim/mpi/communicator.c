#include "sim/mpi/communicator.h"

#include "base/arith.h"
#include "sim/mpi/annotation.h"
#include "sim/mpi/call.h"
#include "sim/mpi/errhandler.h"
#include "sim/mpi/heap.h"
#include "sim/mpi/info.h"
#include "sim/mpi/intern.h"

/* The world's is 0. Every rank's MPI_COMM_SELF can have the same one, since they have no rank in common. */
enum { SELF_CONTEXT = 1 };

static void divide_in_two(mpi_comm *comm)
{
    const rank_team *all = &comm->everyone;
    const rank_set *first = set_slice(all->members, 0, comm->boundary);
    const rank_set *second = set_slice(all->members, comm->boundary, all->size - comm->boundary);
    bool is_first = all->rank < comm->boundary;
    comm->local = is_first ? (rank_team){first, all->rank, first->size}
                           : (rank_team){second, all->rank - comm->boundary, second->size};
    comm->peers = is_first ? second : first;
}

void comm_set_up(mpi_comm *comm, uint64_t context, const rank_set *everyone, int32_t place, int32_t boundary)
{
    rank_team team = {intern_retain(everyone), place, everyone->size};
    *comm = (mpi_comm){comm->object, context, .local = team, .peers = everyone, .boundary = boundary, .everyone = team};
    if (comm_is_inter(comm))
        divide_in_two(comm);
}

mpi_comm *comm_create(const mpi_comm *parent, uint64_t context, const rank_set *everyone, int32_t place,
                      int32_t boundary)
{
    mpi_comm *comm = object_create(KIND_COMM, sizeof *comm);
    comm_set_up(comm, context, everyone, place, boundary);
    comm->errhandler = errhandler_retain(parent->errhandler);
    return comm;
}

void comm_clear(mpi_comm *comm)
{
    if (comm_is_inter(comm)) {
        intern_release(comm->local.members);
        intern_release(comm->peers);
    }
    intern_release(comm->everyone.members);
    intern_release(comm->topology);
    errhandler_release(comm->errhandler);
    *comm = (mpi_comm){comm->object};
}

mpi_comm *comm_self(void)
{
    mpi_process *process = this_process();
    if (!process->self) {
        const rank_set *alone = set_of_run(running_rank->index, 1, 1);
        process->self = HEAP_NEW(mpi_comm, 1);
        process->self->object = (mpi_object){.references = 1, .handle = MPI_COMM_SELF};
        comm_set_up(process->self, SELF_CONTEXT, alone, 0, 0);
        intern_release(alone);
    }
    return process->self;
}

uint64_t comm_new_context(void)
{
    return (uint64_t)(running_rank->index + 1) << 32 | this_process()->contexts_made++;
}

int MPI_Comm_rank(MPI_Comm comm, int *rank)
{
    ENTER_QUERY();
    CHECK(comm_find(comm, &call.comm));
    GIVE(rank, call.comm->local.rank);
    return MPI_SUCCESS;
}

int MPI_Comm_size(MPI_Comm comm, int *size)
{
    ENTER_QUERY();
    CHECK(comm_find(comm, &call.comm));
    GIVE(size, call.comm->local.size);
    return MPI_SUCCESS;
}

int MPI_Comm_test_inter(MPI_Comm comm, int *flag)
{
    ENTER_COMM(comm);
    GIVE(flag, comm_is_inter(call.comm));
    return MPI_SUCCESS;
}

int MPI_Comm_remote_size(MPI_Comm comm, int *size)
{
    ENTER_COMM(comm);
    CHECK(comm_expect_inter(call.comm));
    GIVE(size, call.comm->peers->size);
    return MPI_SUCCESS;
}

int MPI_Comm_compare(MPI_Comm comm1, MPI_Comm comm2, int *result)
{
    ENTER_COMM(comm1);
    mpi_comm *other;
    CHECK(comm_find(comm2, &other));
    int likeness = set_compare(call.comm->local.members, other->local.members);
    likeness = (int)max64(likeness, set_compare(call.comm->peers, other->peers));
    GIVE(result, likeness == MPI_IDENT && other != call.comm ? MPI_CONGRUENT : likeness);
    return MPI_SUCCESS;
}

int MPI_Comm_set_info(MPI_Comm comm, MPI_Info info)
{
    ENTER_COMM(comm);
    return conclude(call.comm, info_check_hints(info));
}

int MPI_Comm_get_info(MPI_Comm comm, MPI_Info *info_used)
{
    ENTER_COMM(comm);
    GIVE(info_used, info_create_empty());
    return MPI_SUCCESS;
}

int MPI_Comm_free(MPI_Comm *comm)
{
    ENTER();
    CHECK(EXPECT_POINTER(comm));
    CHECK(comm_find(*comm, &call.comm));
    CHECK(EXPECT(!object_is_predefined(&call.comm->object), MPI_ERR_COMM, "a predefined communicator cannot be freed"));
    CHECK(annotations_delete(*comm));
    comm_release(object_revoke(&call.comm->object, comm));
    return MPI_SUCCESS;
}

SYNONYM(Comm_disconnect, Comm_free);

/* No job is ever spawned. */
int MPI_Comm_get_parent(MPI_Comm *parent)
{
    ENTER();
    GIVE(parent, MPI_COMM_NULL);
    return MPI_SUCCESS;
}
