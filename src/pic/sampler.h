/* The initial particles. Each is a function of its species, its cell and its number there, and of nothing else. */
#ifndef MARTLET_PIC_SAMPLER_H
#define MARTLET_PIC_SAMPLER_H

#include "pic/momenta.h"
#include "pic/particle.h"
#include "pic/tiling.h"

typedef struct pic_sampler pic_sampler;

/* The deck and the tiling must outlive it. */
martlet_status sampler_create(const pic_deck *deck, const pic_tiling *tiling, pic_sampler **sampler);
void sampler_destroy(pic_sampler *sampler);

enum { SAMPLER_BATCH = 128 };

typedef struct {
    int count;
    double peak_density;
    particle_word rows[SAMPLER_BATCH][PARTICLE_MOST_COLUMNS];
} particle_batch;

/*
 * A tile has per_cell places for each cell. This fills up to SAMPLER_BATCH of them from `first` on, and leaves out
 * those where the density is 0. Neighbours in this order lie in different cells, so that their deposits need not wait
 * for each other. Threads may call it at once.
 */
martlet_status sampler_draw(const pic_sampler *sampler, int species, const tile_shape *shape, int64_t first,
                            particle_batch *batch);

/* One component of the initial or the external field, over a region of a tile's box. */
martlet_status sampler_field(const pic_sampler *sampler, const deck_fields *fields, int component,
                             const tile_shape *shape, box_region region, float *box);

#endif
