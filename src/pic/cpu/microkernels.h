/* The inner loops, compiled once for each instruction set. All work in one tile's box. */
#ifndef MARTLET_PIC_CPU_MICROKERNELS_H
#define MARTLET_PIC_CPU_MICROKERNELS_H

#include "node/isa.h"
#include "pic/cell.h"
#include "pic/cpu/particle_list.h"
#include "pic/tiling.h"

enum { MOST_LANES = 16, CORNERS = 8 };

/* A node's Ex, Ey, Ez and charge density. */
typedef float node_values __attribute__((vector_size(16)));

typedef struct {
    const pic_tiling *tiling;
    const tile_shape *shape;
    float *cells; /* CELL_FLOATS for each node of the box */
    bool weighted;
    bool moves, measures;
    float first_kick, rotation, second_kick;
    float reach[3]; /* the position units that light goes in a step */
    float charge;   /* of a particle, apart from any weight of its own */
} push_request;

typedef struct {
    int32_t *leavers; /* needs room for the whole list, and MOST_LANES more; comes out in ascending order */
    int64_t leaver_count;
    double kinetic; /* the sum of weight * (gamma - 1), after the first kick */
} push_outcome;

typedef struct {
    /* Interpolates, pushes, moves and deposits, in one pass. */
    void (*push)(const push_request *request, const particle_list *list, push_outcome *outcome);
    /* Adds the particles' weights to CORNERS floats for each cell. */
    void (*deposit_weights)(const push_request *request, const particle_list *list, float *corners);
} particle_kernels;

/* Three components, each with field_pitch floats. */
typedef struct {
    float *along[3];
} field_arrays;

static inline int64_t field_pitch(const pic_tiling *tiling)
{
    return round_up(tiling->box_nodes, MOST_LANES) + MOST_LANES;
}

/* One tile's fields while it is being worked on. */
typedef struct {
    const pic_tiling *tiling;
    box_region own;
    float step_over_spacing[3];
    field_arrays e, b; /* at the same time */
    field_arrays lagging_b;
} field_box;

typedef struct {
    /* Adds a region of one box, or a dense array if `from_stride` says so, to a region of another. */
    void (*add_region)(const pic_tiling *tiling, const node_values *from, const int from_stride[3], box_region region,
                       node_values *to);
    void (*split_components)(const field_box *box, const node_values *sums);
    /* b = lagging_b - before * dt curl E; and then, if it steps, lagging_b = b - dt curl E / 2. */
    void (*advance_b)(const field_box *box, float before, bool steps);
    /* e += dt curl lagging_b, on the tile's own nodes at least. */
    void (*advance_e)(const field_box *box);
    void (*make_interpolators)(const field_box *box, float *cells);
    /* Each sums the cells around every node, and leaves them zero. `cells` must have a layer of zeros before it. */
    void (*collect_currents)(const pic_tiling *tiling, float *cells, const float scale[3], node_values *out);
    void (*collect_weights)(const pic_tiling *tiling, float *corners, float scale, float *density);
} field_kernels;

ISA_DECLARE(particle_kernels, pic_particle_kernels);
ISA_DECLARE(field_kernels, pic_field_kernels);

#endif
