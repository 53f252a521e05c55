/* An ordered set of world ranks, as runs of evenly spaced ones. Sets are interned: see intern.h. */
#ifndef MARTLET_SIM_MPI_RANK_SET_H
#define MARTLET_SIM_MPI_RANK_SET_H

#include <stdint.h>

typedef struct {
    int32_t start; /* the place in the set of its first member */
    int32_t first, stride, count;
} rank_run;

typedef struct {
    int32_t size, run_count;
    rank_run runs[];
} rank_set;

/* Start with all zeros. The same members always give the same runs, however they are added. */
typedef struct {
    rank_set *set;
    int32_t room;
} set_builder;

void builder_add(set_builder *builder, int32_t first, int32_t stride, int32_t count);
/* Adds the members at the places `first`, `first + step` and so on. */
void builder_add_places(set_builder *builder, const rank_set *set, int32_t first, int32_t step, int32_t count);

/* These return a new reference. */
const rank_set *builder_finish(set_builder *builder);
const rank_set *set_of_run(int32_t first, int32_t stride, int32_t count);
const rank_set *set_slice(const rank_set *set, int32_t first, int32_t count);
const rank_set *set_join(const rank_set *front, const rank_set *back);

const rank_run *set_run_at(const rank_set *set, int32_t place);

static inline int32_t set_member(const rank_set *set, int32_t place)
{
    const rank_run *run = set->run_count == 1 ? set->runs : set_run_at(set, place);
    return run->first + (place - run->start) * run->stride;
}

/* MPI_UNDEFINED if it is not a member. */
int32_t set_place_of(const rank_set *set, int32_t member);

/* MPI_IDENT, MPI_SIMILAR or MPI_UNEQUAL. */
int set_compare(const rank_set *a, const rank_set *b);

static inline int64_t set_bytes(int32_t run_count)
{
    return (int64_t)(sizeof(rank_set) + run_count * sizeof(rank_run));
}

#endif
