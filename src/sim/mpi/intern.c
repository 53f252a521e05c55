#include "sim/mpi/intern.h"

#include "sim/engine/halt.h"
#include "sim/mpi/heap.h"

#include <search.h>
#include <string.h>

/* The shared copy follows its entry. */
typedef struct {
    const void *data;
    int64_t bytes, references;
    void *companion;
} shared_entry;

static void *entries;

static shared_entry *entry_of(const void *shared)
{
    return (shared_entry *)shared - 1;
}

static int compare_entries(const void *left, const void *right)
{
    const shared_entry *a = left;
    const shared_entry *b = right;
    if (a->bytes != b->bytes)
        return a->bytes < b->bytes ? -1 : 1;
    return a == b ? 0 : memcmp(a->data, b->data, a->bytes);
}

const void *intern(const void *data, int64_t bytes)
{
    shared_entry wanted = {data, bytes};
    shared_entry **found = tsearch(&wanted, &entries, compare_entries);
    if (!found)
        halt(1, "out of memory for the simulated MPI's groups");
    if ((*found)->references == 0) {
        shared_entry *entry = heap_allocate((int64_t)sizeof *entry + bytes);
        *entry = (shared_entry){memcpy(entry + 1, data, bytes), bytes};
        *found = entry;
    }
    return intern_retain((*found)->data);
}

const void *intern_retain(const void *shared)
{
    if (shared)
        entry_of(shared)->references++;
    return shared;
}

void intern_release(const void *shared)
{
    if (!shared || --entry_of(shared)->references > 0)
        return;
    tdelete(entry_of(shared), &entries, compare_entries);
    heap_free(entry_of(shared)->companion);
    heap_free(entry_of(shared));
}

void **intern_companion(const void *shared)
{
    return &entry_of(shared)->companion;
}

void intern_close(void)
{
    tdestroy(entries, heap_free);
    entries = NULL;
}
