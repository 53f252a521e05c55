#include "base/memory.h"

#include "base/arith.h"
#include "base/units.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

static void *out_of_memory(int64_t bytes)
{
    status_set_message("out of memory: could not allocate %s", units_format_bytes((double)bytes).text);
    return NULL;
}

void *memory_allocate(int64_t count, size_t size)
{
    int64_t bytes = round_up(max64(count, 1) * (int64_t)size, CACHE_LINE);
    void *data = aligned_alloc(CACHE_LINE, bytes);
    return data ? memset(data, 0, bytes) : out_of_memory(bytes);
}

martlet_status memory_grow(void *pointer, int64_t *room, int64_t count, size_t size)
{
    void *data = NULL;
    memcpy(&data, pointer, sizeof data);
    count += count / 8 + 8;
    data = realloc(data, count * size);
    if (!data) {
        out_of_memory(count * (int64_t)size);
        return MARTLET_FAILED;
    }
    memcpy(pointer, &data, sizeof data);
    *room = count;
    return MARTLET_OK;
}

/* Maps a huge page too many and trims both ends, since only an aligned span can be backed by huge pages. */
static void *map_huge_pages(int64_t bytes)
{
    char *mapping = mmap(NULL, bytes + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return out_of_memory(bytes);
    size_t lead = -(uintptr_t)mapping % HUGE_PAGE;
    if (lead > 0)
        munmap(mapping, lead);
    munmap(mapping + lead + bytes, HUGE_PAGE - lead);
    madvise(mapping + lead, bytes, MADV_HUGEPAGE);
    return mapping + lead;
}

martlet_status memory_block_create(int64_t bytes, memory_block *block)
{
    block->bytes = bytes < HUGE_PAGE / 4 ? bytes : round_up(bytes, HUGE_PAGE);
    block->data = block->bytes < HUGE_PAGE ? memory_allocate(bytes, 1) : map_huge_pages(block->bytes);
    return block->data ? MARTLET_OK : MARTLET_FAILED;
}

void memory_block_destroy(memory_block *block)
{
    if (block->bytes < HUGE_PAGE)
        free(block->data);
    else if (block->data)
        munmap(block->data, block->bytes);
    *block = (memory_block){0};
}
