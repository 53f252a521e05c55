/* What a deck's tiles hold, as a model sees it: the particles stay as they were loaded, and so do their speeds. */
#ifndef MARTLET_PIC_MODEL_WORKLOAD_H
#define MARTLET_PIC_MODEL_WORKLOAD_H

#include "node/machine.h"
#include "pic/census.h"

typedef struct {
    double cells, particles;
    double crossings;     /* of cells' faces, in a step */
    double leaving_bytes; /* through each face of the tile, for each of its cells along that axis */
    double pairs;         /* that collide, in the mean step */
} tile_load;

/* Loads for the tiling's tiles, in order. Also refuses a step that is too long for the plasma. */
martlet_status workload_survey(const pic_deck *deck, const pic_tiling *tiling, tile_load *loads);

static inline tile_load workload_sum(const tile_load *loads, int64_t count)
{
    tile_load sum = {0};
    for (const tile_load *load = loads; load < loads + count; load++)
        sum = (tile_load){sum.cells + load->cells, sum.particles + load->particles, sum.crossings + load->crossings,
                          .pairs = sum.pairs + load->pairs};
    return sum;
}

/* On one core. */
static inline double tile_measuring_seconds(const plasma_costs *costs, const tile_load *load)
{
    return costs->measured_cell * load->cells + costs->measured_particle * load->particles;
}

#endif
