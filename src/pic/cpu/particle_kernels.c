/*
 * The particle pass. Compiled once for each instruction set.
 *
 * A chunk goes through several short loops, so that the processor can overlap many vectors of each. Every particle
 * deposits, without a branch, up to a relay point on the edge of its cell. Those that go on are packed into a queue,
 * and deposit the rest of their move in full vectors.
 */
#include "node/simd_float.h"
#include "pic/cpu/microkernels.h"

typedef floats real;
#define real_sqrt floats_sqrt
#define PHYSICS SIMD_INLINE
#include "pic/physics.h"

#define EACH_AXIS(axis, dims) UNROLLED_FOR (axis, dims, 3)

enum { VECTORS = CHUNK / FLOAT_LANES, QUEUE_ROOM = 2 * CHUNK + FLOAT_LANES };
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
static void fill_spare_lanes(const push_request *request, const particle_list *list)
{
    int64_t columns = request->tiling->dims + 3 + request->weighted;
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

/* Particles that have crossed into another cell: where they end, and how much of their move is still to deposit. */
typedef struct {
    _Alignas(CACHE_LINE) uint32_t end[3][QUEUE_ROOM];
    float rest[3][QUEUE_ROOM], weight[QUEUE_ROOM];
    int32_t index[QUEUE_ROOM];
    int64_t count;
} crossing_queue;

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

/* Each of three loops fetches a third of the next chunk, a little for each vector. */
SIMD_INLINE void prefetch_third(const particle_word *next, int third, int64_t v, int dims)
{
    if (v * FLOAT_LANES % MOST_LANES != 0)
        return;
    int64_t lines = (dims + 4 + 2 - third) / 3;
    int64_t before = third == 0 ? 0 : third == 1 ? (dims + 6) / 3 : dims + 4 - lines;
    UNROLLED_FOR (line, lines, 3)
        __builtin_prefetch(next + before * CHUNK + v * FLOAT_LANES * lines + line * MOST_LANES, 0, 2);
}

SIMD_INLINE void interpolate(const push_request *request, const chunk_view *chunk, const particle_word *next, int dims,
                             chunk_notes *notes)
{
    for (int64_t v = 0; v < chunk->vectors; v++) {
        prefetch_third(next, 0, v, dims);
        const uint32_t *offsets = (const uint32_t *)&notes->offsets[v];
        floats record[CELL_FLOATS];
        records_load(request->cells, offsets, 8, record);
        if (dims > 1)
            records_load(request->cells + 8, offsets, 8, record + 8);
        if (dims > 2)
            records_load(request->cells + CELL_LAST_QUAD, offsets, 4, record + CELL_LAST_QUAD);
        words position[3];
        floats at[3];
        load_position(chunk, v, dims, position);
        place_in_cell(position, dims, at);
        interpolate_fields(dims, record, at, notes->e[v], notes->b[v]);
    }
}

SIMD_INLINE double sum_kinetic(const push_request *request, const chunk_view *chunk, const chunk_notes *notes)
{
    floats sum = {0};
    for (int64_t v = 0; v < chunk->vectors; v++) {
        floats u[3] = {chunk->momentum[0][v], chunk->momentum[1][v], chunk->momentum[2][v]};
        kick(u, notes->e[v], request->first_kick);
        floats energy = kinetic_energy(u);
        sum += floats_where(live_lanes(chunk, v), request->weighted ? energy * chunk->weight[v] : energy);
    }
    return floats_sum(sum);
}

SIMD_INLINE void prefetch_batch(prefetch_list *wanted, int64_t v)
{
    if (v * FLOAT_LANES % MOST_LANES != 0 || wanted->next >= wanted->end)
        return;
    UNROLL
    for (int i = 0; i < PREFETCH_BATCH; i++)
        __builtin_prefetch(wanted->next[i], 0, 2);
    wanted->next += PREFETCH_BATCH;
}

SIMD_INLINE void accelerate(const push_request *request, const chunk_view *chunk, const particle_word *next,
                            prefetch_list *wanted, int dims, chunk_notes *notes)
{
    for (int64_t v = 0; v < chunk->vectors; v++) {
        prefetch_third(next, 1, v, dims);
        prefetch_batch(wanted, v);
        floats u[3] = {chunk->momentum[0][v], chunk->momentum[1][v], chunk->momentum[2][v]};
        kick(u, notes->e[v], request->first_kick);
        rotate(u, notes->b[v], request->rotation);
        kick(u, notes->e[v], request->second_kick);
        EACH_AXIS (axis, 3)
            chunk->momentum[axis][v] = u[axis];
    }
}

/* Also lists, without a branch, the vectors in which a particle changes cell. */
SIMD_INLINE void move(const push_request *request, const chunk_view *chunk, int dims, chunk_notes *notes)
{
    int64_t crossings = 0;
    for (int64_t v = 0; v < chunk->vectors; v++) {
        floats u[3] = {chunk->momentum[0][v], chunk->momentum[1][v], chunk->momentum[2][v]};
        floats slowness = 1 / lorentz_factor(u);
        words changed = {0};
        EACH_AXIS (axis, 3) {
            floats distance = floats_where(live_lanes(chunk, v), u[axis] * request->reach[axis] * slowness);
            if (axis < dims) {
                ints step = floats_round(distance);
                words start = notes->start[v][axis] = chunk->position[axis][v];
                chunk->position[axis][v] = start + (words)step;
                changed |= start ^ (start + (words)step);
                distance = floats_from(step);
            }
            notes->move[v][axis] = distance;
        }
        notes->crossing[crossings] = (uint8_t)v;
        crossings += ints_mask(cell_of(changed)) != 0;
    }
    notes->crossing_count = crossings;
}

/*
 * What is left of a move after its relay point, which lies on each face that the particle has crossed. Along the other
 * axes it is as far as the particle had come by then, so a move across one face keeps its straight line; across more,
 * it is a zigzag (Umeda's). Returns which lanes have crossed.
 */
SIMD_INLINE ints rest_after_relay(const words *start, const words *end, const floats *move, int dims, floats *rest)
{
    ints crossed[3];
    ints any = {0};
    floats beyond_faces = {0};
    floats across_faces = (floats){0} + 1e-3F; /* so that a particle that stays has no rest */
    EACH_AXIS (axis, dims) {
        ints reached = (ints)(end[axis] - (start[axis] & -(uint32_t)POSITION_ONE));
        crossed[axis] = (ints)((words)reached >= POSITION_ONE);
        any |= crossed[axis];
        rest[axis] = floats_from(reached - ints_min(ints_max(reached, (ints){0}), (ints){0} + POSITION_ONE));
        beyond_faces += floats_abs(rest[axis]);
        across_faces += floats_where(crossed[axis], floats_abs(move[axis]));
    }
    floats late = beyond_faces / across_faces;
    EACH_AXIS (axis, 3) {
        floats straight = late * move[axis];
        rest[axis] = axis < dims ? (floats)ints_select(crossed[axis], (ints)rest[axis], (ints)straight) : straight;
    }
    return any;
}

/* `move` is in position units. It starts at `position` if `sense` is 1, and ends there if it is -1. */
SIMD_INLINE void deposit_segment(const push_request *request, const words *offsets, const words *position,
                                 const floats *move, float sense, floats charge, int dims)
{
    floats middle[3];
    floats in_cells[3];
    floats currents[12];
    place_in_cell(position, dims, middle);
    EACH_AXIS (axis, 3) {
        in_cells[axis] = move[axis] * position_unit;
        if (axis < dims)
            middle[axis] += 0.5F * sense * in_cells[axis];
    }
    segment_currents(dims, middle, in_cells, charge, currents);
    records_add(request->cells + CELL_CURRENTS, (const uint32_t *)offsets, cell_currents(dims), currents);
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
        unsigned mask = ints_mask(rest_after_relay(notes->start[v], end, notes->move[v], dims, rest));
        ints plan = compress_plan(mask);
        EACH_AXIS (axis, dims)
            compress_store(&queue->end[axis][count], (ints)end[axis], plan);
        EACH_AXIS (axis, 3) {
            compress_store(&queue->rest[axis][count], (ints)rest[axis], plan);
            notes->move[v][axis] -= rest[axis];
        }
        compress_store(&queue->index[count], lane_numbers() + (int32_t)(chunk->first + v * FLOAT_LANES), plan);
        if (request->weighted)
            compress_store(&queue->weight[count], (ints)chunk->weight[v], plan);
        count += __builtin_popcount(mask);
    }
    queue->count = count;
}

SIMD_INLINE void deposit_first_segments(const push_request *request, const chunk_view *chunk, const particle_word *next,
                                        int dims, const chunk_notes *notes)
{
    for (int64_t v = 0; v < chunk->vectors; v++) {
        prefetch_third(next, 2, v, dims);
        floats charge = request->weighted ? request->charge * chunk->weight[v] : (floats){0} + request->charge;
        deposit_segment(request, &notes->offsets[v], notes->start[v], notes->move[v], 1, charge, dims);
    }
}

/*
 * Each end shifts a position by its own size: the sender for a move upwards, and the receiver for one downwards. Along
 * an axis that the tile spans alone, the sender does both.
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
        bool wraps = request->tiling->tiles[axis] == 1;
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
        note_leavers(request, end[v], ((ints *)queue->index)[v], live, dims, outcome);
    }
    for (int64_t v = 0; v < vectors; v++) {
        ints live = lane_numbers() < (int32_t)(queue->count - v * FLOAT_LANES);
        floats rest[3];
        EACH_AXIS (axis, 3)
            rest[axis] = floats_where(live, ((floats *)queue->rest[axis])[v]);
        floats weight = request->weighted ? floats_where(live, ((floats *)queue->weight)[v]) : (floats){0} + 1;
        deposit_segment(request, &offsets[v], end[v], rest, -1, request->charge * weight, dims);
    }
    queue->count = 0;
}

SIMD_INLINE void push_in(const push_request *given, const particle_list *list, prefetch_list *wanted,
                         push_outcome *outcome, int dims)
{
    /* Copies that the stores of particles cannot alias. */
    const pic_tiling tiling = *given->tiling;
    push_request request = *given;
    request.tiling = &tiling;
    chunk_notes notes;
    crossing_queue queue;
    queue.count = 0;
    int64_t chunks = ceil_div(list->count, CHUNK);
    for (int64_t c = 0; c < chunks; c++) {
        chunk_view chunk = view_chunk(list, c, dims);
        const particle_word *next = list->chunks[min64(c + 1, chunks - 1)];
        find_cells(&tiling, &chunk, CELL_FLOATS, false, dims, notes.offsets);
        interpolate(&request, &chunk, next, dims, &notes);
        if (request.measures)
            outcome->kinetic += sum_kinetic(&request, &chunk, &notes);
        if (!request.moves)
            continue;
        accelerate(&request, &chunk, next, wanted, dims, &notes);
        move(&request, &chunk, dims, &notes);
        queue_crossings(&request, &chunk, dims, &notes, &queue);
        deposit_first_segments(&request, &chunk, next, dims, &notes);
        if (queue.count > CHUNK || c == chunks - 1)
            drain_queue(&request, &queue, dims, outcome);
    }
}

SIMD_INLINE void deposit_weights_in(const push_request *request, const particle_list *list, float *corners, int dims)
{
    for (int64_t c = 0; c < ceil_div(list->count, CHUNK); c++) {
        chunk_view chunk = view_chunk(list, c, dims);
        words offsets[VECTORS];
        find_cells(request->tiling, &chunk, CORNERS, true, dims, offsets);
        for (int64_t v = 0; v < chunk.vectors; v++) {
            words position[3];
            floats at[3];
            floats weights[12];
            load_position(&chunk, v, dims, position);
            place_in_cell(position, dims, at);
            corner_weights(at,
                           floats_where(live_lanes(&chunk, v), request->weighted ? chunk.weight[v] : (floats){0} + 1),
                           weights);
            records_add(corners, (const uint32_t *)&offsets[v], CORNERS, weights);
        }
    }
}

#define WITH_CONSTANT_DIMS(dims, function, ...) \
    ((dims) == 3 ? function(__VA_ARGS__, 3) : (dims) == 2 ? function(__VA_ARGS__, 2) : function(__VA_ARGS__, 1))

static void push(const push_request *request, const particle_list *list, prefetch_list *wanted, push_outcome *outcome)
{
    fill_spare_lanes(request, list);
    WITH_CONSTANT_DIMS(request->tiling->dims, push_in, request, list, wanted, outcome);
}

static void deposit_weights(const push_request *request, const particle_list *list, float *corners)
{
    fill_spare_lanes(request, list);
    WITH_CONSTANT_DIMS(request->tiling->dims, deposit_weights_in, request, list, corners);
}

const particle_kernels ISA_NAMED(pic_particle_kernels) = {push, deposit_weights};
