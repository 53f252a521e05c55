#include "sim/engine/pool.h"

#include "base/arith.h"
#include "sim/engine/halt.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A pool starts on small pages, so that a small run clears no huge one. They end exactly where a huge one can begin. */
enum { SMALL_START = 128 << 10, HUGE_PAGE = 2 << 20 };

static size_t reserved_bytes(const object_pool *pool)
{
    return ((size_t)pool->most + 1) * pool->size + SMALL_START + HUGE_PAGE;
}

void pool_open(object_pool *pool, size_t size, uint32_t most)
{
    int64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    *pool = (object_pool){.size = size, .most = (uint32_t)min64(min64(most, UINT32_MAX - 1), memory / (int64_t)size)};
    size_t bytes = reserved_bytes(pool);
    char *mapping = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        halt(MARTLET_FAILED, "cannot reserve addresses for the simulator: %s; lift any ulimit -v", strerror(errno));
    size_t first_huge = SMALL_START + -((uintptr_t)mapping + SMALL_START) % HUGE_PAGE;
    madvise(mapping + first_huge, bytes - first_huge, MADV_HUGEPAGE);
    pool->mapping = mapping;
    pool->base = mapping + first_huge - SMALL_START;
}

void pool_close(object_pool *pool)
{
    if (pool->mapping)
        munmap(pool->mapping, reserved_bytes(pool));
    *pool = (object_pool){0};
}

_Noreturn void pool_exhausted(const object_pool *pool)
{
    halt(MARTLET_FAILED, "out of memory: the simulator already holds %u objects of %zu bytes", pool->used, pool->size);
}
