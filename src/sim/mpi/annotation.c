#include "sim/mpi/annotation.h"

#include "sim/engine/halt.h"
#include "sim/mpi/call.h"
#include "sim/mpi/datatype.h"
#include "sim/mpi/heap.h"
#include "sim/mpi/window/window.h"

#include <search.h>

static void *annotations;

static int compare_holders(const void *left, const void *right)
{
    const annotation *a = left;
    const annotation *b = right;
    return a->rank != b->rank ? a->rank - b->rank : a->handle - b->handle;
}

annotation *annotation_find(int handle)
{
    annotation **found = tfind(&(annotation){running_rank->index, handle}, &annotations, compare_holders);
    return found ? *found : NULL;
}

annotation *annotation_make(int handle)
{
    annotation *note = annotation_find(handle);
    if (note)
        return note;
    note = heap_copy(&(annotation){running_rank->index, handle}, sizeof *note);
    if (!tsearch(note, &annotations, compare_holders))
        halt(1, "out of memory for the simulated MPI's attributes");
    return note;
}

void annotation_remove(annotation *note)
{
    tdelete(note, &annotations, compare_holders);
    heap_free(note->name);
    heap_free(note);
}

void annotations_close(void)
{
    tdestroy(annotations, heap_free);
    annotations = NULL;
}

int annotation_check_holder(object_kind kind, int handle, mpi_comm **blamed)
{
    mpi_type *type;
    mpi_window *window;
    if (kind == KIND_WINDOW)
        return window_find(handle, &window, blamed);
    return kind == KIND_TYPE ? type_find(handle, &type) : comm_find(handle, blamed);
}
