#include "sim/mpi/window/window.h"

#include "sim/mpi/errhandler.h"
#include "sim/mpi/group.h"
#include "sim/mpi/info.h"

int window_find(MPI_Win handle, mpi_window **window, mpi_comm **blamed)
{
    *window = object_find(KIND_WINDOW, handle);
    if (!*window)
        return MPI_ERR_WIN;
    *blamed = (*window)->comm;
    return MPI_SUCCESS;
}

const void *window_attribute(MPI_Win handle, int keyval)
{
    const mpi_window *window = object_find(KIND_WINDOW, handle);
    const void *values[] = {window->own.base, &window->own.size, &window->own.disp_unit, &window->flavor,
                            &window->model};
    return values[keyval - MPI_WIN_BASE];
}

int window_flush(mpi_window *window)
{
    courier_await(&window->unanswered);
    int code = window->error;
    window->error = MPI_SUCCESS;
    return EXPECT(code == MPI_SUCCESS, code,
                  "an access since the last synchronisation was outside its target's window");
}

int MPI_Win_get_group(MPI_Win win, MPI_Group *group)
{
    ENTER_WINDOW(win);
    GIVE(group, group_of(call.comm->peers));
    return MPI_SUCCESS;
}

int MPI_Win_set_info(MPI_Win win, MPI_Info info)
{
    ENTER_WINDOW(win);
    return conclude(call.comm, info_check_hints(info));
}

int MPI_Win_get_info(MPI_Win win, MPI_Info *info_used)
{
    ENTER_WINDOW(win);
    GIVE(info_used, info_create_empty());
    return MPI_SUCCESS;
}

int MPI_Win_set_errhandler(MPI_Win win, MPI_Errhandler errhandler)
{
    ENTER_WINDOW(win);
    return conclude(call.comm, errhandler_set(call.comm, errhandler));
}

int MPI_Win_get_errhandler(MPI_Win win, MPI_Errhandler *errhandler)
{
    ENTER_WINDOW(win);
    GIVE(errhandler, errhandler_get(call.comm));
    return MPI_SUCCESS;
}

int MPI_Win_call_errhandler(MPI_Win win, int errorcode)
{
    ENTER_WINDOW(win);
    errhandler_call(call.comm, errorcode);
    return MPI_SUCCESS;
}
