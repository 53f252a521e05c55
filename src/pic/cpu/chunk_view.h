/* A chunk of particles as vectors, and their places in the box. For sources compiled once for each instruction set. */
#ifndef MARTLET_PIC_CPU_CHUNK_VIEW_H
#define MARTLET_PIC_CPU_CHUNK_VIEW_H

#include "node/simd_float.h"
#include "pic/cpu/microkernels.h"

typedef floats real;
typedef ints truth;
#define real_sqrt floats_sqrt
#define real_abs floats_abs
#define real_select(condition, yes, no) ((floats)ints_select(condition, (ints)(yes), (ints)(no)))
#define PHYSICS SIMD_INLINE
#include "pic/physics.h"

#define EACH_AXIS(axis, dims) UNROLLED_FOR (axis, dims, 3)

enum { VECTORS = CHUNK / FLOAT_LANES };
static const float position_unit = 1.0F / POSITION_ONE;

/* A chunk's columns, as vectors. */
typedef struct {
    words (*position)[VECTORS];
    floats (*momentum)[VECTORS];
    floats *weight;
    int64_t first, count, vectors;
} chunk_view;

SIMD_INLINE chunk_view view_chunk(const particle_list *list, int64_t chunk, int dims)
{
    words(*columns)[VECTORS] = (words(*)[VECTORS])list->chunks[chunk];
    int64_t count = min64(CHUNK, list->count - chunk * CHUNK);
    return (chunk_view){columns, (floats(*)[VECTORS])(columns + dims), (floats *)(columns + dims + 3), chunk * CHUNK,
                        count,   ceil_div(count, FLOAT_LANES)};
}

SIMD_INLINE ints live_lanes(const chunk_view *chunk, int64_t v)
{
    return lane_numbers() < (int32_t)(chunk->count - v * FLOAT_LANES);
}

/* The last vector's spare lanes are computed like the rest and masked, so they must hold a real particle's values. */
static inline void fill_spare_lanes(const push_request *request, const particle_list *list)
{
    int64_t columns = request->tiling->dims + 3 + request->species.weighted;
    particle_word *last = list_at(list, list->count - 1);
    for (int64_t lane = 1; (list->count - 1 + lane) % FLOAT_LANES != 0; lane++)
        for (int64_t column = 0; column < columns; column++)
            last[column * CHUNK + lane] = last[column * CHUNK];
}

SIMD_INLINE ints cell_of(words position)
{
    return (ints)(position >> POSITION_BITS);
}

SIMD_INLINE ints within_cell(words position)
{
    return (ints)(position & (POSITION_ONE - 1));
}

/* After a move, a NaN may have sent a particle anywhere, so its cell is held within the box. */
SIMD_INLINE words record_offsets(const pic_tiling *tiling, const words *position, int pitch, bool moved, int dims)
{
    ints offsets = {0};
    EACH_AXIS (axis, dims) {
        ints cell = cell_of(position[axis]);
        offsets +=
            (moved ? ints_min(cell, (ints){0} + (tiling->box[axis] - 2)) : cell) * (tiling->stride[axis] * pitch);
    }
    return (words)offsets;
}

SIMD_INLINE void load_position(const chunk_view *chunk, int64_t v, int dims, words *position)
{
    EACH_AXIS (axis, dims)
        position[axis] = chunk->position[axis][v];
}

SIMD_INLINE void place_in_cell(const words *position, int dims, floats *at)
{
    EACH_AXIS (axis, 3)
        at[axis] = axis < dims ? floats_from(within_cell(position[axis])) * position_unit : (floats){0};
}

SIMD_INLINE void find_cells(const pic_tiling *tiling, const chunk_view *chunk, int pitch, bool moved, int dims,
                            words *offsets)
{
    for (int64_t v = 0; v < chunk->vectors; v++) {
        words position[3];
        load_position(chunk, v, dims, position);
        offsets[v] = record_offsets(tiling, position, pitch, moved, dims);
    }
}

/* What one loop over a chunk leaves for the next. */
typedef struct {
    words offsets[VECTORS];
    union { /* the fields are done with before the move begins, and the level 1 cache is short of room */
        struct {
            floats e[VECTORS][3], b[VECTORS][3];
        };
        struct {
            floats move[VECTORS][3]; /* in position units */
            words start[VECTORS][3];
        };
    };
    uint8_t crossing[VECTORS];
    int64_t crossing_count;
} chunk_notes;

#endif
