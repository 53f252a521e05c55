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

/* One particle's identity. */
typedef struct {
    int64_t cell; /* in the whole grid, and on from there as a window moves */
    uint32_t number;
} particle_place;

/* Where a species may have particles, and with it all those that take its positions. */
typedef struct {
    int count;
    particle_place places[SAMPLER_BATCH];
    uint32_t positions[SAMPLER_BATCH][3];
    double points[SAMPLER_BATCH][3];
    double densities[SAMPLER_BATCH];
    int function; /* that gave those, or 0 */
} place_batch;

typedef struct {
    int count;
    double peak_density;
    particle_word rows[SAMPLER_BATCH][PARTICLE_MOST_COLUMNS];
} particle_batch;

/* The density that a species has all over a tile, or NaN if it may vary. Threads may call all of these at once. */
double sampler_level(const pic_sampler *sampler, int species, const tile_shape *shape);

/*
 * A tile has per_cell places for each cell. This finds up to SAMPLER_BATCH of them from `first` on. Neighbours in this
 * order lie in different cells, so that their deposits need not wait for each other.
 */
void sampler_place(const pic_sampler *sampler, int leader, const tile_shape *shape, int64_t first, place_batch *where);

/* Fills those places, except where the density is 0. `level` is sampler_level's answer, or NaN. */
martlet_status sampler_draw(const pic_sampler *sampler, int species, double level, place_batch *where,
                            particle_batch *batch);

/* One component of the initial or the external field, over a region of a tile's box. */
martlet_status sampler_field(const pic_sampler *sampler, const deck_fields *fields, int component,
                             const tile_shape *shape, box_region region, float *box);

#endif
