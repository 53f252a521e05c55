/* From a deck to the plain data that the rules in rules/ work from. */
#ifndef MARTLET_PIC_RULEBOOK_H
#define MARTLET_PIC_RULEBOOK_H

#include "pic/tiling.h"

typedef struct {
    run_rules run;
    float *envelopes; /* every laser's, sampled in time */
    int64_t envelope_samples;
} pic_rulebook;

/* It must be destroyed even on failure. */
martlet_status rulebook_create(const pic_deck *deck, const pic_tiling *tiling, pic_rulebook *book);
void rulebook_destroy(pic_rulebook *book);

tile_frame rulebook_frame(const pic_rulebook *book, const pic_tiling *tiling, const tile_shape *shape);
species_rules rulebook_species(const pic_deck *deck, int index, int64_t step);
thermal_rules rulebook_thermal(const deck_species *species);

/* lasers.c */
martlet_status rulebook_add_laser(const pic_deck *deck, const pic_tiling *tiling, const deck_laser *laser,
                                  pic_rulebook *book);

#endif
