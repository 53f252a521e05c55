#include "sim/mpi/errhandler.h"

#include "sim/engine/halt.h"
#include "sim/mpi/call.h"

struct mpi_errhandler {
    mpi_object object;
    MPI_Handler_function *function;
    bool is_for_windows;
};

static mpi_errhandler errors_return = {{.references = 1, .handle = MPI_ERRORS_RETURN}};

static int errhandler_find(MPI_Errhandler handle, mpi_errhandler **handler)
{
    *handler = NULL;
    if (handle == MPI_ERRORS_ARE_FATAL)
        return MPI_SUCCESS;
    *handler = handle == MPI_ERRORS_RETURN ? &errors_return : object_find(KIND_ERRHANDLER, handle);
    return *handler ? MPI_SUCCESS : MPI_ERR_ARG;
}

mpi_errhandler *errhandler_retain(mpi_errhandler *handler)
{
    return handler ? object_retain(&handler->object) : NULL;
}

void errhandler_release(mpi_errhandler *handler)
{
    if (handler)
        object_release(&handler->object);
}

int errhandler_set(mpi_comm *comm, MPI_Errhandler handle)
{
    mpi_errhandler *handler;
    TRY(errhandler_find(handle, &handler));
    TRY(EXPECT(!handler || !handler->function || handler->is_for_windows == (comm->window != MPI_WIN_NULL), MPI_ERR_ARG,
               "the error handler is for another kind of object"));
    errhandler_retain(handler);
    errhandler_release(comm->errhandler);
    comm->errhandler = handler;
    return MPI_SUCCESS;
}

MPI_Errhandler errhandler_get(const mpi_comm *comm)
{
    return comm->errhandler ? object_grant(&errhandler_retain(comm->errhandler)->object) : MPI_ERRORS_ARE_FATAL;
}

int error_raise(mpi_comm *comm, int code)
{
    if (!comm && this_process())
        comm = &this_process()->world;
    if (!comm || !comm->errhandler)
        halt(1, "rank %d: %s: %s: %s", running_rank->index, running_rank->call, error_text(code), martlet_message());
    if (comm->errhandler->function)
        comm->errhandler->function(&(int){comm->window ? comm->window : comm->object.handle}, &(int){code});
    return code;
}

void errhandler_call(mpi_comm *comm, int code)
{
    error_raise(comm, FAIL(code, "the program raised error %d", code));
}

static int create(MPI_Handler_function *function, bool is_for_windows, MPI_Errhandler *errhandler)
{
    TRY(EXPECT_POINTER(function));
    TRY(EXPECT_POINTER(errhandler));
    mpi_errhandler *handler = object_create(KIND_ERRHANDLER, sizeof *handler);
    handler->function = function;
    handler->is_for_windows = is_for_windows;
    *errhandler = object_grant(&handler->object);
    return MPI_SUCCESS;
}

int MPI_Comm_create_errhandler(MPI_Comm_errhandler_function *function, MPI_Errhandler *errhandler)
{
    ENTER();
    return conclude(NULL, create(function, false, errhandler));
}

int MPI_Win_create_errhandler(MPI_Win_errhandler_function *function, MPI_Errhandler *errhandler)
{
    ENTER();
    return conclude(NULL, create(function, true, errhandler));
}

int MPI_Errhandler_free(MPI_Errhandler *errhandler)
{
    ENTER();
    mpi_errhandler *handler;
    CHECK(EXPECT_POINTER(errhandler));
    CHECK(errhandler_find(*errhandler, &handler));
    if (handler && handler->object.grants > 0)
        object_release(object_revoke(&handler->object, errhandler));
    *errhandler = MPI_ERRHANDLER_NULL;
    return MPI_SUCCESS;
}

int MPI_Comm_set_errhandler(MPI_Comm comm, MPI_Errhandler errhandler)
{
    ENTER_COMM(comm);
    return conclude(call.comm, errhandler_set(call.comm, errhandler));
}

int MPI_Comm_get_errhandler(MPI_Comm comm, MPI_Errhandler *errhandler)
{
    ENTER_COMM(comm);
    GIVE(errhandler, errhandler_get(call.comm));
    return MPI_SUCCESS;
}

int MPI_Comm_call_errhandler(MPI_Comm comm, int errorcode)
{
    ENTER_COMM(comm);
    errhandler_call(call.comm, errorcode);
    return MPI_SUCCESS;
}

SYNONYM(Errhandler_create, Comm_create_errhandler);
SYNONYM(Errhandler_set, Comm_set_errhandler);
SYNONYM(Errhandler_get, Comm_get_errhandler);
