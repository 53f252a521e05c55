/* What passes between a tile and its neighbours, on this rank or in a message. */
#include "pic/cpu/state.h"

#include <string.h>

static const int64_t *parcel_label(const pic_state *state, int32_t index)
{
    const pic_parcel *parcel = &state->domain->parcels[INCOMING][index];
    return buffer_at(state->incoming[parcel->peer].fields, parcel->offset);
}

contribution contribution_from(const pic_state *state, const tile_source *source)
{
    const int *stride = state->domain->tiling->stride;
    const int *extent = source->taken.extent;
    if (source->tile >= 0)
        return (contribution){last_publication(state, source->tile)->field + source->given_first,
                              {stride[0], stride[1], stride[2]}};
    if (source->parcel < 0)
        return (contribution){0};
    const char *nodes =
        (const char *)parcel_label(state, source->parcel) + parcel_label_bytes(state->deck->species_count);
    return (contribution){(const node_values *)nodes, {1, extent[0], extent[0] * extent[1]}};
}

static void add_contribution(const tile_visit *visit, const tile_source *source)
{
    contribution given = contribution_from(visit->state, source);
    if (given.nodes)
        visit->state->on_fields->add_region(visit->box.tiling, given.nodes, given.stride, source->taken,
                                            visit->space->sums);
}

/* Along a periodic axis that the tile spans alone, adds each guard layer to the layer that it stands for, and copies
 * back. */
static void wrap_onto_itself(const pic_tiling *tiling, int axis, int size, node_values *sums)
{
    box_region layer = tiling_whole_box(tiling);
    layer.extent[axis] = 1;
    int guard = tiling->guard[axis];
    for (int copying = 0; copying < 2; copying++) {
        for (int at = 0; at < tiling->box[axis]; at++) {
            int home = guard + ((at - guard) % size + size) % size;
            node_values *from = sums + (int64_t)(copying ? home : at) * tiling->stride[axis];
            node_values *to = sums + (int64_t)(copying ? at : home) * tiling->stride[axis];
            if (home == at)
                continue;
            FOR_EACH_ROW (tiling, layer, first)
                for (int node = first; node < first + layer.extent[0]; node++)
                    to[node] = copying ? from[node] : to[node] + from[node];
        }
    }
}

void gather_field(const tile_visit *visit)
{
    const pic_tiling *tiling = visit->box.tiling;
    memset(visit->space->sums, 0, tiling->box_nodes * sizeof(node_values));
    for (int direction = 0; direction < DIRECTIONS; direction++)
        add_contribution(visit, &visit->place->sources[direction]);
    for (int axis = 0; axis < tiling->dims; axis++)
        if (tiling_wraps(tiling, axis))
            wrap_onto_itself(tiling, axis, visit->place->shape.size[axis], visit->space->sums);
    visit->state->on_fields->split_components(&visit->box, visit->space->sums);
}

arrivals arrivals_from(const pic_state *state, const domain_tile *place, int direction, int species)
{
    const tile_source *source = &place->sources[direction];
    const particle_word *rows = NULL;
    const int64_t *start = (const int64_t[2]){0};
    if (source->tile >= 0) {
        const publication *published = last_publication(state, source->tile);
        rows = published->rows;
        start = &published->starts[species * DIRECTIONS + direction_opposite(direction)];
    } else if (source->parcel >= 0) {
        rows = state->incoming[state->domain->parcels[INCOMING][source->parcel].peer].particles.host;
        start = parcel_label(state, source->parcel) + species;
    }
    return start[1] > start[0] ? (arrivals){rows + start[0], start[1] - start[0]} : (arrivals){0};
}

martlet_status take_arrivals(const tile_visit *visit, int species)
{
    chunk_pool *pool = pool_of(visit->state, species);
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        arrivals found = arrivals_from(visit->state, visit->place, direction, species);
        if (found.words == 0)
            continue;
        uint32_t shift[3];
        for (int axis = 0; axis < 3; axis++)
            shift[axis] = arrival_shift(&visit->place->shape, direction, axis);
        MARTLET_TRY(list_append(&visit->tile->species[species], pool, found.rows, found.words / pool->columns,
                                pool->columns, shift));
    }
    return MARTLET_OK;
}

static inline void copy_leavers(const particle_list *list, const push_outcome *outcome, int dims, int64_t *next,
                                particle_word *rows, int columns)
{
    const leaver_columns leavers = outcome->leavers;
    for (int64_t i = 0, count = outcome->leaver_count; i < count; i++) {
        const particle_word *stored = list_at(list, leavers.index[i]);
        particle_word *row = rows + next[leavers.direction[i]];
        next[leavers.direction[i]] += columns;
        for (int64_t column = 0; column < columns; column++)
            row[column].position =
                column < 3 && column < dims ? (uint32_t)leavers.position[column][i] : stored[column * CHUNK].position;
    }
}

martlet_status momentum_has_overflowed(const deck_species *species)
{
    return MARTLET_FAIL(MARTLET_FAILED, "a particle of %s has a momentum that is NaN or has overflowed", species->name);
}

/* A counting sort by direction. */
static martlet_status publish_leavers(const tile_visit *visit, int species, const push_outcome *outcome)
{
    int columns = pool_of(visit->state, species)->columns;
    int64_t *starts = visit->output->starts + (int64_t)species * DIRECTIONS;
    int64_t next[DIRECTION_GONE + 1] = {0};
    MARTLET_TRY(
        MEMORY_GROW(visit->output->rows, &visit->output->row_room, starts[0] + outcome->leaver_count * columns));
    for (int64_t i = 0; i < outcome->leaver_count; i++) {
        if (outcome->leavers.direction[i] < 0)
            return momentum_has_overflowed(&visit->state->deck->species[species]);
        next[outcome->leavers.direction[i]]++;
    }
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        starts[direction + 1] = starts[direction] + next[direction] * columns;
        next[direction] = starts[direction];
    }
    next[DIRECTION_GONE] = starts[DIRECTIONS]; /* past the end, where nobody looks */
    WITH_CONSTANT_COLUMNS(columns, copy_leavers, &visit->tile->species[species], outcome, visit->box.tiling->dims, next,
                          visit->output->rows);
    return MARTLET_OK;
}

/* They leave the list even on failure, so that the passes until it is noticed stay within the box. */
martlet_status send_leavers(const tile_visit *visit, int species, const push_outcome *outcome)
{
    int64_t *starts = visit->output->starts + (int64_t)species * DIRECTIONS;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        starts[direction + 1] = starts[0];
    if (outcome->leaver_count == 0)
        return MARTLET_OK;
    martlet_status status = publish_leavers(visit, species, outcome);
    list_remove(&visit->tile->species[species], pool_of(visit->state, species), outcome->leavers.index,
                outcome->leaver_count);
    return status;
}
