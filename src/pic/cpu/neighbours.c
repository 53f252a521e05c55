/* What passes between a tile and its neighbours, on this rank or in a message. */
#include "pic/cpu/state.h"

#include <string.h>

static const int64_t *parcel_label(const pic_state *state, int32_t index)
{
    const pic_parcel *parcel = &state->domain->parcels[INCOMING][index];
    return buffer_at(state->incoming[parcel->peer].fields, parcel->offset);
}

static void add_contribution(const tile_visit *visit, const tile_source *source)
{
    const pic_state *state = visit->state;
    const pic_tiling *tiling = visit->box.tiling;
    if (source->tile >= 0) {
        const node_values *nodes = last_publication(visit, source->tile)->field + source->given_first;
        state->on_fields->add_region(tiling, nodes, tiling->stride, source->taken, visit->space->sums);
    } else if (source->parcel >= 0) {
        const char *nodes = (const char *)parcel_label(state, source->parcel) + parcel_label_bytes(state->deck->species_count);
        const int *extent = source->taken.extent;
        int dense[] = {1, extent[0], extent[0] * extent[1]};
        state->on_fields->add_region(tiling, (const node_values *)nodes, dense, source->taken, visit->space->sums);
    }
}

/* Along an axis that the tile spans alone, adds each guard layer to the layer that it stands for, and copies back. */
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
        if (tiling->tiles[axis] == 1)
            wrap_onto_itself(tiling, axis, visit->place->shape.size[axis], visit->space->sums);
    visit->state->on_fields->split_components(&visit->box, visit->space->sums);
}

typedef struct {
    const particle_word *rows;
    int64_t words;
} arrivals;

static arrivals arrivals_from(const tile_visit *visit, int direction, int species)
{
    const pic_state *state = visit->state;
    const tile_source *source = &visit->place->sources[direction];
    const particle_word *rows = NULL;
    const int64_t *start = (const int64_t[2]){0};
    if (source->tile >= 0) {
        const publication *published = last_publication(visit, source->tile);
        rows = published->rows;
        start = &published->starts[species * DIRECTIONS + direction_opposite(direction)];
    } else if (source->parcel >= 0) {
        rows = state->incoming[state->domain->parcels[INCOMING][source->parcel].peer].particles.host;
        start = parcel_label(state, source->parcel) + species;
    }
    return start[1] > start[0] ? (arrivals){rows + start[0], start[1] - start[0]} : (arrivals){0};
}

/* Each end shifts a position by its own size: the sender for a move upwards, and the receiver for one downwards. */
martlet_status take_arrivals(const tile_visit *visit, int species)
{
    chunk_pool *pool = pool_of(visit->state, species);
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        arrivals found = arrivals_from(visit, direction, species);
        if (found.words == 0)
            continue;
        uint32_t shift[3];
        for (int axis = 0; axis < 3; axis++)
            shift[axis] =
                direction_along(direction, axis) > 0 ? (uint32_t)visit->place->shape.size[axis] * POSITION_ONE : 0;
        MARTLET_TRY(list_append(&visit->tile->species[species], pool, found.rows, found.words / pool->columns,
                                pool->columns, shift));
    }
    return MARTLET_OK;
}

/* Brings a leaver's position into the form that it travels in. Returns its direction, or -1 if it is beyond the guards.
 */
static int address_leaver(const pic_tiling *tiling, const tile_shape *shape, particle_word *stored)
{
    int direction = DIRECTION_SELF;
    bool lost = false;
    for (int64_t axis = 0, step = 1; axis < tiling->dims; axis++, step *= 3) {
        uint32_t *position = &stored[axis * CHUNK].position;
        int cell = (int)(*position >> POSITION_BITS) - tiling->guard[axis];
        int along = (cell >= shape->size[axis]) - (cell < 0);
        bool wraps = tiling->tiles[axis] == 1;
        lost |= cell < -1 || cell > shape->size[axis];
        *position -= (uint32_t)(wraps || along > 0 ? along * shape->size[axis] : 0) * POSITION_ONE;
        direction += wraps ? 0 : along * (int)step;
    }
    return lost ? -1 : direction;
}

/* A counting sort by direction. */
static martlet_status publish_leavers(const tile_visit *visit, int species, int64_t count)
{
    const tile_workspace *space = visit->space;
    const particle_list *list = &visit->tile->species[species];
    int columns = pool_of(visit->state, species)->columns;
    int64_t *starts = visit->output->starts + (int64_t)species * DIRECTIONS;
    int64_t next[DIRECTIONS] = {0};
    MARTLET_TRY(MEMORY_GROW(visit->output->rows, &visit->output->row_room, starts[0] + count * columns));
    MARTLET_TRY(MEMORY_GROW(visit->space->directions, &visit->space->direction_room, count));
    for (int64_t i = 0; i < count; i++) {
        int direction = address_leaver(visit->box.tiling, &visit->place->shape, list_at(list, space->leavers[i]));
        if (direction < 0)
            return MARTLET_FAIL(MARTLET_FAILED, "a particle of %s has a momentum that is NaN or has overflowed",
                                visit->state->deck->species[species].name);
        space->directions[i] = (uint8_t)direction;
        next[direction] += columns;
    }
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        starts[direction + 1] = starts[direction] + next[direction];
        next[direction] = starts[direction];
    }
    for (int64_t i = 0; i < count; i++) {
        list_read(list, space->leavers[i], columns, visit->output->rows + next[space->directions[i]]);
        next[space->directions[i]] += columns;
    }
    return MARTLET_OK;
}

/* They leave the list even on failure, so that the passes until it is noticed stay within the box. */
martlet_status send_leavers(const tile_visit *visit, int species, int64_t count)
{
    int64_t *starts = visit->output->starts + (int64_t)species * DIRECTIONS;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        starts[direction + 1] = starts[0];
    if (count == 0)
        return MARTLET_OK;
    martlet_status status = publish_leavers(visit, species, count);
    list_remove(&visit->tile->species[species], pool_of(visit->state, species), visit->space->leavers, count);
    return status;
}
