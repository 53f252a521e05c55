/* How a particle is stored and sent, on every device. */
#ifndef MARTLET_PIC_PARTICLE_H
#define MARTLET_PIC_PARTICLE_H

#include "pic/deck.h"
#include "pic/rules/position.h"

#include <float.h>

/*
 * A particle is a row of 32-bit columns: a position for each axis in use, three momenta, perhaps a weight, and perhaps
 * the low and the high half of an ID.
 */
enum { PARTICLE_MOST_COLUMNS = 9 };

typedef union {
    uint32_t position;
    float value;
} particle_word;

static inline int particle_id_column(const pic_deck *deck, int species)
{
    return deck->dims + 3 + species_is_weighted(&deck->species[species]);
}

static inline int particle_columns(const pic_deck *deck, int species)
{
    return particle_id_column(deck, species) + 2 * deck->species[species].has_ids;
}

/* A weight is the density that a particle adds to its cell. This one is for all that have none of their own. */
static inline double species_weight(const deck_species *species)
{
    return species_is_weighted(species) ? 1 : species->density.values[0] / (double)species->per_cell;
}

/* The weight of a particle made at some density. None is made where single precision cannot hold it. */
static inline float weight_for_density(const deck_species *species, double density)
{
    double weight = density / (double)species->per_cell;
    return weight >= FLT_MIN ? (float)weight : 0;
}

#endif
