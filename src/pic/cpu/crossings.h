/*
 * Moves that leave their cell. Each is cut at a relay point on the cell's edge, so that every particle can deposit its
 * first segment without a branch. The second segments are packed into a queue, and deposited in full vectors.
 * Part of push.h.
 */
#ifndef MARTLET_PIC_CPU_CROSSINGS_H
#define MARTLET_PIC_CPU_CROSSINGS_H

#include "pic/cpu/chunk_view.h"

enum { QUEUE_ROOM = 2 * CHUNK + FLOAT_LANES };

/* Particles that have crossed into another cell: where they end, and how much of their move is still to deposit. */
typedef struct {
    _Alignas(CACHE_LINE) uint32_t end[3][QUEUE_ROOM];
    float rest[3][QUEUE_ROOM], weight[QUEUE_ROOM];
    int32_t index[QUEUE_ROOM];
    int64_t count;
} crossing_queue;

/* Gives what is left of each move after its relay point, and returns which lanes have crossed a face. */
SIMD_INLINE ints find_crossings(const words *start, const words *end, const floats *move, int dims, floats *rest)
{
    ints crossed[3];
    ints any = {0};
    EACH_AXIS (axis, dims) {
        ints reached = (ints)(end[axis] - (start[axis] & -(uint32_t)POSITION_ONE));
        crossed[axis] = (ints)((words)reached >= POSITION_ONE);
        any |= crossed[axis];
        rest[axis] = floats_from(reached - ints_min(ints_max(reached, (ints){0}), (ints){0} + POSITION_ONE));
    }
    rest_after_relay(dims, crossed, move, rest);
    return any;
}

/* `move` is in position units. It starts at `position` if `sense` is 1, and ends there if it is -1. */
SIMD_INLINE void deposit_segment(const push_request *request, const words *offsets, const words *position,
                                 const floats *move, float sense, floats charge, int dims)
{
    floats middle[3];
    floats in_cells[3];
    place_in_cell(position, dims, middle);
    EACH_AXIS (axis, 3) {
        in_cells[axis] = move[axis] * position_unit;
        if (axis < dims)
            middle[axis] += 0.5F * sense * in_cells[axis];
    }
    scatter_currents(request, (const uint32_t *)offsets, middle, in_cells, charge, dims);
}

/* Cuts the moves of the vectors that have a crossing at their relay points, and queues the rest. */
SIMD_INLINE void queue_crossings(const push_request *request, const chunk_view *chunk, int dims, chunk_notes *notes,
                                 crossing_queue *queue)
{
    int64_t count = queue->count;
    for (int64_t i = 0; i < notes->crossing_count; i++) {
        int64_t v = notes->crossing[i];
        words end[3];
        floats rest[3];
        load_position(chunk, v, dims, end);
        unsigned mask = ints_mask(find_crossings(notes->start[v], end, notes->move[v], dims, rest));
        ints plan = compress_plan(mask);
        EACH_AXIS (axis, dims)
            compress_store(&queue->end[axis][count], (ints)end[axis], plan);
        EACH_AXIS (axis, 3) {
            compress_store(&queue->rest[axis][count], (ints)rest[axis], plan);
            notes->move[v][axis] -= rest[axis];
        }
        compress_store(&queue->index[count], lane_numbers() + (int32_t)(chunk->first + v * FLOAT_LANES), plan);
        if (request->species.weighted)
            compress_store(&queue->weight[count], (ints)chunk->weight[v], plan);
        count += __builtin_popcount(mask);
    }
    queue->count = count;
}

/*
 * Each end shifts a position by its own size: the sender for a move upwards, and the receiver for one downwards. Along
 * a periodic axis that the tile spans alone, the sender does both.
 */
SIMD_INLINE void note_leavers(const push_request *request, const words *end, ints index, ints live, int dims,
                              push_outcome *outcome)
{
    ints outside = {0};
    ints lost = {0};
    ints direction = (ints){0} + DIRECTION_SELF;
    words sent[3];
    EACH_AXIS (axis, dims) {
        int32_t size = request->shape->size[axis];
        ints cell = cell_of(end[axis]) - request->tiling->guard[axis];
        ints along = (cell < 0) - (cell >= size); /* true is -1 */
        bool wraps = request->tiling->tiles[axis] == 1 && request->tiling->periodic[axis];
        outside |= along;
        lost |= (ints)((words)(cell + 1) > (uint32_t)size + 1);
        direction += along * (wraps ? 0 : axis == 0 ? 1 : axis == 1 ? 3 : 9);
        sent[axis] = end[axis] - (words)(wraps ? along : ints_max(along, (ints){0})) * ((uint32_t)size * POSITION_ONE);
    }
    unsigned mask = ints_mask(outside & live);
    ints plan = compress_plan(mask);
    int64_t count = outcome->leaver_count;
    compress_store(outcome->leavers.index + count, index, plan);
    compress_store(outcome->leavers.direction + count, direction | lost, plan);
    EACH_AXIS (axis, dims)
        compress_store(outcome->leavers.position[axis] + count, (ints)sent[axis], plan);
    outcome->leaver_count = count + __builtin_popcount(mask);
}

/* Deposits the rest of each queued move, and notes who has left the tile. Spare lanes get no move and no weight. */
SIMD_INLINE void drain_queue(const push_request *request, crossing_queue *queue, int dims, push_outcome *outcome)
{
    int64_t vectors = ceil_div(queue->count, FLOAT_LANES);
    words offsets[QUEUE_ROOM / FLOAT_LANES];
    words end[QUEUE_ROOM / FLOAT_LANES][3];
    for (int64_t v = 0; v < vectors; v++) {
        EACH_AXIS (axis, dims)
            end[v][axis] = ((words *)queue->end[axis])[v];
        ints live = lane_numbers() < (int32_t)(queue->count - v * FLOAT_LANES);
        offsets[v] = record_offsets(request->tiling, end[v], CELL_FLOATS, true, dims) & (words)live;
        if (SHAPE_OFFSET == 0)
            note_leavers(request, end[v], ((ints *)queue->index)[v], live, dims, outcome);
    }
    for (int64_t v = 0; v < vectors; v++) {
        ints live = lane_numbers() < (int32_t)(queue->count - v * FLOAT_LANES);
        floats rest[3];
        EACH_AXIS (axis, 3)
            rest[axis] = floats_where(live, ((floats *)queue->rest[axis])[v]);
        floats weight = request->species.weighted ? floats_where(live, ((floats *)queue->weight)[v]) : (floats){0} + 1;
        deposit_segment(request, &offsets[v], end[v], rest, -1, request->species.charge * weight, dims);
    }
    queue->count = 0;
}

#endif
