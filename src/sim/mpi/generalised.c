/* Generalised requests, which the program itself completes. */
#include "sim/mpi/call.h"
#include "sim/mpi/heap.h"
#include "sim/mpi/request.h"

typedef struct generalised_callbacks {
    MPI_Grequest_query_function *query;
    MPI_Grequest_free_function *release;
    MPI_Grequest_cancel_function *cancel;
    void *extra_state;
} generalised_callbacks;

static int passed_on(int code, const char *function)
{
    return EXPECT(code == MPI_SUCCESS, code, "a generalised request's %s function failed", function);
}

int generalised_query(const mpi_request *request, MPI_Status *status)
{
    MPI_Status filled = {MPI_ANY_SOURCE, MPI_ANY_TAG};
    int code = request->callbacks->query(request->callbacks->extra_state, &filled);
    status_fill(status, filled.MPI_SOURCE, filled.MPI_TAG, filled.martlet_bytes, filled.martlet_cancelled);
    return passed_on(code, "query");
}

int generalised_cancel(const mpi_request *request)
{
    const generalised_callbacks *callbacks = request->callbacks;
    return passed_on(callbacks->cancel(callbacks->extra_state, request->state == REQUEST_COMPLETE), "cancel");
}

int generalised_free(mpi_request *request)
{
    int code = request->callbacks->release(request->callbacks->extra_state);
    heap_free(request->callbacks);
    return passed_on(code, "free");
}

int MPI_Grequest_start(MPI_Grequest_query_function *query_fn, MPI_Grequest_free_function *free_fn,
                       MPI_Grequest_cancel_function *cancel_fn, void *extra_state, MPI_Request *request)
{
    ENTER();
    CHECK(EXPECT(query_fn && free_fn && cancel_fn, MPI_ERR_ARG, "a function is NULL"));
    CHECK(EXPECT_POINTER(request));
    mpi_request *made = request_create(REQUEST_GENERALISED, &this_process()->world);
    made->callbacks =
        heap_copy(&(generalised_callbacks){query_fn, free_fn, cancel_fn, extra_state}, sizeof *made->callbacks);
    request_activate(made);
    object_grant(&made->object); /* The handle stays good for MPI_Grequest_complete, even if it is freed first. */
    *request = object_grant(&made->object);
    return MPI_SUCCESS;
}

int MPI_Grequest_complete(MPI_Request request)
{
    ENTER();
    mpi_request *found;
    CHECK(request_find(request, &found));
    CHECK(EXPECT(found->kind == REQUEST_GENERALISED && found->state == REQUEST_ACTIVE, MPI_ERR_REQUEST,
                 "it is not an active generalised request"));
    object_revoke(&found->object, &request);
    int code = found->object.grants == 0 ? generalised_free(found) : MPI_SUCCESS;
    request_complete(found);
    return conclude(NULL, code);
}
