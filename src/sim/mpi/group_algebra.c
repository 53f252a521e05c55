/* New groups from old ones. */
#include "base/arith.h"
#include "sim/mpi/call.h"
#include "sim/mpi/group.h"
#include "sim/mpi/heap.h"
#include "sim/mpi/intern.h"

#include <stdlib.h>

static MPI_Group group_finish(set_builder *builder)
{
    const rank_set *members = builder_finish(builder);
    MPI_Group handle = group_of(members);
    intern_release(members);
    return handle;
}

static void add_filtered(set_builder *builder, const rank_set *set, const rank_set *filter, bool keeps_common)
{
    for (int32_t place = 0; place < set->size; place++)
        if ((set_place_of(filter, set_member(set, place)) != MPI_UNDEFINED) == keeps_common)
            builder_add(builder, set_member(set, place), 1, 1);
}

typedef enum { UNION, INTERSECTION, DIFFERENCE } set_operation;

static int combine(MPI_Group group1, MPI_Group group2, set_operation operation, MPI_Group *newgroup)
{
    const rank_set *first;
    const rank_set *second;
    TRY(group_find(group1, &first));
    TRY(group_find(group2, &second));
    TRY(EXPECT_POINTER(newgroup));
    set_builder builder = {0};
    if (operation == UNION) {
        builder_add_places(&builder, first, 0, 1, first->size);
        add_filtered(&builder, second, first, false);
    } else {
        add_filtered(&builder, first, second, operation == INTERSECTION);
    }
    *newgroup = group_finish(&builder);
    return MPI_SUCCESS;
}

int MPI_Group_union(MPI_Group group1, MPI_Group group2, MPI_Group *newgroup)
{
    ENTER();
    return conclude(NULL, combine(group1, group2, UNION, newgroup));
}

int MPI_Group_intersection(MPI_Group group1, MPI_Group group2, MPI_Group *newgroup)
{
    ENTER();
    return conclude(NULL, combine(group1, group2, INTERSECTION, newgroup));
}

int MPI_Group_difference(MPI_Group group1, MPI_Group group2, MPI_Group *newgroup)
{
    ENTER();
    return conclude(NULL, combine(group1, group2, DIFFERENCE, newgroup));
}

/* The places in a group that the program lists: singly, or as triples of first, last and stride. */
typedef struct {
    int count;
    const int *values;
    bool has_triples;
} place_list;

static int read_places(place_list list, int32_t size, set_builder *places)
{
    TRY(EXPECT(list.count == 0 || (list.count > 0 && list.values), MPI_ERR_ARG, "there is no list of %d ranks",
               list.count));
    for (int64_t i = 0; i < list.count; i++) {
        const int *triple = list.has_triples ? &list.values[3 * i] : (int[]){list.values[i], list.values[i], 1};
        int64_t span = (int64_t)triple[1] - triple[0];
        TRY(EXPECT(triple[2] != 0 && span * triple[2] >= 0, MPI_ERR_ARG, "a stride of %d does not lead from %d to %d",
                   triple[2], triple[0], triple[1]));
        int64_t steps = span / triple[2];
        TRY(expect_rank(triple[0], size, MPI_ERR_RANK));
        TRY(expect_rank((int)(triple[0] + steps * triple[2]), size, MPI_ERR_RANK));
        builder_add(places, triple[0], triple[2], (int32_t)steps + 1);
    }
    return MPI_SUCCESS;
}

static int compare_starts(const void *a, const void *b)
{
    return (int)(((const range *)a)->begin - ((const range *)b)->begin);
}

/* The places as rising intervals, in a heap array. Returns how many. */
static int32_t sort_into_intervals(const rank_set *places, range **intervals)
{
    int32_t count = 0;
    *intervals = heap_allocate(0);
    for (const rank_run *run = places->runs; run < places->runs + places->run_count; run++) {
        int32_t width = abs(run->stride) == 1 ? run->count : 1;
        int32_t lowest = run->stride > 0 ? run->first : run->first + (run->count - 1) * run->stride;
        for (int32_t i = 0; i < run->count; i += width) {
            int32_t begin = lowest + i * abs(run->stride);
            HEAP_GROW(*intervals, count);
            (*intervals)[count++] = (range){begin, begin + width};
        }
    }
    qsort(*intervals, count, sizeof **intervals, compare_starts);
    return count;
}

static int select_places(const rank_set *members, const rank_set *places, bool is_excluding, MPI_Group *newgroup)
{
    range *intervals;
    int32_t count = sort_into_intervals(places, &intervals);
    int code = MPI_SUCCESS;
    for (int32_t i = 1; i < count && code == MPI_SUCCESS; i++)
        code = EXPECT(intervals[i].begin >= intervals[i - 1].end, MPI_ERR_RANK, "rank %ld is listed twice",
                      intervals[i].begin);
    set_builder builder = {0};
    for (int32_t i = 0; is_excluding && code == MPI_SUCCESS && i <= count; i++) {
        range gap = {i > 0 ? intervals[i - 1].end : 0, i < count ? intervals[i].begin : members->size};
        builder_add_places(&builder, members, (int32_t)gap.begin, 1, (int32_t)range_size(gap));
    }
    for (int32_t i = 0; !is_excluding && code == MPI_SUCCESS && i < places->run_count; i++)
        builder_add_places(&builder, members, places->runs[i].first, places->runs[i].stride, places->runs[i].count);
    if (code == MPI_SUCCESS)
        *newgroup = group_finish(&builder);
    heap_free(intervals);
    return code;
}

static int subgroup(MPI_Group group, place_list list, bool is_excluding, MPI_Group *newgroup)
{
    const rank_set *members;
    TRY(group_find(group, &members));
    TRY(EXPECT_POINTER(newgroup));
    set_builder listed = {0};
    int code = read_places(list, members->size, &listed);
    const rank_set *places = builder_finish(&listed);
    if (code == MPI_SUCCESS)
        code = select_places(members, places, is_excluding, newgroup);
    intern_release(places);
    return code;
}

int MPI_Group_incl(MPI_Group group, int n, const int ranks[], MPI_Group *newgroup)
{
    ENTER();
    return conclude(NULL, subgroup(group, (place_list){n, ranks}, false, newgroup));
}

int MPI_Group_excl(MPI_Group group, int n, const int ranks[], MPI_Group *newgroup)
{
    ENTER();
    return conclude(NULL, subgroup(group, (place_list){n, ranks}, true, newgroup));
}

int MPI_Group_range_incl(MPI_Group group, int n, int ranges[][3], MPI_Group *newgroup)
{
    ENTER();
    return conclude(NULL, subgroup(group, (place_list){n, (int *)ranges, .has_triples = true}, false, newgroup));
}

int MPI_Group_range_excl(MPI_Group group, int n, int ranges[][3], MPI_Group *newgroup)
{
    ENTER();
    return conclude(NULL, subgroup(group, (place_list){n, (int *)ranges, .has_triples = true}, true, newgroup));
}
