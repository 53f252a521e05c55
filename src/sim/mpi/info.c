#include "sim/mpi/info.h"

#include "sim/job.h"
#include "sim/mpi/call.h"
#include "sim/mpi/heap.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    char *key, *value;
} info_entry;

typedef struct mpi_info {
    mpi_object object;
    int count;
    info_entry *entries; /* in the order of their first setting */
} mpi_info;

static mpi_info *info_create(void)
{
    return object_create(KIND_INFO, sizeof(mpi_info));
}

static void append(mpi_info *info, const char *key, const char *value)
{
    HEAP_GROW(info->entries, info->count);
    info->entries[info->count++] =
        (info_entry){heap_copy_text(key, MPI_MAX_INFO_KEY), heap_copy_text(value, MPI_MAX_INFO_VAL)};
}

static void remove_entry(mpi_info *info, info_entry *entry)
{
    heap_free(entry->key);
    heap_free(entry->value);
    memmove(entry, entry + 1, (info->entries + --info->count - entry) * sizeof *entry);
}

static mpi_info *environment(void)
{
    mpi_process *process = this_process();
    if (!process->environment) {
        char ranks[16];
        sprintf(ranks, "%d", current_job.ranks);
        process->environment = info_create();
        append(process->environment, "maxprocs", ranks);
    }
    return process->environment;
}

static int info_find(MPI_Info handle, mpi_info **info)
{
    *info = handle == MPI_INFO_ENV ? environment() : object_find(KIND_INFO, handle);
    return *info ? MPI_SUCCESS : MPI_ERR_INFO;
}

/* The entry is NULL if the key has none. */
static int look_up(MPI_Info handle, const char *key, mpi_info **info, info_entry **entry)
{
    TRY(info_find(handle, info));
    TRY(EXPECT(key && *key && strlen(key) <= MPI_MAX_INFO_KEY, MPI_ERR_INFO_KEY, "a key has 1 to %d characters",
               MPI_MAX_INFO_KEY));
    *entry = NULL;
    for (int i = 0; i < (*info)->count && !*entry; i++)
        if (strcmp((*info)->entries[i].key, key) == 0)
            *entry = &(*info)->entries[i];
    return MPI_SUCCESS;
}

int info_check_hints(MPI_Info handle)
{
    mpi_info *info;
    return handle == MPI_INFO_NULL ? MPI_SUCCESS : info_find(handle, &info);
}

MPI_Info info_create_empty(void)
{
    return object_grant(&info_create()->object);
}

int MPI_Info_create(MPI_Info *info)
{
    ENTER();
    GIVE(info, info_create_empty());
    return MPI_SUCCESS;
}

int MPI_Info_dup(MPI_Info info, MPI_Info *newinfo)
{
    ENTER();
    mpi_info *original;
    CHECK(info_find(info, &original));
    CHECK(EXPECT_POINTER(newinfo));
    mpi_info *copy = info_create();
    for (int i = 0; i < original->count; i++)
        append(copy, original->entries[i].key, original->entries[i].value);
    *newinfo = object_grant(&copy->object);
    return MPI_SUCCESS;
}

int MPI_Info_free(MPI_Info *info)
{
    ENTER();
    CHECK(EXPECT_POINTER(info));
    mpi_info *found = object_find(KIND_INFO, *info);
    CHECK(found ? MPI_SUCCESS : MPI_ERR_INFO);
    while (found->count > 0)
        remove_entry(found, &found->entries[found->count - 1]);
    heap_free(found->entries);
    object_release(object_revoke(&found->object, info));
    return MPI_SUCCESS;
}

int MPI_Info_set(MPI_Info info, const char *key, const char *value)
{
    ENTER();
    mpi_info *found;
    info_entry *entry;
    CHECK(look_up(info, key, &found, &entry));
    CHECK(EXPECT(value && strlen(value) <= MPI_MAX_INFO_VAL, MPI_ERR_INFO_VALUE, "a value has up to %d characters",
                 MPI_MAX_INFO_VAL));
    if (entry) {
        heap_free(entry->value);
        entry->value = heap_copy_text(value, MPI_MAX_INFO_VAL);
    } else {
        append(found, key, value);
    }
    return MPI_SUCCESS;
}

int MPI_Info_delete(MPI_Info info, const char *key)
{
    ENTER();
    mpi_info *found;
    info_entry *entry;
    CHECK(look_up(info, key, &found, &entry));
    CHECK(EXPECT(entry, MPI_ERR_INFO_NOKEY, "\"%s\" is not set", key));
    remove_entry(found, entry);
    return MPI_SUCCESS;
}

int MPI_Info_get(MPI_Info info, const char *key, int valuelen, char *value, int *flag)
{
    ENTER();
    mpi_info *found;
    info_entry *entry;
    CHECK(look_up(info, key, &found, &entry));
    CHECK(EXPECT(value && valuelen >= 0, MPI_ERR_ARG, "there is no room for the value"));
    GIVE(flag, entry != NULL);
    if (entry)
        sprintf(value, "%.*s", valuelen, entry->value);
    return MPI_SUCCESS;
}

int MPI_Info_get_valuelen(MPI_Info info, const char *key, int *valuelen, int *flag)
{
    ENTER();
    mpi_info *found;
    info_entry *entry;
    CHECK(look_up(info, key, &found, &entry));
    GIVE(flag, entry != NULL);
    if (entry)
        GIVE(valuelen, (int)strlen(entry->value));
    return MPI_SUCCESS;
}

int MPI_Info_get_nkeys(MPI_Info info, int *nkeys)
{
    ENTER();
    mpi_info *found;
    CHECK(info_find(info, &found));
    GIVE(nkeys, found->count);
    return MPI_SUCCESS;
}

int MPI_Info_get_nthkey(MPI_Info info, int n, char *key)
{
    ENTER();
    mpi_info *found;
    CHECK(info_find(info, &found));
    CHECK(EXPECT(n >= 0 && n < found->count, MPI_ERR_ARG, "there is no key %d among %d", n, found->count));
    CHECK(EXPECT_POINTER(key));
    sprintf(key, "%s", found->entries[n].key);
    return MPI_SUCCESS;
}
