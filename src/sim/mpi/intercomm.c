/* Joining two groups in an intercommunicator, and merging them. */
#include "sim/mpi/courier.h"
#include "sim/mpi/heap.h"
#include "sim/mpi/intern.h"

/* What a leader tells its group about the other one, before it sends the set. */
typedef struct {
    uint64_t context;
    int64_t set_bytes;
} introduction;

static int address_leader(MPI_Comm peer_comm, int remote_leader, int tag, message_pattern *pattern)
{
    mpi_comm *bridge;
    TRY(comm_find(peer_comm, &bridge));
    TRY(expect_rank(remote_leader, bridge->peers->size, MPI_ERR_RANK));
    TRY(expect_tag(tag));
    *pattern = (message_pattern){bridge->context, set_member(bridge->peers, remote_leader), private_tag(tag)};
    return MPI_SUCCESS;
}

static sim_message *trade(message_pattern pattern, const void *data, int64_t bytes)
{
    uint32_t unfinished = 0;
    courier_post(pattern, courier_wrap(data, bytes, 0), false, &unfinished);
    sim_message *reply = courier_receive(pattern);
    courier_await(&unfinished);
    return reply;
}

/* Returns the other group's set, in a heap block. Both leaders offer a context, and the lower one is taken. */
static rank_set *meet(message_pattern leader, const rank_set *own, introduction *other)
{
    uint64_t offer = comm_new_context();
    sim_message *reply = trade(leader, &offer, sizeof offer);
    memcpy(&other->context, reply->payload, sizeof other->context);
    other->context = other->context < offer ? other->context : offer;
    message_release(reply);
    reply = trade(leader, own, set_bytes(own->run_count));
    rank_set *set = heap_copy(reply->payload, other->set_bytes = reply->bytes);
    message_release(reply);
    return set;
}

/* The group that starts with the lower world rank comes first. */
static int join(const mpi_comm *local, const rank_set *remote, uint64_t context, MPI_Comm *newintercomm)
{
    const rank_team *own = &local->local;
    TRY(EXPECT(set_place_of(remote, running_rank->index) == MPI_UNDEFINED, MPI_ERR_COMM,
               "this rank is in both groups"));
    bool is_first = set_member(own->members, 0) < set_member(remote, 0);
    const rank_set *both = is_first ? set_join(own->members, remote) : set_join(remote, own->members);
    *newintercomm = comm_grant(comm_create(local, context, both, own->rank + (is_first ? 0 : remote->size),
                                           is_first ? own->size : remote->size));
    intern_release(both);
    return MPI_SUCCESS;
}

int MPI_Intercomm_create(MPI_Comm local_comm, int local_leader, MPI_Comm peer_comm, int remote_leader, int tag,
                         MPI_Comm *newintercomm)
{
    ENTER_COMM(local_comm);
    CHECK(comm_expect_intra(call.comm));
    CHECK(expect_rank(local_leader, call.comm->local.size, MPI_ERR_RANK));
    CHECK(EXPECT_POINTER(newintercomm));
    introduction other = {0};
    rank_set *received = NULL;
    if (call.comm->local.rank == local_leader) {
        message_pattern leader;
        CHECK(address_leader(peer_comm, remote_leader, tag, &leader));
        received = meet(leader, call.comm->local.members, &other);
    }
    courier_broadcast(call.comm, &other, sizeof other, local_leader);
    received = heap_resize(received, other.set_bytes);
    courier_broadcast(call.comm, received, other.set_bytes, local_leader);
    const rank_set *remote = intern(received, other.set_bytes);
    heap_free(received);
    int code = join(call.comm, remote, other.context, newintercomm);
    intern_release(remote);
    return conclude(call.comm, code);
}

int MPI_Intercomm_merge(MPI_Comm intercomm, int high, MPI_Comm *newintracomm)
{
    ENTER_COMM(intercomm);
    mpi_comm *inter = call.comm;
    CHECK(comm_expect_inter(inter));
    CHECK(EXPECT_POINTER(newintracomm));
    bool is_first = inter->everyone.rank < inter->boundary;
    enum { CONTEXT, FIRST_IS_HIGH, SECOND_IS_HIGH };
    uint64_t agreed[] = {inter->everyone.rank == 0 ? comm_new_context() : 0, is_first && high, !is_first && high};
    courier_maximum(inter, agreed, COUNT_OF(agreed));
    bool leads = is_first != (agreed[FIRST_IS_HIGH] > agreed[SECOND_IS_HIGH]);
    const rank_set *both =
        leads ? set_join(inter->local.members, inter->peers) : set_join(inter->peers, inter->local.members);
    *newintracomm =
        comm_grant(comm_create(inter, agreed[CONTEXT], both, inter->local.rank + (leads ? 0 : inter->peers->size), 0));
    intern_release(both);
    return MPI_SUCCESS;
}
