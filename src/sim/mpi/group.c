#include "sim/mpi/group.h"

#include "sim/mpi/call.h"
#include "sim/mpi/intern.h"

typedef struct {
    mpi_object object;
    const rank_set *members;
} mpi_group;

int group_find(MPI_Group handle, const rank_set **members)
{
    static const rank_set nobody;
    const mpi_group *group =
        handle == MPI_GROUP_EMPTY ? &(mpi_group){.members = &nobody} : object_find(KIND_GROUP, handle);
    *members = group ? group->members : NULL;
    return group ? MPI_SUCCESS : MPI_ERR_GROUP;
}

MPI_Group group_of(const rank_set *members)
{
    if (members->size == 0)
        return MPI_GROUP_EMPTY;
    mpi_group *group = object_create(KIND_GROUP, sizeof *group);
    group->members = intern_retain(members);
    return object_grant(&group->object);
}

#define ENTER_GROUP(handle)  \
    ENTER();                 \
    const rank_set *members; \
    CHECK(group_find(handle, &members))

int MPI_Comm_group(MPI_Comm comm, MPI_Group *group)
{
    ENTER_COMM(comm);
    GIVE(group, group_of(call.comm->local.members));
    return MPI_SUCCESS;
}

int MPI_Comm_remote_group(MPI_Comm comm, MPI_Group *group)
{
    ENTER_COMM(comm);
    CHECK(comm_expect_inter(call.comm));
    GIVE(group, group_of(call.comm->peers));
    return MPI_SUCCESS;
}

int MPI_Group_free(MPI_Group *group)
{
    ENTER();
    const rank_set *members;
    CHECK(EXPECT_POINTER(group));
    CHECK(group_find(*group, &members));
    if (*group != MPI_GROUP_EMPTY) {
        intern_release(members);
        object_release(object_revoke(object_find(KIND_GROUP, *group), group));
    }
    *group = MPI_GROUP_NULL;
    return MPI_SUCCESS;
}

int MPI_Group_size(MPI_Group group, int *size)
{
    ENTER_GROUP(group);
    GIVE(size, members->size);
    return MPI_SUCCESS;
}

int MPI_Group_rank(MPI_Group group, int *rank)
{
    ENTER_GROUP(group);
    GIVE(rank, set_place_of(members, running_rank->index));
    return MPI_SUCCESS;
}

int MPI_Group_compare(MPI_Group group1, MPI_Group group2, int *result)
{
    ENTER_GROUP(group1);
    const rank_set *others;
    CHECK(group_find(group2, &others));
    GIVE(result, set_compare(members, others));
    return MPI_SUCCESS;
}

int MPI_Group_translate_ranks(MPI_Group group1, int n, const int ranks1[], MPI_Group group2, int ranks2[])
{
    ENTER_GROUP(group1);
    const rank_set *others;
    CHECK(group_find(group2, &others));
    CHECK(EXPECT_ARRAY(ranks1, n));
    CHECK(EXPECT_ARRAY(ranks2, n));
    for (int i = 0; i < n; i++) {
        if (ranks1[i] != MPI_PROC_NULL)
            CHECK(expect_rank(ranks1[i], members->size, MPI_ERR_RANK));
        ranks2[i] = ranks1[i] == MPI_PROC_NULL ? MPI_PROC_NULL : set_place_of(others, set_member(members, ranks1[i]));
    }
    return MPI_SUCCESS;
}
