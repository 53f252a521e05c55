/*
 * The particle pass. A chunk goes through several short loops, so that the processor can overlap many vectors of each.
 *
 * A shape's source defines gather_fields, scatter_currents and scatter_weight before it includes this; and
 * SHAPE_OFFSET, by which positions are lowered during the pass so that the shape's pieces meet on cells' faces.
 */
#ifndef MARTLET_PIC_CPU_PUSH_H
#define MARTLET_PIC_CPU_PUSH_H

#include "pic/cpu/crossings.h"

/* Each of three loops fetches a third of the next chunk, a little for each vector. */
SIMD_INLINE void prefetch_third(const particle_word *next, int third, int64_t v, int dims)
{
    if (v * FLOAT_LANES % MOST_LANES != 0)
        return;
    range columns = range_part((range){0, dims + 4}, third, 3);
    const particle_word *lines = next + columns.begin * CHUNK + v * FLOAT_LANES * range_size(columns);
    UNROLLED_FOR (line, range_size(columns), 3)
        __builtin_prefetch(lines + line * MOST_LANES, 0, 2);
}

SIMD_INLINE void interpolate(const push_request *request, const chunk_view *chunk, const particle_word *next, int dims,
                             chunk_notes *notes)
{
    for (int64_t v = 0; v < chunk->vectors; v++) {
        prefetch_third(next, 0, v, dims);
        words position[3];
        floats at[3];
        load_position(chunk, v, dims, position);
        place_in_cell(position, dims, at);
        gather_fields(request, (const uint32_t *)&notes->offsets[v], at, dims, notes->e[v], notes->b[v]);
    }
}

SIMD_INLINE double sum_kinetic(const push_request *request, const chunk_view *chunk, const chunk_notes *notes)
{
    floats sum = {0};
    for (int64_t v = 0; v < chunk->vectors; v++) {
        floats u[3] = {chunk->momentum[0][v], chunk->momentum[1][v], chunk->momentum[2][v]};
        kick(u, notes->e[v], request->species.first_kick);
        floats energy = kinetic_energy(u);
        sum += floats_where(live_lanes(chunk, v), request->species.weighted ? energy * chunk->weight[v] : energy);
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
                            prefetch_list *wanted, bool by_mean, int dims, chunk_notes *notes)
{
    for (int64_t v = 0; v < chunk->vectors; v++) {
        prefetch_third(next, 1, v, dims);
        prefetch_batch(wanted, v);
        floats u[3] = {chunk->momentum[0][v], chunk->momentum[1][v], chunk->momentum[2][v]};
        kick(u, notes->e[v], request->species.first_kick);
        rotate(u, notes->b[v], request->species.rotation, by_mean);
        kick(u, notes->e[v], request->species.second_kick);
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
            floats distance = floats_where(live_lanes(chunk, v), u[axis] * request->species.reach[axis] * slowness);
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

SIMD_INLINE void deposit_first_segments(const push_request *request, const chunk_view *chunk, const particle_word *next,
                                        int dims, const chunk_notes *notes)
{
    for (int64_t v = 0; v < chunk->vectors; v++) {
        prefetch_third(next, 2, v, dims);
        floats charge = request->species.weighted ? request->species.charge * chunk->weight[v]
                                                  : (floats){0} + request->species.charge;
        deposit_segment(request, &notes->offsets[v], notes->start[v], notes->move[v], 1, charge, dims);
    }
}

SIMD_INLINE void offset_positions(const chunk_view *chunk, int32_t offset, int dims)
{
    for (int64_t v = 0; offset != 0 && v < chunk->vectors; v++)
        EACH_AXIS (axis, dims)
            chunk->position[axis][v] += (uint32_t)offset;
}

/* With an offset, a particle can leave its tile without crossing a face, so all are looked at. */
SIMD_INLINE void undo_offset(const push_request *request, const chunk_view *chunk, int dims, push_outcome *outcome)
{
    offset_positions(chunk, SHAPE_OFFSET, dims);
    for (int64_t v = 0; SHAPE_OFFSET != 0 && request->moves && v < chunk->vectors; v++) {
        words end[3];
        load_position(chunk, v, dims, end);
        note_leavers(request, end, lane_numbers() + (int32_t)(chunk->first + v * FLOAT_LANES), live_lanes(chunk, v),
                     dims, outcome);
    }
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
        offset_positions(&chunk, -SHAPE_OFFSET, dims);
        find_cells(&tiling, &chunk, CELL_FLOATS, false, dims, notes.offsets);
        interpolate(&request, &chunk, next, dims, &notes);
        if (request.measures)
            outcome->kinetic += sum_kinetic(&request, &chunk, &notes);
        if (request.moves) {
            if (request.species.turns_by_mean)
                accelerate(&request, &chunk, next, wanted, true, dims, &notes);
            else
                accelerate(&request, &chunk, next, wanted, false, dims, &notes);
            move(&request, &chunk, dims, &notes);
            queue_crossings(&request, &chunk, dims, &notes, &queue);
            deposit_first_segments(&request, &chunk, next, dims, &notes);
            if (queue.count > CHUNK || c == chunks - 1)
                drain_queue(&request, &queue, dims, outcome);
        }
        undo_offset(&request, &chunk, dims, outcome);
    }
}

SIMD_INLINE floats moment_of(const push_request *request, const chunk_view *chunk, int64_t v)
{
    floats u[3] = {chunk->momentum[0][v], chunk->momentum[1][v], chunk->momentum[2][v]};
    floats value = request->species.weighted ? chunk->weight[v] : (floats){0} + 1;
    if (request->moment.momentum != MOMENT_NONE)
        value *= request->moment.momentum == MOMENT_ENERGY ? kinetic_energy(u)
                                                           : chunk->momentum[request->moment.momentum][v];
    if (request->moment.velocity != MOMENT_NONE)
        value *= chunk->momentum[request->moment.velocity][v] / lorentz_factor(u);
    return floats_where(live_lanes(chunk, v), value);
}

SIMD_INLINE void deposit_weights_in(const push_request *request, const particle_list *list, float *corners, int dims)
{
    for (int64_t c = 0; c < ceil_div(list->count, CHUNK); c++) {
        chunk_view chunk = view_chunk(list, c, dims);
        words offsets[VECTORS];
        offset_positions(&chunk, -SHAPE_OFFSET, dims);
        find_cells(request->tiling, &chunk, CORNERS, true, dims, offsets);
        for (int64_t v = 0; v < chunk.vectors; v++) {
            words position[3];
            floats at[3];
            load_position(&chunk, v, dims, position);
            place_in_cell(position, dims, at);
            scatter_weight(request->tiling, corners, (const uint32_t *)&offsets[v], at, moment_of(request, &chunk, v),
                           dims);
        }
        offset_positions(&chunk, SHAPE_OFFSET, dims);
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

#endif
