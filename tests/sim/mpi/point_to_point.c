/* Sends in every mode, probes, and requests of every kind. Each rank sends to the next. */
#include "check.h"

enum { LONG = 50000, MESSAGES = 60 };

static int next, previous;

static int count_of(const MPI_Status *status)
{
    int count;
    MPI_Get_count(status, MPI_INT, &count);
    return count;
}

static void receive_somehow(int *buffer, MPI_Status *status)
{
    int way = draw(4);
    int flag = false;
    MPI_Message message = MPI_MESSAGE_NULL;
    MPI_Request request;
    if (way == 0) {
        MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, status);
        MPI_Recv(buffer, count_of(status), MPI_INT, status->MPI_SOURCE, status->MPI_TAG, WORLD, status);
    } else if (way == 1) {
        MPI_Mprobe(previous, MPI_ANY_TAG, WORLD, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(buffer, LONG, MPI_INT, &message, status);
    } else if (way == 2) {
        while (!flag)
            MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &flag, &message, MPI_STATUS_IGNORE);
        MPI_Imrecv(buffer, LONG, MPI_INT, &message, &request);
        MPI_Wait(&request, status);
    } else {
        MPI_Irecv(buffer, LONG, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
        while (!flag)
            MPI_Test(&request, &flag, status);
    }
    CHECK(message == MPI_MESSAGE_NULL);
}

/* Short messages must not overtake long ones, whatever their modes. */
static void check_order(void)
{
    static int (*const sends[])(const void *, int, MPI_Datatype, int, int, MPI_Comm,
                                MPI_Request *) = {MPI_Isend, MPI_Issend, MPI_Ibsend};
    int room = MESSAGES * (LONG * (int)sizeof(int) + MPI_BSEND_OVERHEAD);
    int *numbers = calloc(2 * LONG + MESSAGES, sizeof(int));
    void *attached = malloc(room);
    CHECK(numbers && attached);
    int *received = numbers + LONG + MESSAGES;
    MPI_Buffer_attach(attached, room);
    for (int i = 0; i < LONG + MESSAGES; i++)
        numbers[i] = i;
    int counts[MESSAGES];
    MPI_Request requests[MESSAGES];
    for (int i = 0; i < MESSAGES; i++) {
        counts[i] = 1 + draw(draw(2) ? 8 : LONG);
        sends[draw(COUNT_OF(sends))](numbers + i, counts[i], MPI_INT, next, i, WORLD, &requests[i]);
    }
    for (int i = 0; i < MESSAGES; i++) {
        MPI_Status status;
        receive_somehow(received, &status);
        CHECK(status.MPI_SOURCE == previous && status.MPI_TAG == i && count_of(&status) == counts[i]);
        CHECK(memcmp(received, numbers + i, counts[i] * sizeof(int)) == 0);
    }
    for (int left = MESSAGES, done, indices[MESSAGES]; left > 0; left -= done) {
        MPI_Waitsome(MESSAGES, requests, &done, indices, MPI_STATUSES_IGNORE);
        CHECK(done > 0 && requests[indices[done - 1]] == MPI_REQUEST_NULL);
    }
    MPI_Buffer_detach(&attached, &room);
    free(attached);
    free(numbers);
}

static void check_synchronous(void)
{
    MPI_Request request;
    int flag;
    MPI_Issend(NULL, 0, MPI_INT, next, 0, WORLD, &request);
    MPI_Barrier(WORLD);
    MPI_Test(&request, &flag, MPI_STATUS_IGNORE);
    CHECK(!flag);
    MPI_Barrier(WORLD);
    MPI_Recv(NULL, 0, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* The requests outlive their datatype and their communicator. */
static void check_persistent(void)
{
    int out;
    int in;
    MPI_Request requests[2];
    MPI_Datatype type;
    MPI_Comm comm;
    MPI_Type_dup(MPI_INT, &type);
    MPI_Comm_dup(WORLD, &comm);
    MPI_Recv_init(&in, 1, type, previous, 3, comm, &requests[0]);
    MPI_Send_init(&out, 1, type, next, 3, comm, &requests[1]);
    MPI_Type_free(&type);
    MPI_Comm_free(&comm);
    for (int i = 0; i < 3; i++) {
        out = 100 * i + rank_in(WORLD);
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        CHECK(in == 100 * i + previous);
    }
    int index;
    MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
    CHECK(index == MPI_UNDEFINED);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static bool is_cancelled(MPI_Request *request)
{
    MPI_Status status;
    int flag;
    MPI_Cancel(request);
    MPI_Wait(request, &status);
    MPI_Test_cancelled(&status, &flag);
    return flag;
}

static void check_cancel(void)
{
    int value = 0;
    MPI_Request request;
    MPI_Irecv(&value, 1, MPI_INT, previous, 9, WORLD, &request);
    CHECK(is_cancelled(&request));
    MPI_Issend(&value, 1, MPI_INT, next, 9, WORLD, &request);
    CHECK(is_cancelled(&request));
    MPI_Barrier(WORLD);
    value = rank_in(WORLD);
    MPI_Sendrecv_replace(&value, 1, MPI_INT, next, 9, previous, 9, WORLD, MPI_STATUS_IGNORE);
    CHECK(value == previous);
    MPI_Status status;
    MPI_Sendrecv_replace(&value, 1, MPI_INT, MPI_PROC_NULL, 9, MPI_PROC_NULL, 9, WORLD, &status);
    CHECK(status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG && count_of(&status) == 0);
}

static int query(void *frees, MPI_Status *status)
{
    CHECK(*(int *)frees == 0);
    return MPI_Status_set_elements(status, MPI_INT, 5);
}

static int release(void *frees)
{
    ++*(int *)frees;
    return MPI_SUCCESS;
}

static int cancel(void *frees, int is_complete)
{
    (void)frees, (void)is_complete;
    return MPI_SUCCESS;
}

static void check_generalised(void)
{
    int frees = 0;
    int flag;
    MPI_Request request;
    MPI_Status status;
    MPI_Grequest_start(query, release, cancel, &frees, &request);
    MPI_Test(&request, &flag, &status);
    CHECK(!flag);
    MPI_Grequest_complete(request);
    MPI_Wait(&request, &status);
    CHECK(frees == 1 && count_of(&status) == 5 && request == MPI_REQUEST_NULL);
    MPI_Grequest_start(query, release, cancel, &frees, &request);
    MPI_Request copy = request;
    MPI_Request_free(&request);
    CHECK(frees == 1);
    MPI_Grequest_complete(copy);
    CHECK(frees == 2);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    next = (rank_in(WORLD) + 1) % size_of(WORLD);
    previous = (rank_in(WORLD) + size_of(WORLD) - 1) % size_of(WORLD);
    check_order();
    MPI_Barrier(WORLD);
    check_synchronous();
    check_persistent();
    check_cancel();
    check_generalised();
    return finish();
}
