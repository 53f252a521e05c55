/* The oracle: the same method in double precision, on one periodic array, a particle at a time. */
#ifndef MARTLET_TESTS_PIC_REFERENCE_H
#define MARTLET_TESTS_PIC_REFERENCE_H

#include "pic/trial.h"

typedef struct {
    const pic_deck *deck;
    double (*fields)[FIELD_COMPONENTS]; /* for each cell, with x varying fastest */
    plain_particle *particles[DECK_MOST_SPECIES];
    int64_t counts[DECK_MOST_SPECIES];
    int64_t step;
    double nearest_face; /* that any particle has stopped at, in cells */
} reference_plasma;

/* Takes the state of a trial on one rank. The momenta are at E's time only if it has not stepped. */
reference_plasma reference_copy(plasma_trial *trial);
void reference_destroy(reference_plasma *plasma);
void reference_step(reference_plasma *plasma);

#endif
