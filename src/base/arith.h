/* Index arithmetic. */
#ifndef MARTLET_BASE_ARITH_H
#define MARTLET_BASE_ARITH_H

#include <stdint.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* The indices from `begin` up to, but not including, `end`. */
typedef struct {
    int64_t begin, end;
} range;

static inline int64_t min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t clamp64(int64_t value, int64_t least, int64_t most)
{
    return max64(least, min64(value, most));
}

static inline int64_t ceil_div(int64_t value, int64_t divisor)
{
    return (value + divisor - 1) / divisor;
}

static inline int64_t round_up(int64_t value, int64_t multiple)
{
    return ceil_div(value, multiple) * multiple;
}

static inline int64_t range_size(range indices)
{
    return indices.end - indices.begin;
}

/* One of `parts` consecutive parts, whose sizes differ by one at most. */
static inline range range_part(range whole, int64_t part, int64_t parts)
{
    int64_t size = range_size(whole);
    return (range){whole.begin + size * part / parts, whole.begin + size * (part + 1) / parts};
}

/* Which of range_part's parts of 0 to `size` holds an index. */
static inline int64_t range_part_of(int64_t size, int64_t index, int64_t parts)
{
    return ((index + 1) * parts - 1) / size;
}

/* FNV-1a: adds a text to a hash, which may start as any number. */
static inline uint32_t hash_text(uint32_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 16777619U;
    return hash;
}

#endif
