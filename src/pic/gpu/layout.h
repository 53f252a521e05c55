/* How a batch of tiles lies in an accelerator's memory. Both the host and the kernels read this. */
#ifndef MARTLET_PIC_GPU_LAYOUT_H
#define MARTLET_PIC_GPU_LAYOUT_H

#include "pic/rules/run_rules.h"

/* A team is the work group that has one tile. */
enum { TEAM_MEMBERS = 64, NEIGHBOURS = 27 };

/* Where each part of a slot's fields starts, in components. Any external fields follow, and then any PML's memories. */
enum {
    SLOT_PUBLISHED = 0, /* two of four each, by the pass's parity */
    SLOT_SUMS = 8,
    SLOT_E = 12,
    SLOT_B = 15,
    SLOT_FLOWS = 18,
    SLOT_SPARE = 22,
    SLOT_LAGGING_B = 26,
    SLOT_EXTERNAL = 29,
};

/* A neighbour's contribution: in a slot of the same batch, or in the mail, or with no extent, nowhere. */
typedef struct {
    int64_t first; /* in that slot's publication, in nodes; or in the mail, in words */
    int slot;      /* -1 for the mail, where it is dense */
    int corner[3], extent[3];
    int unused;
} slot_source;

typedef struct {
    int64_t number;
    tile_frame frame;
    int wraps; /* a bit for each axis */
    slot_source sources[NEIGHBOURS];
} slot_place;

/*
 * One species in a slot. It has two arrays of rows, and a step goes from one to the other. Particles that stay are at
 * an array's front. Those that leave are at its back, with their direction in one more column, for neighbours to pick
 * from.
 */
typedef struct {
    int64_t first, mail_first; /* in words */
    int room, stayers, leavers, mail_count;
    /* Counted by a step, from zero. */
    int arrived, next_stayers, next_leavers, lost;
    int heading[NEIGHBOURS];
    int unused;
} slot_list;

/* Each member of a team adds to its own copy of a slot's tallies. */
typedef struct {
    int64_t step;
    int parity, slot_components, external_components, measures, shares_charge;
    int tallies, radiated_tally, flux_tallies;
    /* For the push alone. */
    int species, species_count, columns, is_frozen, kinetic_tally, escaped_tally;
    double energy_scale; /* from a particle's own weight times gamma - 1 */
    thermal_rules thermal;
    species_rules rules;
    float cell_lengths[3];
} step_parameters;

#endif
