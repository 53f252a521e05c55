/* Operations under way. A blocking call keeps its request on the stack, and gives it no handle. */
#ifndef MARTLET_SIM_MPI_REQUEST_H
#define MARTLET_SIM_MPI_REQUEST_H

#include "sim/mpi/buffer.h"
#include "sim/mpi/process.h"
#include "sim/transport/transfer.h"

typedef enum {
    REQUEST_SEND,
    REQUEST_SYNCHRONOUS_SEND,
    REQUEST_BUFFERED_SEND,
    REQUEST_RECEIVE,
    REQUEST_COLLECTIVE,
    REQUEST_ONE_SIDED,
    REQUEST_GENERALISED
} request_kind;

typedef enum { REQUEST_INACTIVE, REQUEST_ACTIVE, REQUEST_COMPLETE } request_state;

/* While it is active it holds a reference to itself, so the program may free it. */
typedef struct mpi_request {
    mpi_object object;
    uint8_t kind, state;
    bool is_persistent;
    mpi_comm *comm;
    int32_t source, tag; /* of the message received */
    int64_t bytes;       /* likewise: it was truncated if they are more than the buffer's */
    typed_buffer buffer;
    sim_transfer transfer; /* its peer may be MPI_PROC_NULL */
    struct generalised_callbacks *callbacks;
} mpi_request;

static inline mpi_request *request_of(sim_transfer *transfer)
{
    return (mpi_request *)((char *)transfer - offsetof(mpi_request, transfer));
}

/* Inactive, and with an empty buffer. */
static inline mpi_request *request_create(request_kind kind, mpi_comm *comm)
{
    mpi_request *request = object_create(KIND_REQUEST, sizeof *request);
    request->kind = kind;
    request->comm = object_retain(&comm->object);
    request->buffer.type = object_retain(&PREDEFINED_TYPE(MPI_BYTE)->object);
    return request;
}

/* A request with a handle, from one on the stack that has not been started. */
static inline mpi_request *request_keep(const mpi_request *draft)
{
    mpi_request *request = object_create(KIND_REQUEST, sizeof *request);
    request->kind = draft->kind;
    request->comm = object_retain(&draft->comm->object);
    request->buffer = draft->buffer;
    request->transfer.pattern = draft->transfer.pattern;
    object_retain(&request->buffer.type->object);
    return request;
}

static inline void request_release(mpi_request *request)
{
    if (!object_drop(&request->object))
        return;
    type_release(request->buffer.type);
    comm_release(request->comm);
    object_destroy(&request->object);
}

static inline void request_activate(mpi_request *request)
{
    object_retain(&request->object);
    request->state = REQUEST_ACTIVE;
    request->source = MPI_ANY_SOURCE;
    request->tag = MPI_ANY_TAG;
    request->bytes = 0;
    request->transfer.is_cancelled = false;
}

static inline void request_complete(mpi_request *request)
{
    request->state = REQUEST_COMPLETE;
    request_release(request);
}

static inline void request_wait(const mpi_request *request)
{
    while (request->state == REQUEST_ACTIVE)
        transfer_wait(false);
}

static inline int request_find(MPI_Request handle, mpi_request **request)
{
    *request = object_find(KIND_REQUEST, handle);
    return *request ? MPI_SUCCESS : MPI_ERR_REQUEST;
}

/* Leaves the status's error alone, as MPI wants. */
static inline void status_fill(MPI_Status *status, int source, int tag, int64_t bytes, bool is_cancelled)
{
    if (status == MPI_STATUS_IGNORE)
        return;
    status->MPI_SOURCE = source;
    status->MPI_TAG = tag;
    status->martlet_bytes = bytes;
    status->martlet_cancelled = is_cancelled;
}

int refuse_truncation(int64_t bytes, int64_t room, int source, int tag) __attribute__((cold));

/* The status and the error of a complete request that is not a generalised one. */
static inline int request_outcome(const mpi_request *request, MPI_Status *status)
{
    int64_t room = request->bytes ? buffer_bytes(&request->buffer) : 0;
    bool fits = request->bytes <= room;
    status_fill(status, request->source, request->tag, fits ? request->bytes : room, request->transfer.is_cancelled);
    return fits ? MPI_SUCCESS : refuse_truncation(request->bytes, room, request->source, request->tag);
}

/* generalised.c. Each calls the program's function. */
int generalised_query(const mpi_request *request, MPI_Status *status);
int generalised_cancel(const mpi_request *request);
int generalised_free(mpi_request *request);

#endif
