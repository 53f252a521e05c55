/* What stands behind a handle. The objects of one kind share a pool, and each belongs to one rank. */
#ifndef MARTLET_SIM_MPI_OBJECT_H
#define MARTLET_SIM_MPI_OBJECT_H

#include "sim/engine/pool.h"
#include "sim/engine/rank.h"
#include "sim/mpi/error.h"

/* As in mpi.h. */
typedef enum {
    KIND_COMM = 1,
    KIND_GROUP,
    KIND_TYPE,
    KIND_OP,
    KIND_ERRHANDLER,
    KIND_INFO,
    KIND_REQUEST,
    KIND_MESSAGE,
    KIND_WINDOW,
    KIND_KEYVAL,
    KIND_END
} object_kind;

/* The numbers up to PREDEFINED_HANDLES are kept for constants. */
enum { KIND_SHIFT = 27, PREDEFINED_HANDLES = 127 };

#define HANDLE_NUMBER(handle) ((handle) & ((1 << KIND_SHIFT) - 1))

/* The first member of every object. */
typedef struct {
    uint32_t references; /* the library's and the program's */
    uint32_t grants;     /* the program's alone: the handle is valid while there is one */
    int32_t owner;
    int handle;
} mpi_object;

extern object_pool object_pools[KIND_END] __attribute__((visibility("hidden")));

void objects_close(void);
void objects_open_pool(object_kind kind, size_t size);

/* Sets the message about a handle that is not valid. */
void object_explain(object_kind kind, int handle) __attribute__((cold));

static inline object_kind handle_kind(int handle)
{
    return (object_kind)((uint32_t)handle >> KIND_SHIFT);
}

static inline uint32_t handle_place(object_kind kind, int handle)
{
    return (uint32_t)handle - ((uint32_t)kind << KIND_SHIFT) - PREDEFINED_HANDLES;
}

static inline bool object_is_predefined(const mpi_object *object)
{
    return HANDLE_NUMBER(object->handle) <= PREDEFINED_HANDLES;
}

/* Cleared, with one reference, which is the caller's. */
static inline void *object_create(object_kind kind, size_t size)
{
    object_pool *pool = &object_pools[kind];
    if (!pool->base)
        objects_open_pool(kind, size);
    uint32_t place = pool_take(pool);
    mpi_object *object = __builtin_memset(pool_at(pool, place), 0, size);
    *object = (mpi_object){1, 0, running_rank->index, (int)((kind << KIND_SHIFT) + PREDEFINED_HANDLES + place)};
    return object;
}

/* NULL, with the message set, unless the running rank holds this handle. Constants are not found here. */
static inline void *object_find(object_kind kind, int handle)
{
    const object_pool *pool = &object_pools[kind];
    uint32_t place = handle_place(kind, handle);
    if (place - 1 < pool->used) {
        mpi_object *object = pool_at(pool, place);
        if (object->grants && object->owner == running_rank->index)
            return object;
    }
    object_explain(kind, handle);
    return NULL;
}

static inline void *object_retain(mpi_object *object)
{
    object->references++;
    return object;
}

/* Returns whether that was the last reference. The caller then lets go of what the object holds, and destroys it. */
static inline bool object_drop(mpi_object *object)
{
    return --object->references == 0;
}

static inline void object_destroy(mpi_object *object)
{
    object_kind kind = handle_kind(object->handle);
    pool_free(&object_pools[kind], handle_place(kind, object->handle));
}

/* For an object that holds nothing else. */
static inline void object_release(mpi_object *object)
{
    if (object_drop(object))
        object_destroy(object);
}

/* Passes one of the caller's references to the program. */
static inline int object_grant(mpi_object *object)
{
    object->grants++;
    return object->handle;
}

/* Takes a reference back from the program, for the caller to release, and makes the program's handle null. */
static inline void *object_revoke(mpi_object *object, int *handle)
{
    object->grants--;
    *handle = 0;
    return object;
}

#endif
