/* A binary heap: the least key first, and among equal keys the least order. */
#ifndef MARTLET_SIM_ENGINE_HEAP_H
#define MARTLET_SIM_ENGINE_HEAP_H

#include "sim/engine/list.h"

#include <stdbool.h>

typedef struct {
    int64_t key;
    uint64_t order;
    uint32_t subject, tag;
} heap_entry;

typedef LIST_OF(heap_entry) min_heap;

static inline bool heap_precedes(const heap_entry *a, const heap_entry *b)
{
    return (a->key < b->key) | ((a->key == b->key) & (a->order < b->order));
}

/* Fills a gap with the entry, or with the ancestors that it precedes. */
static inline void heap_rise(min_heap *heap, uint32_t gap, heap_entry entry)
{
    for (; gap > 0 && heap_precedes(&entry, &heap->at[(gap - 1) / 2]); gap = (gap - 1) / 2)
        heap->at[gap] = heap->at[(gap - 1) / 2];
    heap->at[gap] = entry;
}

static inline void heap_push(min_heap *heap, heap_entry entry)
{
    LIST_RESERVE(*heap, heap->count + 1);
    heap_rise(heap, heap->count++, entry);
}

/* The gap sinks to a leaf with no branch to mispredict, and the last entry rises from there. */
static inline heap_entry heap_pop(min_heap *heap)
{
    heap_entry first = heap->at[0];
    uint32_t last = --heap->count;
    uint32_t gap = 0;
    for (uint32_t child = 1; child < last; gap = child, child = 2 * gap + 1) {
        child += heap_precedes(&heap->at[child + 1], &heap->at[child]) & (child + 1 < last);
        heap->at[gap] = heap->at[child];
    }
    heap_rise(heap, gap, heap->at[last]);
    return first;
}

/* INT64_MAX if it is empty. */
static inline int64_t heap_least(const min_heap *heap)
{
    return heap->count > 0 ? heap->at[0].key : INT64_MAX;
}

#endif
