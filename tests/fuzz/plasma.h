/* A plasma on one thread of a node that has very little memory, so that a large one is refused. */
#ifndef MARTLET_TESTS_FUZZ_PLASMA_H
#define MARTLET_TESTS_FUZZ_PLASMA_H

#include "pic/simulation.h"

typedef struct {
    script_source source;
    pic_deck *deck;
    pic_plan plan;
    pic_simulation simulation;
} small_plasma;

/* Reads a deck, plans it, and leaves its tiles empty. Close it even on failure. */
martlet_status plasma_open(const char *text, small_plasma *plasma);
void plasma_close(small_plasma *plasma);

/* Takes two steps. The run may stop, but only with a message. */
void plasma_step(small_plasma *plasma);

#endif
