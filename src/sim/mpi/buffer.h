/* Typed data in a rank's memory, and its packed form, in which it travels: the same bytes without the gaps. */
#ifndef MARTLET_SIM_MPI_BUFFER_H
#define MARTLET_SIM_MPI_BUFFER_H

#include "sim/job.h"
#include "sim/mpi/datatype.h"

#include <string.h>

typedef struct {
    char *base;
    int64_t count;
    mpi_type *type;
} typed_buffer;

/* The base may be MPI_BOTTOM, to which C does not let an offset be added. */
static inline char *displaced(const void *base, int64_t offset)
{
    return (char *)((uintptr_t)base + (uintptr_t)offset); // NOLINT(performance-no-int-to-ptr)
}

static inline typed_buffer buffer_of_bytes(const void *base, int64_t bytes)
{
    return (typed_buffer){(char *)base, bytes, PREDEFINED_TYPE(MPI_BYTE)};
}

static inline int64_t buffer_bytes(const typed_buffer *buffer)
{
    return buffer->count * buffer->type->size;
}

static inline bool buffer_is_contiguous(const typed_buffer *buffer)
{
    return type_is_contiguous(buffer->type, buffer->count);
}

/* Where the data of a contiguous buffer starts. */
static inline char *buffer_start(const typed_buffer *buffer)
{
    return displaced(buffer->base, buffer->type->true_lb);
}

/* Checks the program's arguments. */
static inline int buffer_describe(const void *base, int count, MPI_Datatype datatype, typed_buffer *buffer)
{
    *buffer = (typed_buffer){(char *)base, count};
    TRY(EXPECT_COUNT(count));
    TRY(type_find_committed(datatype, &buffer->type));
    TRY(EXPECT(base != MPI_IN_PLACE, MPI_ERR_BUFFER, "MPI_IN_PLACE is not allowed here"));
    return EXPECT(buffer_start(buffer) || current_job.no_data || buffer_bytes(buffer) == 0, MPI_ERR_BUFFER,
                  "the buffer is NULL; to simulate a program without its data, use --no-data");
}

static inline int buffer_expect_apart(const void *input, const void *output, int64_t bytes)
{
    return EXPECT(input != output || !input || bytes == 0 || current_job.no_data, MPI_ERR_BUFFER,
                  "the input and output buffers are the same; a collective takes MPI_IN_PLACE for that");
}

/* Visits the runs of a buffer in order, until `visit` returns false. A run is `count` contiguous ones of `type`. */
typedef struct buffer_walker {
    bool (*visit)(struct buffer_walker *walker, char *start, int64_t count, const mpi_type *type);
    bool wants_basic_types;
} buffer_walker;

void buffer_walk(const typed_buffer *buffer, buffer_walker *walker);

void buffer_pack_scattered(const typed_buffer *buffer, void *packed);
void buffer_unpack_scattered(const typed_buffer *buffer, const void *packed, int64_t bytes);

static inline void buffer_pack(const typed_buffer *buffer, void *packed)
{
    if (!buffer_is_contiguous(buffer))
        buffer_pack_scattered(buffer, packed);
    else if (buffer_bytes(buffer) > 0)
        memcpy(packed, buffer_start(buffer), buffer_bytes(buffer));
}

/* The bytes need not fill the buffer, but must fit. */
static inline void buffer_unpack(const typed_buffer *buffer, const void *packed, int64_t bytes)
{
    if (!buffer_is_contiguous(buffer))
        buffer_unpack_scattered(buffer, packed, bytes);
    else if (bytes > 0)
        memmove(buffer_start(buffer), packed, bytes);
}

/* The data must fit. The buffers may overlap. */
void buffer_copy(const typed_buffer *from, const typed_buffer *into);

/* Gives a buffer, whose count and type are set, memory of its own. Returns the heap block. */
void *buffer_allocate(typed_buffer *buffer);

#endif
