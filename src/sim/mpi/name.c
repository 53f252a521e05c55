/* The names of communicators, datatypes and windows. */
#include "sim/mpi/annotation.h"
#include "sim/mpi/call.h"
#include "sim/mpi/datatype.h"
#include "sim/mpi/heap.h"

#include <string.h>

static int set_name(mpi_call *call, object_kind kind, int handle, const char *name)
{
    TRY(annotation_check_holder(kind, handle, &call->comm));
    TRY(EXPECT_POINTER(name));
    size_t length = strnlen(name, MPI_MAX_OBJECT_NAME - 1);
    while (length > 0 && name[length - 1] == ' ')
        length--;
    annotation *note = annotation_make(handle);
    heap_free(note->name);
    note->name = heap_copy_text(name, length);
    return MPI_SUCCESS;
}

static const char *first_name(int handle)
{
    if (HANDLE_NUMBER(handle) > PREDEFINED_HANDLES)
        return "";
    if (handle_kind(handle) == KIND_TYPE)
        return PREDEFINED_TYPE(handle)->name;
    return handle == MPI_COMM_WORLD ? "MPI_COMM_WORLD" : "MPI_COMM_SELF";
}

static int get_name(mpi_call *call, object_kind kind, int handle, char *name, int *resultlen)
{
    TRY(annotation_check_holder(kind, handle, &call->comm));
    TRY(EXPECT_POINTER(name));
    TRY(EXPECT_POINTER(resultlen));
    const annotation *note = annotation_find(handle);
    *resultlen = (int)(stpcpy(name, note && note->name ? note->name : first_name(handle)) - name);
    return MPI_SUCCESS;
}

int MPI_Comm_set_name(MPI_Comm comm, const char *name)
{
    ENTER();
    CHECK(set_name(&call, KIND_COMM, comm, name));
    return MPI_SUCCESS;
}

int MPI_Comm_get_name(MPI_Comm comm, char *name, int *resultlen)
{
    ENTER();
    CHECK(get_name(&call, KIND_COMM, comm, name, resultlen));
    return MPI_SUCCESS;
}

int MPI_Type_set_name(MPI_Datatype datatype, const char *name)
{
    ENTER();
    CHECK(set_name(&call, KIND_TYPE, datatype, name));
    return MPI_SUCCESS;
}

int MPI_Type_get_name(MPI_Datatype datatype, char *name, int *resultlen)
{
    ENTER();
    CHECK(get_name(&call, KIND_TYPE, datatype, name, resultlen));
    return MPI_SUCCESS;
}

int MPI_Win_set_name(MPI_Win win, const char *name)
{
    ENTER();
    CHECK(set_name(&call, KIND_WINDOW, win, name));
    return MPI_SUCCESS;
}

int MPI_Win_get_name(MPI_Win win, char *name, int *resultlen)
{
    ENTER();
    CHECK(get_name(&call, KIND_WINDOW, win, name, resultlen));
    return MPI_SUCCESS;
}
