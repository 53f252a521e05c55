/* Probes, and receives of the messages that they have matched. */
#include "sim/mpi/call.h"
#include "sim/mpi/point_to_point.h"

typedef struct {
    mpi_object object;
    mpi_comm *comm;
    sim_message *message;
} matched_message;

static sim_message *await_message(message_pattern pattern)
{
    sim_message *message;
    while (!(message = transfer_probe(pattern)))
        transfer_wait(true);
    return message;
}

static sim_message *look_for_message(message_pattern pattern)
{
    transfer_progress();
    sim_message *message = transfer_probe(pattern);
    if (!message)
        transfer_poll_in_vain();
    return message;
}

static MPI_Message claim(mpi_comm *comm, sim_message *message)
{
    matched_message *matched = object_create(KIND_MESSAGE, sizeof *matched);
    matched->comm = object_retain(&comm->object);
    matched->message = message;
    transfer_claim(message);
    return object_grant(&matched->object);
}

/* It claims the message if there is a place for the handle. */
static int probe(mpi_comm *comm, int source, int tag, sim_message *(*find)(message_pattern), int *flag,
                 MPI_Message *handle, MPI_Status *status)
{
    message_pattern pattern;
    TRY(pattern_describe(comm, source, tag, &pattern));
    TRY(EXPECT_POINTER(flag));
    if (source == MPI_PROC_NULL) {
        *flag = true;
        status_fill(status, MPI_PROC_NULL, MPI_ANY_TAG, 0, false);
        if (handle)
            *handle = MPI_MESSAGE_NO_PROC;
        return MPI_SUCCESS;
    }
    sim_message *message = find(pattern);
    *flag = message != NULL;
    if (message)
        status_fill(status, message->label, message->tag, message->bytes, false);
    if (handle)
        *handle = message ? claim(comm, message) : MPI_MESSAGE_NULL;
    return MPI_SUCCESS;
}

int MPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status *status)
{
    ENTER_COMM(comm);
    return conclude(call.comm, probe(call.comm, source, tag, await_message, &(int){0}, NULL, status));
}

int MPI_Iprobe(int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status)
{
    ENTER_COMM(comm);
    return conclude(call.comm, probe(call.comm, source, tag, look_for_message, flag, NULL, status));
}

int MPI_Mprobe(int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status)
{
    ENTER_COMM(comm);
    CHECK(EXPECT_POINTER(message));
    return conclude(call.comm, probe(call.comm, source, tag, await_message, &(int){0}, message, status));
}

int MPI_Improbe(int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message, MPI_Status *status)
{
    ENTER_COMM(comm);
    CHECK(EXPECT_POINTER(message));
    return conclude(call.comm, probe(call.comm, source, tag, look_for_message, flag, message, status));
}

static int receive_matched(mpi_call *call, void *buf, int count, MPI_Datatype datatype, MPI_Message *message,
                           mpi_request **request)
{
    TRY(EXPECT_POINTER(message));
    matched_message *matched = *message == MPI_MESSAGE_NO_PROC ? NULL : object_find(KIND_MESSAGE, *message);
    TRY(matched || *message == MPI_MESSAGE_NO_PROC ? MPI_SUCCESS : MPI_ERR_REQUEST);
    call->comm = matched ? matched->comm : &this_process()->world;
    mpi_request draft = {.kind = REQUEST_RECEIVE, .comm = call->comm};
    TRY(buffer_describe(buf, count, datatype, &draft.buffer));
    *request = request_keep(&draft);
    if (!matched) {
        *message = MPI_MESSAGE_NULL;
        (*request)->transfer.pattern.peer = MPI_PROC_NULL;
        return request_start(*request);
    }
    receive_start(*request, matched->message, receive_finish);
    comm_release(matched->comm);
    object_release(object_revoke(&matched->object, message));
    return MPI_SUCCESS;
}

int MPI_Mrecv(void *buf, int count, MPI_Datatype datatype, MPI_Message *message, MPI_Status *status)
{
    ENTER();
    mpi_request *request;
    CHECK(receive_matched(&call, buf, count, datatype, message, &request));
    request_wait(request);
    int code = conclude(call.comm, request_outcome(request, status));
    request_release(request);
    return code;
}

int MPI_Imrecv(void *buf, int count, MPI_Datatype datatype, MPI_Message *message, MPI_Request *request)
{
    ENTER();
    mpi_request *started;
    CHECK(EXPECT_POINTER(request));
    CHECK(receive_matched(&call, buf, count, datatype, message, &started));
    *request = object_grant(&started->object);
    return MPI_SUCCESS;
}
