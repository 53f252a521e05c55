/* Error classes and codes. The library's own codes are its classes. */
#include "sim/mpi/call.h"
#include "sim/mpi/heap.h"

#include <stdio.h>

#define CLASS(name, text) [name] = #name " (" text ")"

static const char *const class_texts[MPI_ERR_LASTCODE + 1] = {
    CLASS(MPI_SUCCESS, "no error"),
    CLASS(MPI_ERR_BUFFER, "invalid buffer"),
    CLASS(MPI_ERR_COUNT, "invalid count"),
    CLASS(MPI_ERR_TYPE, "invalid datatype"),
    CLASS(MPI_ERR_TAG, "invalid tag"),
    CLASS(MPI_ERR_COMM, "invalid communicator"),
    CLASS(MPI_ERR_RANK, "invalid rank"),
    CLASS(MPI_ERR_REQUEST, "invalid request"),
    CLASS(MPI_ERR_ROOT, "invalid root"),
    CLASS(MPI_ERR_GROUP, "invalid group"),
    CLASS(MPI_ERR_OP, "invalid operation"),
    CLASS(MPI_ERR_TOPOLOGY, "invalid topology"),
    CLASS(MPI_ERR_DIMS, "invalid dimensions"),
    CLASS(MPI_ERR_ARG, "invalid argument"),
    CLASS(MPI_ERR_UNKNOWN, "unknown error"),
    CLASS(MPI_ERR_TRUNCATE, "message truncated"),
    CLASS(MPI_ERR_OTHER, "other error"),
    CLASS(MPI_ERR_INTERN, "internal error"),
    CLASS(MPI_ERR_PENDING, "request still pending"),
    CLASS(MPI_ERR_IN_STATUS, "see the statuses"),
    CLASS(MPI_ERR_ACCESS, "permission denied"),
    CLASS(MPI_ERR_AMODE, "invalid access mode"),
    CLASS(MPI_ERR_ASSERT, "invalid assertion"),
    CLASS(MPI_ERR_BAD_FILE, "invalid file name"),
    CLASS(MPI_ERR_BASE, "invalid base address"),
    CLASS(MPI_ERR_CONVERSION, "conversion failed"),
    CLASS(MPI_ERR_DISP, "invalid displacement"),
    CLASS(MPI_ERR_DUP_DATAREP, "representation defined before"),
    CLASS(MPI_ERR_FILE_EXISTS, "file exists"),
    CLASS(MPI_ERR_FILE_IN_USE, "file in use"),
    CLASS(MPI_ERR_FILE, "invalid file"),
    CLASS(MPI_ERR_INFO_KEY, "invalid info key"),
    CLASS(MPI_ERR_INFO_NOKEY, "no such info key"),
    CLASS(MPI_ERR_INFO_VALUE, "invalid info value"),
    CLASS(MPI_ERR_INFO, "invalid info object"),
    CLASS(MPI_ERR_IO, "input or output failed"),
    CLASS(MPI_ERR_KEYVAL, "invalid attribute key"),
    CLASS(MPI_ERR_LOCKTYPE, "invalid lock type"),
    CLASS(MPI_ERR_NAME, "no such service name"),
    CLASS(MPI_ERR_NO_MEM, "out of memory"),
    CLASS(MPI_ERR_NOT_SAME, "arguments differ between ranks"),
    CLASS(MPI_ERR_NO_SPACE, "no space left"),
    CLASS(MPI_ERR_NO_SUCH_FILE, "no such file"),
    CLASS(MPI_ERR_PORT, "invalid port"),
    CLASS(MPI_ERR_QUOTA, "quota exceeded"),
    CLASS(MPI_ERR_READ_ONLY, "read-only file"),
    CLASS(MPI_ERR_RMA_ATTACH, "memory cannot be attached"),
    CLASS(MPI_ERR_RMA_CONFLICT, "conflicting accesses"),
    CLASS(MPI_ERR_RMA_RANGE, "outside the window"),
    CLASS(MPI_ERR_RMA_SHARED, "memory cannot be shared"),
    CLASS(MPI_ERR_RMA_SYNC, "wrong synchronisation"),
    CLASS(MPI_ERR_RMA_FLAVOR, "wrong kind of window"),
    CLASS(MPI_ERR_SERVICE, "invalid service"),
    CLASS(MPI_ERR_SIZE, "invalid size"),
    CLASS(MPI_ERR_SPAWN, "spawning failed"),
    CLASS(MPI_ERR_UNSUPPORTED_DATAREP, "unsupported representation"),
    CLASS(MPI_ERR_UNSUPPORTED_OPERATION, "unsupported operation"),
    CLASS(MPI_ERR_WIN, "invalid window"),
    CLASS(MPI_ERR_LASTCODE, "last error code"),
};

typedef struct added_error {
    int class;
    char *text;
} added_error;

static bool is_predefined(int code)
{
    return code >= 0 && code <= MPI_ERR_LASTCODE;
}

/* NULL unless the program has added this code. */
static added_error *added(int code)
{
    const mpi_process *process = this_process();
    bool is_added = process && code > MPI_ERR_LASTCODE && code <= process->last_error_code;
    return is_added ? &process->added_errors[code - MPI_ERR_LASTCODE - 1] : NULL;
}

static int expect_code(int code)
{
    return EXPECT(is_predefined(code) || added(code), MPI_ERR_ARG, "%d is not an error code", code);
}

static int add_code(int class)
{
    mpi_process *process = this_process();
    int index = process->last_error_code - MPI_ERR_LASTCODE;
    HEAP_GROW(process->added_errors, index);
    process->added_errors[index] = (added_error){class};
    return ++process->last_error_code;
}

const char *error_text(int code)
{
    const added_error *error = added(code);
    if (error)
        return error->text ? error->text : "";
    return class_texts[is_predefined(code) ? code : MPI_ERR_UNKNOWN];
}

int MPI_Error_class(int errorcode, int *errorclass)
{
    ENTER_ANY_TIME();
    CHECK(expect_code(errorcode));
    const added_error *error = added(errorcode);
    GIVE(errorclass, error ? error->class : errorcode);
    return MPI_SUCCESS;
}

int MPI_Error_string(int errorcode, char *string, int *resultlen)
{
    ENTER_ANY_TIME();
    CHECK(expect_code(errorcode));
    CHECK(EXPECT_POINTER(string));
    GIVE(resultlen, sprintf(string, "%s", error_text(errorcode)));
    return MPI_SUCCESS;
}

int MPI_Add_error_class(int *errorclass)
{
    ENTER();
    GIVE(errorclass, add_code(this_process()->last_error_code + 1));
    return MPI_SUCCESS;
}

int MPI_Add_error_code(int errorclass, int *errorcode)
{
    ENTER();
    CHECK(expect_code(errorclass));
    GIVE(errorcode, add_code(errorclass));
    return MPI_SUCCESS;
}

int MPI_Add_error_string(int errorcode, const char *string)
{
    ENTER();
    added_error *error = added(errorcode);
    CHECK(EXPECT(error, MPI_ERR_ARG, "%d is not a code that the program added", errorcode));
    CHECK(EXPECT_POINTER(string));
    heap_free(error->text);
    error->text = heap_copy_text(string, MPI_MAX_ERROR_STRING - 1);
    return MPI_SUCCESS;
}
