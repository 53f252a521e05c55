/*
 * Below each stack lies a guard. The kernel allows too few mappings to protect a million of those, so past a limit only
 * some are protected. The rest are left untouched, and one that has since been touched betrays an overflow: programs
 * are compiled to touch each page of a large frame.
 */
#include "sim/engine/stacks.h"

#include "base/arith.h"
#include "sim/engine/halt.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_PROTECTED = 512, USUAL_BYTES = 8 << 20, LEAST_BYTES = 64 << 10 };
static const int64_t usual_total = 128LL << 30;

static struct {
    char *base;
    int32_t ranks, protect_every;
    int64_t page, bytes, stride;
} stacks;

static char *guard_of(int32_t rank)
{
    return stacks.base + rank * stacks.stride;
}

void stacks_open(int32_t ranks, int64_t bytes)
{
    stacks.ranks = ranks;
    stacks.protect_every = (int32_t)ceil_div(ranks, MOST_PROTECTED);
    stacks.page = sysconf(_SC_PAGESIZE);
    stacks.bytes = round_up(bytes ? bytes : clamp64(usual_total / ranks, LEAST_BYTES, USUAL_BYTES), stacks.page);
    stacks.stride = stacks.bytes + stacks.page;
    size_t total = (size_t)(ranks * stacks.stride);
    char *base = mmap(NULL, total, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (base == MAP_FAILED)
        halt(MARTLET_FAILED, "cannot reserve %d stacks of %lld KiB: %s; try a smaller --stack", ranks,
             (long long)stacks.bytes >> 10, strerror(errno));
    stacks.base = base;
    madvise(base, total, MADV_NOHUGEPAGE);
    for (int32_t rank = 0; rank < ranks; rank += stacks.protect_every)
        if (mprotect(guard_of(rank), (size_t)stacks.page, PROT_NONE) != 0)
            halt(MARTLET_FAILED, "cannot guard the ranks' stacks: %s", strerror(errno));
}

void stacks_close(void)
{
    if (stacks.base)
        munmap(stacks.base, (size_t)(stacks.ranks * stacks.stride));
    stacks.base = NULL;
}

/* The tops are staggered, or they would all compete for the same few sets of each cache. */
stack_span stacks_of(int32_t rank)
{
    return (stack_span){guard_of(rank) + stacks.page, (size_t)(stacks.bytes - (rank & 7) * 192L)};
}

int64_t stacks_size(void)
{
    return stacks.bytes;
}

bool stacks_overflowed_at(int32_t rank, const void *address)
{
    const char *fault = address;
    return fault < guard_of(rank) + stacks.page &&
           fault >= guard_of(rank - rank % stacks.protect_every) - stacks.stride;
}

int32_t stacks_find_silent_overflow(void)
{
    for (int32_t rank = stacks.base ? stacks.ranks - 1 : 0; rank > 0; rank--) {
        unsigned char touched = 0;
        if (rank % stacks.protect_every != 0 && mincore(guard_of(rank), (size_t)stacks.page, &touched) == 0 &&
            (touched & 1))
            return rank;
    }
    return -1;
}
