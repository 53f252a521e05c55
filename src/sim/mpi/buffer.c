#include "sim/mpi/buffer.h"

#include "base/arith.h"
#include "sim/mpi/heap.h"

// NOLINTNEXTLINE(misc-no-recursion): types nest
static bool walk(const char *base, int64_t count, const mpi_type *type, buffer_walker *walker)
{
    if (count == 0 || type->size == 0)
        return true;
    if (walker->wants_basic_types ? type->piece_count == 0 : type_is_contiguous(type, count))
        return walker->visit(walker, displaced(base, type->true_lb), count, type);
    bool is_one_run = type->is_dense && !walker->wants_basic_types;
    for (int64_t i = 0; i < count; i++, base = displaced(base, type->extent)) {
        if (is_one_run && !walker->visit(walker, displaced(base, type->true_lb), 1, type))
            return false;
        for (int64_t repeat = 0; !is_one_run && repeat < type->repeats; repeat++)
            for (const type_piece *piece = type->pieces; piece < type->pieces + type->piece_count; piece++)
                if (!walk(displaced(base, repeat * type->stride + piece->displacement), piece->count, piece->type,
                          walker))
                    return false;
    }
    return true;
}

void buffer_walk(const typed_buffer *buffer, buffer_walker *walker)
{
    walk(buffer->base, buffer->count, buffer->type, walker);
}

typedef struct {
    buffer_walker walker;
    char *packed;
    int64_t left;
} packer;

// NOLINTNEXTLINE(readability-non-const-parameter)
static bool pack_run(buffer_walker *walker, char *start, int64_t count, const mpi_type *type)
{
    packer *state = (packer *)walker;
    state->packed = mempcpy(state->packed, start, count * type->size);
    return true;
}

static bool unpack_run(buffer_walker *walker, char *start, int64_t count, const mpi_type *type)
{
    packer *state = (packer *)walker;
    int64_t bytes = min64(count * type->size, state->left);
    memcpy(start, state->packed, bytes);
    state->packed += bytes;
    state->left -= bytes;
    return state->left > 0;
}

void buffer_pack_scattered(const typed_buffer *buffer, void *packed)
{
    buffer_walk(buffer, &(packer){{pack_run}, packed}.walker);
}

void buffer_unpack_scattered(const typed_buffer *buffer, const void *packed, int64_t bytes)
{
    if (bytes > 0)
        buffer_walk(buffer, &(packer){{unpack_run}, (char *)packed, bytes}.walker);
}

void buffer_copy(const typed_buffer *from, const typed_buffer *into)
{
    int64_t bytes = buffer_bytes(from);
    if (buffer_is_contiguous(from)) {
        buffer_unpack(into, buffer_start(from), bytes);
        return;
    }
    void *packed = heap_allocate(bytes);
    buffer_pack(from, packed);
    buffer_unpack(into, packed, bytes);
    heap_free(packed);
}

/* It spans the bounds as well as the data, since a program's operation may assign whole structs. */
void *buffer_allocate(typed_buffer *buffer)
{
    const mpi_type *type = buffer->type;
    int64_t last = max64(buffer->count - 1, 0) * type->extent;
    int64_t begin = type->true_lb + min64(last, 0);
    int64_t end = type->true_lb + max64(type->true_extent, type->extent) + max64(last, 0);
    begin &= -(int64_t) _Alignof(max_align_t);
    void *block = heap_allocate(end - begin);
    buffer->base = displaced(block, -begin);
    return block;
}
