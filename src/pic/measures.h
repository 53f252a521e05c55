/* What a pass measures. */
#ifndef MARTLET_PIC_MEASURES_H
#define MARTLET_PIC_MEASURES_H

#include "pic/deck.h"

/*
 * Tallies grow with every step, and a measuring pass hands over what they have gained since the last. Each flux's
 * energy follows, forward and then backward, and then the kinetic energy that the walls have taken from each species.
 */
enum {
    TALLY_ADVANCES,
    TALLY_RADIATED,
    TALLY_FLUXES,
    MOST_TALLIES = TALLY_FLUXES + 2 * MOST_FLUXES + DECK_MOST_SPECIES
};

static inline int tally_of_escaped(const pic_deck *deck, int species)
{
    return TALLY_FLUXES + 2 * deck->flux_count + species;
}

static inline int tally_count(const pic_deck *deck)
{
    return tally_of_escaped(deck, deck->species_count);
}

/* The order of the sums. Each species' kinetic energy is followed by the groups of sum_layout. */
enum { SUM_FIELD_ENERGY, SUM_RESIDUAL = FIELD_COMPONENTS, SUM_PARTICLES, SUM_KINETIC };
enum {
    MOST_SUMS = SUM_KINETIC + DECK_MOST_SPECIES + 2 * DECK_MOST_MODES + FIELD_COMPONENTS * DECK_MOST_OF_A_KIND +
                MOST_FLUXES + MOST_TALLIES
};

/* Where each group starts: (re, im) for each mode, six fields for each probe, and a power for each flux. */
typedef struct {
    int modes, probes, powers, tallies, count;
} sum_layout;

static inline sum_layout sums_of(const pic_deck *deck)
{
    sum_layout layout = {.modes = SUM_KINETIC + deck->species_count};
    layout.probes = layout.modes + 2 * deck->history.mode_count;
    layout.powers = layout.probes + FIELD_COMPONENTS * deck->probe_count;
    layout.tallies = layout.powers + deck->flux_count;
    layout.count = layout.tallies + tally_count(deck);
    return layout;
}

/* A particle's weight, times its momentum along one axis and its velocity along another, or times gamma - 1. */
enum { MOMENT_NONE = -1, MOMENT_ENERGY = 3, EVERY_SPECIES = -1 };

typedef struct {
    int species; /* EVERY_SPECIES sums them, each times its charge */
    int momentum, velocity;
} pic_moment;

/* The order of the maxima. The last two are of single species, as they were loaded. */
enum { PEAK_RESIDUAL, PEAK_MINUS_RESIDUAL, PEAK_CHARGE_DENSITY, PEAK_FREQUENCY_SQUARED, PEAK_COUNT };

typedef struct {
    double sums[MOST_SUMS], peaks[PEAK_COUNT];
    uint64_t checksum; /* a sum over tiles */
} pic_measures;

#endif
