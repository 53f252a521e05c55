/* The inner loops, compiled once for each instruction set. All work in one tile's box. */
#ifndef MARTLET_PIC_CPU_MICROKERNELS_H
#define MARTLET_PIC_CPU_MICROKERNELS_H

#include "node/isa.h"
#include "pic/cell.h"
#include "pic/cpu/particle_list.h"
#include "pic/measures.h"
#include "pic/tiling.h"

enum { CORNERS = 8, DIRECTION_GONE = DIRECTIONS };

/* A node's Ex, Ey, Ez and charge density. */
typedef float node_values __attribute__((vector_size(16)));

typedef struct {
    const pic_tiling *tiling;
    const tile_shape *shape;
    float *cells; /* CELL_FLOATS for each node of the box */
    species_rules species;
    bool moves, measures;
    pic_moment moment;
} push_request;

/* Cache lines for the push to fetch, a few at a time, while it computes. The list is padded to a multiple of those. */
typedef struct {
    const void **next, **end;
} prefetch_list;

enum { PREFETCH_BATCH = 8 };

/* The particles that have left a tile, in ascending order. Each array has room for the list, and MOST_LANES more. */
typedef struct {
    int32_t *index;
    int32_t *direction;   /* -1 if a NaN has sent it beyond the guards, and DIRECTION_GONE if a wall has taken it */
    int32_t *position[3]; /* as it travels */
} leaver_columns;

enum { LEAVER_COLUMNS = sizeof(leaver_columns) / sizeof(int32_t *) };

typedef struct {
    leaver_columns leavers;
    int64_t leaver_count;
    double kinetic; /* the sum of weight * (gamma - 1), after the first kick */
} push_outcome;

typedef struct {
    /* Interpolates, pushes, moves and deposits, in one pass. */
    void (*push)(const push_request *request, const particle_list *list, prefetch_list *wanted, push_outcome *outcome);
    /* Adds the particles' weights, times the request's moment, to CORNERS floats for each cell. */
    void (*deposit_weights)(const push_request *request, const particle_list *list, float *corners);
} particle_kernels;

/* Three components, each with field_pitch floats. */
typedef struct {
    float *along[3];
} field_arrays;

/* One tile's fields while it is being worked on. */
typedef struct {
    const pic_tiling *tiling;
    box_region own;
    float step_over_spacing[3];
    field_arrays e, b; /* at the same time */
    field_arrays lagging_b;
    const int32_t *coordinates[3]; /* of each node in the box */
} field_box;

/* What goes into a tile's contribution besides its own E. The arrays may be NULL, and are left zero. */
typedef struct {
    bool steps;   /* adds dt curl lagging_b */
    bool by_rows; /* the currents are those of quadratic shapes */
    float *cells;
    float current_scale[3];
    float *edges; /* room for each of a cell's currents as a field, with a layer of zeros before each */
    float *density;
} field_sources;

/* The nodes by which a stencil can reach backwards, as whole vectors. */
static inline int64_t field_layer(const pic_tiling *tiling)
{
    return round_up(tiling->stride[0] + tiling->stride[1] + tiling->stride[2], MOST_LANES);
}

typedef struct {
    /* Adds a region of one box, or a dense array if `from_stride` says so, to a region of another. */
    void (*add_region)(const pic_tiling *tiling, const node_values *from, const int from_stride[3], box_region region,
                       node_values *to);
    void (*split_components)(const field_box *box, const node_values *sums);
    /* b = lagging_b - before * dt curl E; and then, if it steps, lagging_b = b - dt curl E / 2. */
    void (*advance_b)(const field_box *box, float before, bool steps);
    void (*make_interpolators)(const field_box *box, float *cells);
    void (*make_rows)(const field_box *box, float *cells); /* for quadratic shapes */
    /* Adds the weights of the cells around each node to `density`, and leaves them zero. */
    void (*collect_weights)(const pic_tiling *tiling, bool by_rows, float *corners, float scale, float *density);
    void (*publish)(const field_box *box, const field_sources *sources, node_values *out);
} field_kernels;

ISA_DECLARE(particle_kernels, pic_linear_kernels);
ISA_DECLARE(particle_kernels, pic_quadratic_kernels);
ISA_DECLARE(field_kernels, pic_field_kernels);

#endif
