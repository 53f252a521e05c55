/* One plasma run from a deck's text, with its history kept. */
#ifndef MARTLET_TESTS_PIC_TRIAL_H
#define MARTLET_TESTS_PIC_TRIAL_H

#include "node/isa.h"
#include "pic/simulation.h"
#include "support/mpi_test.h"

typedef struct {
    double time, mode[2], kinetic, total_energy; /* the first mode, and the first species */
    int64_t particles;
} trial_row;

/* Zeros choose the defaults: this process alone, the fastest kernels, two threads, and a guard of 1. */
typedef struct plasma_trial {
    const char *text;
    const MPI_Comm *comm;
    const isa_id *isa;
    int threads, guard;
    void (*at_row)(struct plasma_trial *trial, void *context);
    void *context;

    pic_deck *deck;
    pic_plan plan;
    pic_simulation simulation;
    pic_result result;
    trial_row *rows;
    int64_t row_count, row_room;
} plasma_trial;

void trial_open(plasma_trial *trial);
void trial_run(plasma_trial *trial);
void trial_close(plasma_trial *trial);

/* A particle in the whole grid's terms. */
typedef struct {
    double position[3]; /* in cells */
    double u[3], weight;
} plain_particle;

/* This rank's particles of a species. Release with free(). */
plain_particle *trial_particles(const plasma_trial *trial, int species, int64_t *count);

typedef struct {
    char text[2048];
} deck_text;

/* A small, hot, magnetised, uneven plasma on any shape of grid, that uses every way of loading. */
deck_text trial_random_deck(test_random *random, int steps);

#endif
