/* A small region is copied in and out. A large one has its pages moved, and most of those a table at a time. */
#include "sim/engine/globals.h"

#include "base/arith.h"
#include "sim/engine/list.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LARGEST_COPIED = 128 << 10, MOST_RANKS_MOVED = 16384, NOBODY = -1 };

typedef struct {
    global_region is;
    char *initial;
    char *copies;  /* one for each rank, if it is copied */
    char **parked; /* where each rank's pages are while it is away, if they are moved */
} private_region;

static LIST_OF(private_region) regions;
static int32_t resident = NOBODY;
static bool *has_run;

static global_region whole_pages(global_region region)
{
    int64_t page = sysconf(_SC_PAGESIZE);
    size_t lead = (uintptr_t)region.start % (uintptr_t)page;
    return (global_region){region.start - lead, (size_t)round_up((int64_t)(lead + region.bytes), page),
                           lead + region.initial_bytes};
}

void globals_add(global_region region, int32_t ranks)
{
    bool is_moved = region.has_own_pages && region.bytes > LARGEST_COPIED && ranks <= MOST_RANKS_MOVED;
    private_region added = {is_moved ? whole_pages(region) : region};
    added.initial = memcpy(zeros_or_halt(1, added.is.initial_bytes + 1), added.is.start, added.is.initial_bytes);
    if (is_moved)
        added.parked = zeros_or_halt((size_t)ranks, sizeof *added.parked);
    else
        added.copies = zeros_or_halt((size_t)ranks, region.bytes);
    LIST_ADD(regions, added);
    has_run = has_run ? has_run : zeros_or_halt((size_t)ranks, sizeof *has_run);
}

static char *mapped(void *pages)
{
    if (pages == MAP_FAILED)
        halt(MARTLET_FAILED, "cannot map a rank's globals: %s", strerror(errno));
    return pages;
}

static char *map_zeros(char *at, size_t bytes)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED : 0);
    return mapped(mmap(at, bytes, PROT_READ | PROT_WRITE, flags, -1, 0));
}

static void move_pages(char *to, char *from, size_t bytes)
{
    /* UCX, which an MPI may load, replaces the C library's mremap with one that drops the last argument. */
    if (syscall(SYS_mremap, from, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, to) == -1)
        mapped(MAP_FAILED);
}

/* The kernel moves a whole table of pages at once if it starts at the same place within one at both ends. */
static char *reserve_in_step_with(global_region region)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t table = page / sizeof(void *) * page;
    char *room = map_zeros(NULL, region.bytes + table);
    size_t lead = ((uintptr_t)region.start - (uintptr_t)room) % table;
    if (lead > 0)
        munmap(room, lead);
    munmap(room + lead + region.bytes, table - lead);
    return room + lead;
}

static void put_away(const private_region *region, int32_t rank)
{
    size_t bytes = region->is.bytes;
    if (region->parked && !region->parked[rank])
        region->parked[rank] = reserve_in_step_with(region->is);
    if (region->parked)
        move_pages(region->parked[rank], region->is.start, bytes);
    else
        memcpy(region->copies + (size_t)rank * bytes, region->is.start, bytes);
}

static void bring_back(const private_region *region, int32_t rank)
{
    size_t bytes = region->is.bytes;
    if (region->parked) {
        move_pages(region->is.start, region->parked[rank], bytes);
        map_zeros(region->parked[rank], bytes); /* to keep the place */
    } else {
        memcpy(region->is.start, region->copies + (size_t)rank * bytes, bytes);
    }
}

static void start_afresh(const private_region *region)
{
    if (region->parked)
        map_zeros(region->is.start, region->is.bytes);
    else
        memset(region->is.start, 0, region->is.bytes);
    memcpy(region->is.start, region->initial, region->is.initial_bytes);
}

void globals_switch_to(int32_t rank)
{
    if (rank == resident || regions.count == 0)
        return;
    for (const private_region *region = regions.at; region < regions.at + regions.count; region++) {
        if (resident != NOBODY)
            put_away(region, resident);
        if (has_run[rank])
            bring_back(region, rank);
        else
            start_afresh(region);
    }
    has_run[rank] = true;
    resident = rank;
}

void globals_close(void)
{
    for (const private_region *region = regions.at; regions.count > 0; region++, regions.count--) {
        if (region->copies)
            start_afresh(region);
        free(region->initial);
        free(region->copies);
        free(region->parked);
    }
    free(regions.at);
    free(has_run);
    regions = (__typeof__(regions)){0};
    has_run = NULL;
    resident = NOBODY;
}
