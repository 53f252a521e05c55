/*
 * The grid cut into tiles. The cut depends on the deck alone, never on ranks or threads, and so neither does any
 * result.
 *
 * A tile works in a box of nodes: its own, `guard` more on each side for the cells that its particles can reach in a
 * step, and one to close the last of those. All boxes have the shape of the largest tile's.
 */
#ifndef MARTLET_PIC_TILING_H
#define MARTLET_PIC_TILING_H

#include "base/arith.h"
#include "pic/deck.h"

/* The 27 directions from a tile, with x varying fastest. The middle one is the tile itself. */
enum { DIRECTIONS = 27, DIRECTION_SELF = 13 };

static inline int direction_along(int direction, int axis)
{
    return direction / (axis == 0 ? 1 : axis == 1 ? 3 : 9) % 3 - 1;
}

static inline int direction_opposite(int direction)
{
    return DIRECTIONS - 1 - direction;
}

/* An axis that is left out has no guard, a box of one node, and a stride of 0, so that differences along it vanish. */
typedef struct {
    int dims;
    int64_t cells[3], tiles[3], tile_count;
    int guard[3], box[3], stride[3];
    int box_nodes;
    bool periodic[3];
    int64_t turns, shift; /* how many columns of tiles a window has moved from its back to its front, and their cells */
} pic_tiling;

pic_tiling tiling_create(const pic_deck *deck, int guard);

void tiling_turn(pic_tiling *tiling, int64_t turns);
int64_t tiling_next_shift(const pic_tiling *tiling);

/* The floats that a field's component takes up: whole vectors of any width, and one to spare. */
enum { MOST_LANES = 16 };

static inline int64_t field_pitch(const pic_tiling *tiling)
{
    return round_up(tiling->box_nodes, MOST_LANES) + MOST_LANES;
}

typedef struct {
    int64_t place[3];  /* among the tiles */
    int64_t origin[3]; /* its first cell; both are counted from the back of a moving window */
    int size[3];
} tile_shape;

/* Tiles are numbered by recursive bisection of the longest side, so any run of numbers is a compact region. */
tile_shape tiling_shape(const pic_tiling *tiling, int64_t number);

/* Along a periodic axis that one tile spans, it wraps onto itself and has no neighbour. */
static inline bool tiling_wraps(const pic_tiling *tiling, int axis)
{
    return axis < tiling->dims && tiling->tiles[axis] == 1 && tiling->periodic[axis];
}

static inline bool tiling_touches_wall(const pic_tiling *tiling, const tile_shape *shape, int face)
{
    return !tiling->periodic[face / 2] && shape->place[face / 2] == face % 2 * (tiling->tiles[face / 2] - 1);
}

/* -1 if there is none. */
int64_t tiling_neighbour(const pic_tiling *tiling, const tile_shape *shape, int direction);

static inline int tile_cells(const tile_shape *shape)
{
    return shape->size[0] * shape->size[1] * shape->size[2];
}

/* The coordinates within a tile of its cell number `cell`, with x varying fastest. */
static inline void tile_locate(const tile_shape *shape, int cell, int at[3])
{
    at[0] = cell % shape->size[0];
    at[1] = cell / shape->size[0] % shape->size[1];
    at[2] = cell / shape->size[0] / shape->size[1];
}

/* Part of a box. */
typedef struct {
    int first; /* node */
    int extent[3];
} box_region;

static inline int region_nodes(box_region region)
{
    return region.extent[0] * region.extent[1] * region.extent[2];
}

/* Sets `row` to the first node of each of a region's rows along x. */
// NOLINTBEGIN(bugprone-macro-parentheses): `row` is declared here
#define FOR_EACH_ROW(tiling, region, row)                                                                         \
    for (int row##_z = 0; row##_z < (region).extent[2]; row##_z++)                                                \
        for (int row##_y = 0, row = (region).first + row##_z * (tiling)->stride[2]; row##_y < (region).extent[1]; \
             row##_y++, (row) += (tiling)->stride[1])
// NOLINTEND(bugprone-macro-parentheses)

static inline box_region tiling_whole_box(const pic_tiling *tiling)
{
    return (box_region){0, {tiling->box[0], tiling->box[1], tiling->box[2]}};
}

box_region tiling_own_region(const pic_tiling *tiling, const tile_shape *shape);

/* With the nodes on an upper wall, which belong to no cell. */
box_region tiling_advanced_region(const pic_tiling *tiling, const tile_shape *shape);

/* What a tile gives its neighbour in a direction, and where it adds what it gets from there. */
box_region tiling_given_region(const pic_tiling *tiling, const tile_shape *shape, int direction);
box_region tiling_taken_region(const pic_tiling *tiling, const tile_shape *shape, int direction);

#endif
