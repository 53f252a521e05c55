#include "sim/mpi/rank_set.h"

#include "base/arith.h"
#include "sim/include/mpi.h"
#include "sim/mpi/heap.h"
#include "sim/mpi/intern.h"

#include <stdlib.h>

/* A set of more runs than this is searched through an index. */
enum { MOST_RUNS_SCANNED = 16 };

static void make_room(set_builder *builder)
{
    if (!builder->set) {
        builder->set = heap_allocate(set_bytes(0));
        *builder->set = (rank_set){0};
    }
    if (builder->set->run_count == builder->room) {
        builder->room = 2 * builder->room + 1;
        builder->set = heap_resize(builder->set, set_bytes(builder->room));
    }
}

/* Returns the run that took it. */
static rank_run *add_member(set_builder *builder, int32_t member)
{
    make_room(builder);
    rank_set *set = builder->set;
    rank_run *last = set->run_count ? &set->runs[set->run_count - 1] : NULL;
    if (last && last->count == 1 && member != last->first)
        last->stride = member - last->first;
    if (!last || member != last->first + last->count * last->stride) {
        last = &set->runs[set->run_count++];
        *last = (rank_run){.start = set->size, .first = member, .stride = 1};
    }
    last->count++;
    set->size++;
    return last;
}

void builder_add(set_builder *builder, int32_t first, int32_t stride, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        rank_run *run = add_member(builder, first + i * stride);
        if (run->count > 1 && run->stride == stride) {
            run->count += count - 1 - i;
            builder->set->size += count - 1 - i;
            return;
        }
    }
}

void builder_add_places(set_builder *builder, const rank_set *set, int32_t first, int32_t step, int32_t count)
{
    for (int32_t done = 0; done < count;) {
        int32_t place = first + done * step;
        const rank_run *run = set_run_at(set, place);
        int32_t edge = step > 0 ? run->start + run->count - 1 : run->start;
        int32_t within = (int32_t)min64(count - done, (edge - place) / step + 1);
        builder_add(builder, set_member(set, place), within > 1 ? step * run->stride : 1, within);
        done += within;
    }
}

const rank_set *builder_finish(set_builder *builder)
{
    make_room(builder);
    const rank_set *set = intern(builder->set, set_bytes(builder->set->run_count));
    heap_free(builder->set);
    return set;
}

const rank_set *set_of_run(int32_t first, int32_t stride, int32_t count)
{
    set_builder builder = {0};
    builder_add(&builder, first, stride, count);
    return builder_finish(&builder);
}

const rank_set *set_slice(const rank_set *set, int32_t first, int32_t count)
{
    set_builder builder = {0};
    builder_add_places(&builder, set, first, 1, count);
    return builder_finish(&builder);
}

const rank_set *set_join(const rank_set *front, const rank_set *back)
{
    set_builder builder = {0};
    builder_add_places(&builder, front, 0, 1, front->size);
    builder_add_places(&builder, back, 0, 1, back->size);
    return builder_finish(&builder);
}

static int compare_place_to_run(const void *key, const void *element)
{
    const rank_run *run = element;
    int32_t offset = *(const int32_t *)key - run->start;
    return offset < 0 ? -1 : offset >= run->count;
}

const rank_run *set_run_at(const rank_set *set, int32_t place)
{
    return bsearch(&place, set->runs, set->run_count, sizeof(rank_run), compare_place_to_run);
}

typedef struct {
    int32_t member, place;
} index_entry;

static int compare_members(const void *a, const void *b)
{
    return ((const index_entry *)a)->member - ((const index_entry *)b)->member;
}

static const index_entry *index_of(const rank_set *set)
{
    void **kept = intern_companion(set);
    if (!*kept) {
        index_entry *index = *kept = HEAP_NEW(index_entry, set->size);
        for (int32_t place = 0; place < set->size; place++)
            index[place] = (index_entry){set_member(set, place), place};
        qsort(index, set->size, sizeof *index, compare_members);
    }
    return *kept;
}

int32_t set_place_of(const rank_set *set, int32_t member)
{
    if (set->run_count > MOST_RUNS_SCANNED) {
        const index_entry *found =
            bsearch(&(index_entry){member}, index_of(set), set->size, sizeof *found, compare_members);
        return found ? found->place : MPI_UNDEFINED;
    }
    for (const rank_run *run = set->runs; run < set->runs + set->run_count; run++) {
        div_t steps = div(member - run->first, run->stride);
        if (steps.rem == 0 && steps.quot >= 0 && steps.quot < run->count)
            return run->start + steps.quot;
    }
    return MPI_UNDEFINED;
}

int set_compare(const rank_set *a, const rank_set *b)
{
    if (a == b)
        return MPI_IDENT;
    if (a->size != b->size)
        return MPI_UNEQUAL;
    for (int32_t place = 0; place < a->size; place++)
        if (set_place_of(b, set_member(a, place)) == MPI_UNDEFINED)
            return MPI_UNEQUAL;
    return MPI_SIMILAR;
}
