#include "sim/mpi/heap.h"

#include "sim/engine/halt.h"

#include <stdlib.h>
#include <string.h>

/* Precedes each block, and links all of them in a ring. */
typedef struct block_header {
    struct block_header *next, *previous;
} block_header;

static block_header ring = {&ring, &ring};

void *heap_try(int64_t bytes)
{
    block_header *header = malloc(sizeof *header + (size_t)bytes);
    if (!header)
        return NULL;
    *header = (block_header){ring.next, &ring};
    ring.next = ring.next->previous = header;
    return header + 1;
}

void *heap_allocate(int64_t bytes)
{
    void *block = heap_try(bytes);
    if (!block)
        halt(1, "out of memory: the simulated MPI needs another %ld bytes", bytes);
    return block;
}

void *heap_resize(void *block, int64_t bytes)
{
    if (!block)
        return heap_allocate(bytes);
    block_header *header = reallocate_or_halt((block_header *)block - 1, sizeof *header + (size_t)bytes);
    header->next->previous = header->previous->next = header;
    return header + 1;
}

void *heap_grow(void *array, int64_t index, size_t size)
{
    return index & (index - 1) ? array : heap_resize(array, (index ? 2 * index : 1) * (int64_t)size);
}

void *heap_copy(const void *source, int64_t bytes)
{
    void *copy = heap_allocate(bytes);
    return bytes ? memcpy(copy, source, bytes) : copy;
}

char *heap_copy_text(const char *text, size_t longest)
{
    int64_t length = (int64_t)strnlen(text, longest);
    char *copy = heap_allocate(length + 1);
    *(char *)mempcpy(copy, text, length) = '\0';
    return copy;
}

void heap_free(void *block)
{
    if (!block)
        return;
    block_header *header = (block_header *)block - 1;
    header->next->previous = header->previous;
    header->previous->next = header->next;
    free(header);
}

void heap_close(void)
{
    for (block_header *header = ring.next, *next; header != &ring; header = next) {
        next = header->next;
        free(header);
    }
    ring = (block_header){&ring, &ring};
}
