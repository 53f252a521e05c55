/* Arrays that grow, for the simulator's scratch. */
#ifndef MARTLET_SIM_ENGINE_LIST_H
#define MARTLET_SIM_ENGINE_LIST_H

#include "sim/engine/halt.h"

#include <stdint.h>

/* Starts as zeros. Free `at` afterwards. */
#define LIST_OF(type)         \
    struct {                  \
        __typeof__(type) *at; \
        uint32_t count, room; \
    }

static inline void *list_grow(void *at, uint32_t *room, size_t needed, size_t size)
{
    if (needed > UINT32_MAX / 2)
        halt(MARTLET_FAILED, "the simulator cannot hold %zu events at once", needed);
    *room = (uint32_t)(needed + needed / 2 + 3);
    return reallocate_or_halt(at, *room * size);
}

#define LIST_RESERVE(list, needed)   \
    ((size_t)(needed) <= (list).room \
         ? (void)0                   \
         : (void)((list).at = list_grow((list).at, &(list).room, needed, sizeof(__typeof__(*(list).at)))))

#define LIST_ADD(list, item) (LIST_RESERVE(list, (list).count + 1), (list).at[(list).count++] = (item))

#endif
