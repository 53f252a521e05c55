/* Where each rank can tell the new group by itself, all that they need is a context, which rank 0 broadcasts. */
#include "sim/mpi/comm_create.h"

#include "sim/mpi/annotation.h"
#include "sim/mpi/courier.h"
#include "sim/mpi/group.h"
#include "sim/mpi/heap.h"
#include "sim/mpi/info.h"
#include "sim/mpi/intern.h"

static void add_context_broadcast(collective *run, uint64_t *context)
{
    if (run->team.rank == 0)
        *context = comm_new_context();
    courier_add_broadcast(run, context, sizeof *context, 0);
}

static uint64_t agree_on_context(mpi_comm *comm)
{
    collective run;
    uint64_t context = 0;
    add_context_broadcast(courier_collective(&run, comm), &context);
    collective_run(&run, MPI_SUCCESS);
    return context;
}

mpi_comm *comm_derive(mpi_comm *parent, const rank_set *members)
{
    uint64_t context = agree_on_context(parent);
    int32_t place = set_place_of(members, running_rank->index);
    return place == MPI_UNDEFINED ? NULL : comm_create(parent, context, members, place, 0);
}

/* All but the context. */
static int duplicate(const mpi_comm *original, MPI_Comm *newcomm, mpi_comm **copy)
{
    TRY(EXPECT_POINTER(newcomm));
    *copy = comm_create(original, 0, original->everyone.members, original->everyone.rank, original->boundary);
    (*copy)->topology = intern_retain(original->topology);
    *newcomm = comm_grant(*copy);
    int code = attributes_copy(original->object.handle, *newcomm);
    if (code != MPI_SUCCESS)
        comm_release(object_revoke(&(*copy)->object, newcomm));
    return code;
}

static int duplicate_now(mpi_comm *original, MPI_Comm *newcomm)
{
    uint64_t context = agree_on_context(original);
    mpi_comm *copy;
    TRY(duplicate(original, newcomm, &copy));
    copy->context = context;
    return MPI_SUCCESS;
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *newcomm)
{
    ENTER_COMM(comm);
    return conclude(call.comm, duplicate_now(call.comm, newcomm));
}

int MPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm)
{
    ENTER_COMM(comm);
    CHECK(info_check_hints(info));
    return conclude(call.comm, duplicate_now(call.comm, newcomm));
}

int MPI_Comm_idup(MPI_Comm comm, MPI_Comm *newcomm, MPI_Request *request)
{
    ENTER_COMM(comm);
    mpi_comm *copy;
    CHECK(EXPECT_POINTER(request));
    CHECK(duplicate(call.comm, newcomm, &copy));
    collective *run = courier_collective(HEAP_NEW(collective, 1), call.comm);
    add_context_broadcast(run, &copy->context);
    return collective_launch(run, MPI_SUCCESS, request);
}

/* Only the group's size and ends are checked, since every rank would have to check every member. */
static int find_subgroup(const mpi_comm *comm, MPI_Group group, const rank_set **members)
{
    TRY(group_find(group, members));
    int32_t size = (*members)->size;
    bool is_within = size == 0 || (size <= comm->local.size &&
                                   set_place_of(comm->local.members, set_member(*members, 0)) != MPI_UNDEFINED &&
                                   set_place_of(comm->local.members, set_member(*members, size - 1)) != MPI_UNDEFINED);
    return EXPECT(is_within, MPI_ERR_GROUP, "the group has ranks that the communicator lacks");
}

int MPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm *newcomm)
{
    ENTER_COMM(comm);
    const rank_set *members;
    CHECK(find_subgroup(call.comm, group, &members));
    int32_t place = set_place_of(members, running_rank->index);
    GIVE(newcomm, comm_grant(comm_is_inter(call.comm) ? comm_split(call.comm, place == MPI_UNDEFINED ? place : 0, place)
                                                      : comm_derive(call.comm, members)));
    return MPI_SUCCESS;
}

/* The new communicator borrows its parent's context to agree on its own. */
static mpi_comm *create_among(const mpi_comm *parent, const rank_set *members, int tag)
{
    int32_t place = set_place_of(members, running_rank->index);
    if (place == MPI_UNDEFINED)
        return NULL;
    mpi_comm *comm = comm_create(parent, parent->context, members, place, 0);
    collective run;
    courier_collective(&run, comm)->tag = private_tag(tag);
    add_context_broadcast(&run, &comm->context);
    collective_run(&run, MPI_SUCCESS);
    return comm;
}

int MPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *newcomm)
{
    ENTER_COMM(comm);
    const rank_set *members;
    CHECK(comm_expect_intra(call.comm));
    CHECK(find_subgroup(call.comm, group, &members));
    CHECK(expect_tag(tag));
    GIVE(newcomm, comm_grant(create_among(call.comm, members, tag)));
    return MPI_SUCCESS;
}
