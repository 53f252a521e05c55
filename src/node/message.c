#include "node/message.h"

#include "base/arith.h"

#include <limits.h>
#include <stdio.h>
#include <time.h>

enum { GIB = 1 << 30, LONGEST_NAP_NS = 5000000 };

typedef struct {
    int count;
    MPI_Datatype type;
} message_shape;

/* MPI counts in int, so a longer message travels as one element of a type made of whole GiB and a remainder. */
static message_shape shape_create(int64_t bytes)
{
    if (bytes <= INT_MAX)
        return (message_shape){(int)bytes, MPI_BYTE};
    MPI_Datatype types[] = {MPI_DATATYPE_NULL, MPI_BYTE};
    int counts[] = {(int)(bytes / GIB), (int)(bytes % GIB)};
    MPI_Aint offsets[] = {0, bytes - bytes % GIB};
    message_shape shape = {.count = 1};
    MPI_Type_contiguous(GIB, MPI_BYTE, &types[0]);
    MPI_Type_create_struct(2, counts, offsets, types, &shape.type);
    MPI_Type_commit(&shape.type);
    MPI_Type_free(&types[0]);
    return shape;
}

static void shape_destroy(message_shape shape)
{
    if (shape.type != MPI_BYTE)
        MPI_Type_free(&shape.type);
}

void message_send(const void *data, int64_t bytes, int to, int tag, MPI_Comm comm, MPI_Request *request)
{
    message_shape shape = shape_create(bytes);
    *request = MPI_REQUEST_NULL;
    if (bytes > 0)
        MPI_Isend(data, shape.count, shape.type, to, tag, comm, request);
    shape_destroy(shape);
}

void message_receive(void *data, int64_t bytes, int from, int tag, MPI_Comm comm, MPI_Request *request)
{
    message_shape shape = shape_create(bytes);
    *request = MPI_REQUEST_NULL;
    if (bytes > 0)
        MPI_Irecv(data, shape.count, shape.type, from, tag, comm, request);
    shape_destroy(shape);
}

martlet_status message_first_failure(MPI_Comm comm, martlet_status status)
{
    if (comm == MPI_COMM_NULL)
        return status;
    int first_failed = status == MARTLET_OK ? INT_MAX : comm_rank(comm);
    MPI_Allreduce(MPI_IN_PLACE, &first_failed, 1, MPI_INT, MPI_MIN, comm);
    if (first_failed == INT_MAX)
        return status;
    struct {
        martlet_status status;
        char message[STATUS_MESSAGE_BYTES];
    } failure = {.status = status};
    snprintf(failure.message, sizeof failure.message, "%s", martlet_message());
    MPI_Bcast(&failure, sizeof failure, MPI_BYTE, first_failed, comm);
    if (first_failed == 0)
        return MARTLET_FAIL(failure.status, "%s", failure.message);
    return MARTLET_FAIL(failure.status, "rank %d: %s", first_failed, failure.message);
}

void message_rest(MPI_Comm comm)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(comm, &request);
    struct timespec nap = {0};
    for (int all_here = 0; MPI_Test(&request, &all_here, MPI_STATUS_IGNORE) == MPI_SUCCESS && !all_here;) {
        nap.tv_nsec = min64(nap.tv_nsec + nap.tv_nsec / 8 + 1000, LONGEST_NAP_NS);
        nanosleep(&nap, NULL);
    }
}
