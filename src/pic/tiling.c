#include "pic/tiling.h"

#include <math.h>

/*
 * A tile's cells should stay in the level 1 cache, and its particles in level 2 until those that left have been taken
 * out. Very full tiles are made smaller, which also leaves small grids enough of them to share out.
 */
static int64_t preferred_side(const pic_deck *deck)
{
    static const int sides[] = {64, 16, 8};
    const double most_particles = 1 << 17;
    double per_cell = 1;
    for (int i = 0; i < deck->species_count; i++)
        per_cell += (double)deck->species[i].per_cell;
    return clamp64((int64_t)pow(most_particles / per_cell, 1.0 / deck->dims), sides[deck->dims - 1] / 4 + 2,
                   sides[deck->dims - 1]);
}

pic_tiling tiling_create(const pic_deck *deck, int guard)
{
    pic_tiling tiling = {.dims = deck->dims, .tile_count = 1, .box_nodes = 1};
    for (int axis = 0; axis < 3; axis++) {
        bool used = axis < deck->dims;
        int64_t cells = deck->cells[axis];
        int64_t side = used && deck->grid.tile.count ? (int64_t)deck->grid.tile.values[axis] : preferred_side(deck);
        tiling.cells[axis] = cells;
        tiling.periodic[axis] = deck_is_periodic(deck, axis);
        /* No tile is so thin that the boxes on its two sides overlap. */
        tiling.tiles[axis] = clamp64(ceil_div(cells, side), 1, max64(cells / (2 * guard + 1), 1));
        tiling.guard[axis] = used ? guard : 0;
        tiling.box[axis] = used ? (int)ceil_div(cells, tiling.tiles[axis]) + 2 * guard + 1 : 1;
        tiling.stride[axis] = used ? tiling.box_nodes : 0;
        tiling.box_nodes *= tiling.box[axis];
        tiling.tile_count *= tiling.tiles[axis];
    }
    return tiling;
}

static int64_t shift_after(const pic_tiling *tiling, int64_t turns)
{
    int64_t columns = tiling->tiles[0];
    return turns / columns * tiling->cells[0] +
           range_part((range){0, tiling->cells[0]}, turns % columns, columns).begin;
}

void tiling_turn(pic_tiling *tiling, int64_t turns)
{
    tiling->turns = turns;
    tiling->shift = shift_after(tiling, turns);
}

int64_t tiling_next_shift(const pic_tiling *tiling)
{
    return shift_after(tiling, tiling->turns + 1);
}

/* Some tiles, and the number of their first. */
typedef struct {
    int64_t corner[3], extent[3];
    int64_t first;
} tile_block;

typedef struct {
    int axis;
    int64_t lower_extent, lower_count; /* 0 for a single tile */
} bisection;

static bisection bisect(const tile_block *block)
{
    int axis = 2;
    for (int other = 1; other >= 0; other--)
        axis = block->extent[other] > block->extent[axis] ? other : axis;
    int64_t lower = block->extent[axis] / 2;
    return (bisection){axis, lower, lower * block->extent[(axis + 1) % 3] * block->extent[(axis + 2) % 3]};
}

/* Halves the whole grid down to the tile at `place`, or if that is NULL, to the one with `number`. */
static tile_block descend(const pic_tiling *tiling, const int64_t *place, int64_t number)
{
    tile_block block = {.extent = {tiling->tiles[0], tiling->tiles[1], tiling->tiles[2]}};
    for (bisection cut = bisect(&block); cut.lower_count > 0; cut = bisect(&block)) {
        if (place ? place[cut.axis] < block.corner[cut.axis] + cut.lower_extent
                  : number < block.first + cut.lower_count) {
            block.extent[cut.axis] = cut.lower_extent;
        } else {
            block.corner[cut.axis] += cut.lower_extent;
            block.extent[cut.axis] -= cut.lower_extent;
            block.first += cut.lower_count;
        }
    }
    return block;
}

tile_shape tiling_shape(const pic_tiling *tiling, int64_t number)
{
    tile_block block = descend(tiling, NULL, number);
    tile_shape shape;
    for (int axis = 0; axis < 3; axis++) {
        range cells = range_part((range){0, tiling->cells[axis]}, block.corner[axis], tiling->tiles[axis]);
        shape.place[axis] = block.corner[axis];
        shape.origin[axis] = cells.begin;
        shape.size[axis] = (int)range_size(cells);
    }
    shape.place[0] = (shape.place[0] + tiling->tiles[0] - tiling->turns % tiling->tiles[0]) % tiling->tiles[0];
    shape.origin[0] = (shape.origin[0] + tiling->cells[0] - tiling->shift % tiling->cells[0]) % tiling->cells[0];
    return shape;
}

int64_t tiling_neighbour(const pic_tiling *tiling, const tile_shape *shape, int direction)
{
    int64_t place[3];
    for (int axis = 0; axis < 3; axis++) {
        int64_t tiles = tiling->tiles[axis];
        int along = direction_along(direction, axis);
        if (along != 0 && (tiles == 1 || tiling_touches_wall(tiling, shape, 2 * axis + (along > 0))))
            return -1;
        place[axis] = (shape->place[axis] + along + tiles + (axis == 0 ? tiling->turns : 0)) % tiles;
    }
    return descend(tiling, place, 0).first;
}

box_region tiling_own_region(const pic_tiling *tiling, const tile_shape *shape)
{
    box_region region = {0};
    for (int axis = 0; axis < 3; axis++) {
        region.first += tiling->guard[axis] * tiling->stride[axis];
        region.extent[axis] = shape->size[axis];
    }
    return region;
}

box_region tiling_advanced_region(const pic_tiling *tiling, const tile_shape *shape)
{
    box_region region = tiling_own_region(tiling, shape);
    for (int axis = 0; axis < 3; axis++)
        region.extent[axis] += tiling_touches_wall(tiling, shape, 2 * axis + 1);
    return region;
}

/*
 * Boxes overlap by 2 * guard + 1 nodes. A tile has no use for the last node of its own box, so data that travels
 * downwards or sideways leaves that out, unless the axis is to be wrapped onto itself.
 */
static box_region overlap(const pic_tiling *tiling, const tile_shape *shape, int side, int travel)
{
    box_region region = {0};
    for (int axis = 0; axis < 3; axis++) {
        int along = direction_along(side, axis);
        bool with_last = direction_along(travel, axis) > 0 || tiling_wraps(tiling, axis);
        region.first += along > 0 ? shape->size[axis] * tiling->stride[axis] : 0;
        region.extent[axis] = (along == 0 ? shape->size[axis] : 0) + 2 * tiling->guard[axis] + with_last;
    }
    return region;
}

box_region tiling_given_region(const pic_tiling *tiling, const tile_shape *shape, int direction)
{
    return overlap(tiling, shape, direction, direction);
}

box_region tiling_taken_region(const pic_tiling *tiling, const tile_shape *shape, int direction)
{
    return overlap(tiling, shape, direction, direction_opposite(direction));
}
