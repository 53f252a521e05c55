/* A collective's buffer as a ring of blocks, usually one for each rank, and the portions of it that messages carry. */
#ifndef MARTLET_SIM_MPI_COLLECTIVE_LAYOUT_H
#define MARTLET_SIM_MPI_COLLECTIVE_LAYOUT_H

#include "base/arith.h"
#include "sim/mpi/buffer.h"

typedef struct {
    char *base;
    mpi_type *type;
    int64_t each;   /* elements in a block, */
    int32_t extra;  /* and one more in each of the first so many */
    int32_t parts;  /* blocks in the ring; if 1, every number means the whole buffer */
    int32_t origin; /* the number of the block at `base` */
    /* Or, for blocks that vary: */
    const int *counts, *displacements;
    typed_buffer *listed; /* a heap array that holds references to its types */
} block_layout;

/* Consecutive blocks, round the ring. With a `gap`, a power of two, so many are taken and left by turns. */
typedef struct {
    const block_layout *layout; /* NULL for a signal, which has no data */
    int32_t first, count, gap;
} portion;

/* One side of a call, as the program gave it. */
typedef struct {
    enum { BLOCKS_EVEN, BLOCKS_VARIED, BLOCKS_LISTED } form;
    int count;
    MPI_Datatype datatype;
    const void *buffer;
    const int *counts, *displacements;
    const MPI_Aint *wide_displacements; /* instead of the others */
    const MPI_Datatype *datatypes;
} block_arguments;

#define EVEN(buffer, count, datatype) (&(block_arguments){BLOCKS_EVEN, count, datatype, buffer})
#define VARIED(buffer, counts, displacements, datatype) \
    (&(block_arguments){BLOCKS_VARIED, 0, datatype, buffer, counts, displacements})
#define LISTED(buffer, counts, displacements, wide_displacements, datatypes) \
    (&(block_arguments){BLOCKS_LISTED, 0, 0, buffer, counts, displacements, wide_displacements, datatypes})

/* These check the program's arguments. */
int layout_describe(block_layout *layout, const block_arguments *given, int parts);
int layout_even(block_layout *layout, const void *buffer, int count, MPI_Datatype datatype, int parts);

void layout_free_list(block_layout *layout);

/* Cuts a buffer into blocks that are as even as can be. */
static inline block_layout layout_cut(typed_buffer buffer, int32_t parts)
{
    return (block_layout){buffer.base, buffer.type, buffer.count / parts, (int32_t)(buffer.count % parts), parts};
}

static inline bool layout_is_even(const block_layout *layout)
{
    return !layout->counts && !layout->listed;
}

/* Blocks that lie side by side in memory: any number if the layout is even, and otherwise one. */
static inline typed_buffer layout_span(const block_layout *layout, int32_t index, int32_t count)
{
    if (layout->listed)
        return layout->listed[index];
    int64_t start = index * layout->each + min64(index, layout->extra);
    int64_t elements = count * layout->each + clamp64(layout->extra - index, 0, count);
    if (layout->counts) {
        start = layout->displacements[index];
        elements = layout->counts[index];
    }
    return (typed_buffer){displaced(layout->base, start * layout->type->extent), elements, layout->type};
}

/* For a number that is less than one turn out. */
static inline int32_t ring_wrap(int32_t number, int32_t size)
{
    return number + (number < 0 ? size : 0) - (number >= size ? size : 0);
}

static inline int32_t layout_index(const block_layout *layout, int32_t block)
{
    return layout->parts == 1 ? 0 : ring_wrap(ring_wrap(block, layout->parts) - layout->origin, layout->parts);
}

static inline typed_buffer layout_block(const block_layout *layout, int32_t block)
{
    return layout_span(layout, layout_index(layout, block), 1);
}

static inline portion blocks_of(const block_layout *layout, int32_t first, int32_t count)
{
    return (portion){layout, first, count};
}

static inline portion block_of(const block_layout *layout, int32_t block)
{
    return (portion){layout, block, 1};
}

static inline portion all_of(const block_layout *layout)
{
    return (portion){layout, 0, layout ? layout->parts : 0};
}

/* Gives a portion's spans in order. Start with `*done` at 0. */
static inline bool portion_next(const portion *part, int32_t *done, typed_buffer *span)
{
    *done += *done & part->gap;
    if (*done >= part->count)
        return false;
    const block_layout *layout = part->layout;
    int32_t index = layout_index(layout, part->first + *done);
    int64_t count = layout_is_even(layout) ? min64(part->count - *done, layout->parts - index) : 1;
    if (part->gap)
        count = min64(count, part->gap - (*done & (part->gap - 1)));
    *span = layout_span(layout, index, (int32_t)count);
    *done += (int32_t)count;
    return true;
}

static inline int64_t portion_bytes(const portion *part)
{
    if (part->gap) {
        int64_t turn = 2 * (int64_t)part->gap;
        int64_t blocks = part->count / turn * part->gap + min64(part->count % turn, part->gap);
        return blocks * part->layout->each * part->layout->type->size;
    }
    int64_t bytes = 0;
    typed_buffer span;
    for (int32_t done = 0; portion_next(part, &done, &span);)
        bytes += buffer_bytes(&span);
    return bytes;
}

static inline int64_t layout_bytes(const block_layout *layout)
{
    portion all = all_of(layout);
    return portion_bytes(&all);
}

#endif
