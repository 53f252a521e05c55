/* Waiting for requests, testing them, cancelling them and freeing them. */
#include "sim/mpi/call.h"
#include "sim/mpi/request.h"

typedef enum { WAIT, TEST } patience;

/* The requests of one call, and what has gone wrong with them. */
typedef struct {
    int count;
    MPI_Request *handles;
    int error;        /* the first */
    mpi_comm *blamed; /* a reference to its communicator */
} request_list;

static int list_open(request_list *list, int count, MPI_Request requests[])
{
    *list = (request_list){count, requests};
    TRY(EXPECT_ARRAY(requests, count));
    mpi_request *request;
    for (int i = 0; i < count; i++)
        if (requests[i] != MPI_REQUEST_NULL)
            TRY(request_find(requests[i], &request));
    return MPI_SUCCESS;
}

/* A call that completes several requests returns MPI_ERR_IN_STATUS, though its handler is told the cause. */
static int list_close(const request_list *list, bool has_several)
{
    if (list->error == MPI_SUCCESS)
        return MPI_SUCCESS;
    error_raise(list->blamed, list->error);
    comm_release(list->blamed);
    return has_several ? MPI_ERR_IN_STATUS : list->error;
}

/* NULL if it is null or inactive. */
static inline mpi_request *started(MPI_Request handle)
{
    mpi_request *request = handle == MPI_REQUEST_NULL ? NULL : object_find(KIND_REQUEST, handle);
    return request && request->state != REQUEST_INACTIVE ? request : NULL;
}

static inline int outcome(const mpi_request *request, MPI_Status *status)
{
    if (!request) {
        if (status != MPI_STATUS_IGNORE)
            *status = (MPI_Status){MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_SUCCESS};
        return MPI_SUCCESS;
    }
    return request->kind == REQUEST_GENERALISED ? generalised_query(request, status) : request_outcome(request, status);
}

/* Ends a request that is not active, and returns its error. */
static inline int retire(request_list *list, int index, MPI_Status *status)
{
    mpi_request *request = started(list->handles[index]);
    int code = outcome(request, status);
    if (!request)
        return code;
    if (request->kind == REQUEST_GENERALISED) {
        int freed = generalised_free(request);
        code = code ? code : freed;
    }
    if (code != MPI_SUCCESS && list->error == MPI_SUCCESS) {
        list->error = code;
        list->blamed = object_retain(&request->comm->object);
    }
    request->state = REQUEST_INACTIVE;
    if (!request->is_persistent)
        request_release(object_revoke(&request->object, &list->handles[index]));
    return code;
}

/* The statuses' errors are set only if there is one, and then all of them are. */
static inline void retire_one_of_several(request_list *list, int index, MPI_Status statuses[], int place)
{
    bool had_failed = list->error != MPI_SUCCESS;
    int code = retire(list, index, statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[place]);
    if (list->error == MPI_SUCCESS || statuses == MPI_STATUSES_IGNORE)
        return;
    for (int i = 0; !had_failed && i < place; i++)
        statuses[i].MPI_ERROR = MPI_SUCCESS;
    statuses[place].MPI_ERROR = code;
}

static bool is_active(MPI_Request handle)
{
    const mpi_request *request = started(handle);
    return request && request->state == REQUEST_ACTIVE;
}

/* Returns whether none is active any more. */
static bool await_all(const request_list *list, patience how)
{
    if (how == TEST)
        transfer_progress();
    for (int i = 0; i < list->count; i++) {
        const mpi_request *request = started(list->handles[i]);
        if (request && how == WAIT)
            request_wait(request);
        if (how == TEST && is_active(list->handles[i])) {
            transfer_poll_in_vain();
            return false;
        }
    }
    return true;
}

enum { NONE_YET = -1 };

/* The first that is complete, or NONE_YET, or MPI_UNDEFINED if none has been started. */
static int first_complete(const request_list *list)
{
    int found = MPI_UNDEFINED;
    for (int i = 0; i < list->count; i++) {
        const mpi_request *request = started(list->handles[i]);
        if (request && request->state == REQUEST_COMPLETE)
            return i;
        if (request)
            found = NONE_YET;
    }
    return found;
}

static int await_any(const request_list *list, patience how)
{
    transfer_progress();
    int found;
    while ((found = first_complete(list)) == NONE_YET && how == WAIT)
        transfer_wait(false);
    if (found == NONE_YET)
        transfer_poll_in_vain();
    return found;
}

static int complete_any(patience how, int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status)
{
    request_list list;
    TRY(conclude(NULL, list_open(&list, count, requests)));
    TRY(conclude(NULL, EXPECT(index && flag, MPI_ERR_ARG, "there is no place for the result")));
    int found = await_any(&list, how);
    *flag = found != NONE_YET;
    *index = found >= 0 ? found : MPI_UNDEFINED;
    if (found >= 0)
        retire(&list, found, status);
    else if (*flag)
        outcome(NULL, status);
    return list_close(&list, false);
}

static int complete_all(patience how, int count, MPI_Request requests[], int *flag, MPI_Status statuses[])
{
    request_list list;
    TRY(conclude(NULL, list_open(&list, count, requests)));
    TRY(conclude(NULL, EXPECT_POINTER(flag)));
    *flag = await_all(&list, how);
    for (int i = 0; *flag && i < count; i++)
        retire_one_of_several(&list, i, statuses, i);
    return list_close(&list, true);
}

static int complete_some(patience how, int count, MPI_Request requests[], int *outcount, int indices[],
                         MPI_Status statuses[])
{
    request_list list;
    TRY(conclude(NULL, list_open(&list, count, requests)));
    TRY(conclude(NULL, EXPECT(outcount && (indices || !count), MPI_ERR_ARG, "there is no place for the result")));
    int first = await_any(&list, how);
    *outcount = first == MPI_UNDEFINED ? MPI_UNDEFINED : 0;
    for (int i = first; i >= 0 && i < count; i++) {
        if (started(requests[i]) && !is_active(requests[i])) {
            indices[*outcount] = i;
            retire_one_of_several(&list, i, statuses, (*outcount)++);
        }
    }
    return list_close(&list, true);
}

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    ENTER();
    return complete_any(WAIT, 1, request, &(int){0}, &(int){0}, status);
}

int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
    ENTER();
    return complete_any(TEST, 1, request, &(int){0}, flag, status);
}

int MPI_Waitany(int count, MPI_Request requests[], int *index, MPI_Status *status)
{
    ENTER();
    return complete_any(WAIT, count, requests, index, &(int){0}, status);
}

int MPI_Testany(int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status)
{
    ENTER();
    return complete_any(TEST, count, requests, index, flag, status);
}

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[])
{
    ENTER();
    return complete_all(WAIT, count, requests, &(int){0}, statuses);
}

int MPI_Testall(int count, MPI_Request requests[], int *flag, MPI_Status statuses[])
{
    ENTER();
    return complete_all(TEST, count, requests, flag, statuses);
}

int MPI_Waitsome(int incount, MPI_Request requests[], int *outcount, int indices[], MPI_Status statuses[])
{
    ENTER();
    return complete_some(WAIT, incount, requests, outcount, indices, statuses);
}

int MPI_Testsome(int incount, MPI_Request requests[], int *outcount, int indices[], MPI_Status statuses[])
{
    ENTER();
    return complete_some(TEST, incount, requests, outcount, indices, statuses);
}

int MPI_Request_get_status(MPI_Request request, int *flag, MPI_Status *status)
{
    ENTER();
    request_list list;
    CHECK(list_open(&list, 1, &request));
    GIVE(flag, await_all(&list, TEST));
    const mpi_request *found = started(request);
    return *flag ? conclude(found ? found->comm : NULL, outcome(found, status)) : MPI_SUCCESS;
}

static int find_own(mpi_call *call, const MPI_Request *request, mpi_request **found)
{
    TRY(EXPECT_POINTER(request));
    TRY(request_find(*request, found));
    call->comm = (*found)->comm;
    return EXPECT((*found)->kind != REQUEST_COLLECTIVE, MPI_ERR_REQUEST, "a collective can only be completed");
}

int MPI_Cancel(MPI_Request *request)
{
    ENTER();
    mpi_request *found;
    CHECK(find_own(&call, request, &found));
    if (found->kind == REQUEST_GENERALISED)
        return conclude(NULL, generalised_cancel(found));
    if (found->state == REQUEST_ACTIVE && found->kind != REQUEST_ONE_SIDED)
        transfer_cancel(&found->transfer);
    return MPI_SUCCESS;
}

int MPI_Request_free(MPI_Request *request)
{
    ENTER();
    mpi_request *found;
    CHECK(find_own(&call, request, &found));
    bool is_over = found->kind == REQUEST_GENERALISED && found->state == REQUEST_COMPLETE;
    int code = is_over ? generalised_free(found) : MPI_SUCCESS;
    request_release(object_revoke(&found->object, request));
    return conclude(NULL, code);
}
