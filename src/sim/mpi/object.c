#include "sim/mpi/object.h"

object_pool object_pools[KIND_END];

void objects_open_pool(object_kind kind, size_t size)
{
    pool_open(&object_pools[kind], size, (1 << KIND_SHIFT) - 1 - PREDEFINED_HANDLES);
}

void objects_close(void)
{
    for (object_kind kind = KIND_COMM; kind < KIND_END; kind++) {
        if (object_pools[kind].base)
            pool_close(&object_pools[kind]);
        object_pools[kind] = (object_pool){0};
    }
}

void object_explain(object_kind kind, int handle)
{
    static const char *const names[KIND_END] = {[KIND_COMM] = "communicator",
                                                [KIND_GROUP] = "group",
                                                [KIND_TYPE] = "datatype",
                                                [KIND_OP] = "operation",
                                                [KIND_ERRHANDLER] = "error handler",
                                                [KIND_INFO] = "info object",
                                                [KIND_REQUEST] = "request",
                                                [KIND_MESSAGE] = "message",
                                                [KIND_WINDOW] = "window",
                                                [KIND_KEYVAL] = "attribute key"};
    if (handle == 0)
        status_set_message("the %s is null", names[kind]);
    else if (handle_place(kind, handle) - 1 < object_pools[kind].used)
        status_set_message("the %s has been freed, or is another rank's", names[kind]);
    else
        status_set_message("%#x is not the handle of any %s", (unsigned)handle, names[kind]);
}
