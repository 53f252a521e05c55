/* Zeroed memory, with a message where there is none to be had. */
#ifndef MARTLET_BASE_MEMORY_H
#define MARTLET_BASE_MEMORY_H

#include "base/status.h"

#include <stddef.h>
#include <stdint.h>

enum { CACHE_LINE = 64 };

/* Aligned to a cache line; release with free(). Returns NULL, with the message set, on failure. */
void *memory_allocate(int64_t count, size_t size);

/* Points `pointer` at `count` zeroed elements of its own type, and gives a status. */
#define MEMORY_NEW(pointer, count) \
    (((pointer) = memory_allocate(count, sizeof(__typeof__(*(pointer))))) ? MARTLET_OK : MARTLET_FAILED)

/* Gives a malloc'd array, which has room for `*room` elements, room for `count` and a little more. Keeps its contents.
 */
#define MEMORY_GROW(pointer, room, count) \
    ((count) <= *(room) ? MARTLET_OK : memory_grow(&(pointer), room, count, sizeof(__typeof__(*(pointer)))))
martlet_status memory_grow(void *pointer, int64_t *room, int64_t count, size_t size);

/* Bulk data, on huge pages where it fills one. A page is placed near the thread that first writes it. */
typedef struct {
    void *data;
    int64_t bytes;
} memory_block;

martlet_status memory_block_create(int64_t bytes, memory_block *block);
void memory_block_destroy(memory_block *block);

#endif
