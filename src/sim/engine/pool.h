/* Objects of one size that never move, each with a 32-bit number. The last one freed is reused first. */
#ifndef MARTLET_SIM_ENGINE_POOL_H
#define MARTLET_SIM_ENGINE_POOL_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *base;
    size_t size;
    uint32_t used, most; /* numbers from 1 to `used` have been handed out; 0 stands for none */
    uint32_t first_free;
    char *mapping; /* that holds `base` */
} object_pool;

/* Reserves addresses for up to `most` objects, or as many as memory could hold. Halts on failure. */
void pool_open(object_pool *pool, size_t size, uint32_t most);
void pool_close(object_pool *pool);
_Noreturn void pool_exhausted(const object_pool *pool);

static inline void *pool_at(const object_pool *pool, uint32_t number)
{
    return pool->base + number * pool->size;
}

/* The object holds what it held when it was last freed, but for its first four bytes, or else zeros. */
static inline uint32_t pool_take(object_pool *pool)
{
    uint32_t number = pool->first_free;
    if (number) {
        __builtin_memcpy(&pool->first_free, pool_at(pool, number), sizeof number);
        __builtin_prefetch(pool_at(pool, pool->first_free));
        return number;
    }
    if (pool->used == pool->most)
        pool_exhausted(pool);
    return ++pool->used;
}

static inline void pool_free(object_pool *pool, uint32_t number)
{
    __builtin_memcpy(pool_at(pool, number), &pool->first_free, sizeof number);
    pool->first_free = number;
}

#endif
