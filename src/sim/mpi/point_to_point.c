#include "sim/mpi/point_to_point.h"

#include "base/arith.h"
#include "sim/mpi/call.h"

_Static_assert(MPI_ANY_SOURCE == ANY_PEER && MPI_ANY_TAG == ANY_TAG, "wildcards are passed on as they are");

static inline int address(const mpi_comm *comm, int rank, int tag, bool takes_any, message_pattern *pattern)
{
    *pattern = (message_pattern){comm->context, rank, tag};
    if (!takes_any || tag != MPI_ANY_TAG)
        TRY(expect_tag(tag));
    if (rank == MPI_PROC_NULL || (takes_any && rank == MPI_ANY_SOURCE))
        return MPI_SUCCESS;
    TRY(expect_rank(rank, comm->peers->size, MPI_ERR_RANK));
    pattern->peer = set_member(comm->peers, rank);
    return MPI_SUCCESS;
}

int pattern_describe(const mpi_comm *comm, int source, int tag, message_pattern *pattern)
{
    return address(comm, source, tag, true, pattern);
}

/* Checks the program's arguments, and makes a request of them that holds no references. */
static inline int draft(mpi_request *request, request_kind kind, const void *buf, int count, MPI_Datatype datatype,
                        int rank, int tag, mpi_comm *comm)
{
    request->object.references = 1;
    request->kind = kind;
    request->comm = comm;
    request->transfer = (sim_transfer){0};
    TRY(buffer_describe(buf, count, datatype, &request->buffer));
    return address(comm, rank, tag, kind == REQUEST_RECEIVE, &request->transfer.pattern);
}

void send_finish(sim_transfer *transfer)
{
    this_process()->sends_under_way--;
    request_complete(request_of(transfer));
}

void send_start(mpi_request *request, void (*finish)(sim_transfer *))
{
    sim_message *message = message_create(buffer_bytes(&request->buffer), !current_job.no_data);
    message->label = request->comm->local.rank;
    if (message->payload)
        buffer_pack(&request->buffer, message->payload);
    request_activate(request);
    this_process()->sends_under_way++;
    request->transfer.finish = finish;
    if (transfer_send(&request->transfer, message, request->kind == REQUEST_SYNCHRONOUS_SEND))
        finish(&request->transfer);
}

void receive_finish(sim_transfer *transfer)
{
    mpi_request *request = request_of(transfer);
    sim_message *message = transfer->message;
    if (message) {
        request->source = message->label;
        request->tag = message->tag;
        request->bytes = message->bytes;
        if (message->payload)
            buffer_unpack(&request->buffer, message->payload, min64(message->bytes, buffer_bytes(&request->buffer)));
        message_release(message);
    }
    request_complete(request);
}

void receive_start(mpi_request *request, sim_message *claimed, void (*finish)(sim_transfer *))
{
    request_activate(request);
    request->transfer.finish = finish;
    if (claimed)
        transfer_receive_claimed(&request->transfer, claimed);
    else
        transfer_receive(&request->transfer);
}

int request_start(mpi_request *request)
{
    if (request->transfer.pattern.peer == MPI_PROC_NULL) {
        request_activate(request);
        request->source = MPI_PROC_NULL;
        request_complete(request);
    } else if (request->kind == REQUEST_RECEIVE) {
        receive_start(request, NULL, receive_finish);
    } else if (request->kind == REQUEST_BUFFERED_SEND) {
        return buffered_send_start(request);
    } else {
        send_start(request, send_finish);
    }
    return MPI_SUCCESS;
}

static inline int block_on(request_kind kind, const void *buf, int count, MPI_Datatype datatype, int rank, int tag,
                           mpi_comm *comm, MPI_Status *status)
{
    mpi_request request;
    TRY(draft(&request, kind, buf, count, datatype, rank, tag, comm));
    TRY(request_start(&request));
    request_wait(&request);
    return request_outcome(&request, status);
}

typedef enum { IMMEDIATE, PERSISTENT } request_use;

static inline int hand_out(request_use use, request_kind kind, const void *buf, int count, MPI_Datatype datatype,
                           int rank, int tag, mpi_comm *comm, MPI_Request *request)
{
    mpi_request drafted;
    TRY(draft(&drafted, kind, buf, count, datatype, rank, tag, comm));
    TRY(EXPECT_POINTER(request));
    mpi_request *kept = request_keep(&drafted);
    kept->is_persistent = use == PERSISTENT;
    *request = object_grant(&kept->object);
    int code = use == IMMEDIATE ? request_start(kept) : MPI_SUCCESS;
    if (code != MPI_SUCCESS)
        request_release(object_revoke(&kept->object, request));
    return code;
}

/* The data is packed before anything is received, so the two buffers may be one. */
static int exchange(mpi_request *send, mpi_request *receive, MPI_Status *status)
{
    request_start(receive);
    request_start(send);
    request_wait(receive);
    request_wait(send);
    return request_outcome(receive, status);
}

int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm)
{
    ENTER_COMM(comm);
    return conclude(call.comm, block_on(REQUEST_SEND, buf, count, datatype, dest, tag, call.comm, MPI_STATUS_IGNORE));
}

int MPI_Ssend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm)
{
    ENTER_COMM(comm);
    return conclude(call.comm,
                    block_on(REQUEST_SYNCHRONOUS_SEND, buf, count, datatype, dest, tag, call.comm, MPI_STATUS_IGNORE));
}

int MPI_Bsend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm)
{
    ENTER_COMM(comm);
    return conclude(call.comm,
                    block_on(REQUEST_BUFFERED_SEND, buf, count, datatype, dest, tag, call.comm, MPI_STATUS_IGNORE));
}

int MPI_Rsend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm)
{
    ENTER_COMM(comm);
    return conclude(call.comm, block_on(REQUEST_SEND, buf, count, datatype, dest, tag, call.comm, MPI_STATUS_IGNORE));
}

int MPI_Recv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Status *status)
{
    ENTER_COMM(comm);
    return conclude(call.comm, block_on(REQUEST_RECEIVE, buf, count, datatype, source, tag, call.comm, status));
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm, MPI_Request *request)
{
    ENTER_COMM(comm);
    return conclude(call.comm, hand_out(IMMEDIATE, REQUEST_SEND, buf, count, datatype, dest, tag, call.comm, request));
}

int MPI_Issend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
               MPI_Request *request)
{
    ENTER_COMM(comm);
    return conclude(call.comm,
                    hand_out(IMMEDIATE, REQUEST_SYNCHRONOUS_SEND, buf, count, datatype, dest, tag, call.comm, request));
}

int MPI_Ibsend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
               MPI_Request *request)
{
    ENTER_COMM(comm);
    return conclude(call.comm,
                    hand_out(IMMEDIATE, REQUEST_BUFFERED_SEND, buf, count, datatype, dest, tag, call.comm, request));
}

int MPI_Irsend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
               MPI_Request *request)
{
    ENTER_COMM(comm);
    return conclude(call.comm, hand_out(IMMEDIATE, REQUEST_SEND, buf, count, datatype, dest, tag, call.comm, request));
}

int MPI_Irecv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Request *request)
{
    ENTER_COMM(comm);
    return conclude(call.comm,
                    hand_out(IMMEDIATE, REQUEST_RECEIVE, buf, count, datatype, source, tag, call.comm, request));
}

int MPI_Send_init(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                  MPI_Request *request)
{
    ENTER_COMM(comm);
    return conclude(call.comm, hand_out(PERSISTENT, REQUEST_SEND, buf, count, datatype, dest, tag, call.comm, request));
}

int MPI_Ssend_init(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                   MPI_Request *request)
{
    ENTER_COMM(comm);
    return conclude(
        call.comm, hand_out(PERSISTENT, REQUEST_SYNCHRONOUS_SEND, buf, count, datatype, dest, tag, call.comm, request));
}

int MPI_Bsend_init(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                   MPI_Request *request)
{
    ENTER_COMM(comm);
    return conclude(call.comm,
                    hand_out(PERSISTENT, REQUEST_BUFFERED_SEND, buf, count, datatype, dest, tag, call.comm, request));
}

int MPI_Rsend_init(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                   MPI_Request *request)
{
    ENTER_COMM(comm);
    return conclude(call.comm, hand_out(PERSISTENT, REQUEST_SEND, buf, count, datatype, dest, tag, call.comm, request));
}

int MPI_Recv_init(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Request *request)
{
    ENTER_COMM(comm);
    return conclude(call.comm,
                    hand_out(PERSISTENT, REQUEST_RECEIVE, buf, count, datatype, source, tag, call.comm, request));
}

int MPI_Sendrecv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag, void *recvbuf,
                 int recvcount, MPI_Datatype recvtype, int source, int recvtag, MPI_Comm comm, MPI_Status *status)
{
    ENTER_COMM(comm);
    mpi_request send;
    mpi_request receive;
    CHECK(draft(&send, REQUEST_SEND, sendbuf, sendcount, sendtype, dest, sendtag, call.comm));
    CHECK(draft(&receive, REQUEST_RECEIVE, recvbuf, recvcount, recvtype, source, recvtag, call.comm));
    return conclude(call.comm, exchange(&send, &receive, status));
}

int MPI_Sendrecv_replace(void *buf, int count, MPI_Datatype datatype, int dest, int sendtag, int source, int recvtag,
                         MPI_Comm comm, MPI_Status *status)
{
    ENTER_COMM(comm);
    mpi_request send;
    mpi_request receive;
    CHECK(draft(&send, REQUEST_SEND, buf, count, datatype, dest, sendtag, call.comm));
    CHECK(draft(&receive, REQUEST_RECEIVE, buf, count, datatype, source, recvtag, call.comm));
    return conclude(call.comm, exchange(&send, &receive, status));
}

static int start_all(mpi_call *call, int count, const MPI_Request requests[])
{
    TRY(EXPECT_ARRAY(requests, count));
    for (int i = 0; i < count; i++) {
        mpi_request *request;
        TRY(request_find(requests[i], &request));
        call->comm = request->comm;
        TRY(EXPECT(request->is_persistent && request->state == REQUEST_INACTIVE, MPI_ERR_REQUEST,
                   "only a persistent request that is inactive can be started"));
        TRY(request_start(request));
    }
    return MPI_SUCCESS;
}

int MPI_Start(MPI_Request *request)
{
    ENTER();
    CHECK(start_all(&call, 1, request));
    return MPI_SUCCESS;
}

int MPI_Startall(int count, MPI_Request requests[])
{
    ENTER();
    CHECK(start_all(&call, count, requests));
    return MPI_SUCCESS;
}
