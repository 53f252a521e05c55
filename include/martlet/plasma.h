/*
 * A particle-in-cell plasma that the caller steps and reads. See docs/library.md, and docs/deck.md for decks and units.
 *
 * Every call but martlet_plasma_describe is collective, takes the same arguments on every rank, and gives every rank
 * the same status and message. Reading a plasma never changes its course. No file is written, whatever the deck says.
 */
#ifndef MARTLET_PLASMA_H
#define MARTLET_PLASMA_H

#include "martlet/status.h"

#include <mpi.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct martlet_plasma martlet_plasma;

/* Give either `file` or `text`. Zero is the default of the rest. Nothing in it is kept after the call. */
typedef struct {
    const char *file, *text;     /* of the deck; only rank 0's is read */
    const char *const *settings; /* such as "n=32", each to override a param, and then NULL */
    int threads;                 /* of this rank; by default OMP_NUM_THREADS, or one for each of its cores */
    const char *devices;         /* of this rank, such as "all" or "cpu,cuda:0"; by default the CPU alone */
    double device_memory;        /* the most bytes to take on each accelerator */
} martlet_plasma_options;

/* Loads the plasma at step 0, on its own duplicate of `comm`. On failure, `*plasma` is NULL. */
martlet_status martlet_plasma_create(MPI_Comm comm, const martlet_plasma_options *options, martlet_plasma **plasma);

/* Takes NULL. */
void martlet_plasma_destroy(martlet_plasma *plasma);

typedef struct {
    int dimensions;
    int64_t cells[3];
    double spacing[3], time_step;
    int64_t last_step; /* the deck's */
    int species_count;
    const char *const *species_names;
} martlet_plasma_description;

/* It lasts as long as the plasma. */
const martlet_plasma_description *martlet_plasma_describe(const martlet_plasma *plasma);

/* To go past the deck's last step is bad input, and takes no step. After any other failure, only destroy it. */
martlet_status martlet_plasma_step(martlet_plasma *plasma, int64_t steps);

typedef enum {
    MARTLET_EX,
    MARTLET_EY,
    MARTLET_EZ,
    MARTLET_BX,
    MARTLET_BY,
    MARTLET_BZ,
    MARTLET_JX,
    MARTLET_JY,
    MARTLET_JZ,
    MARTLET_RHO
} martlet_field;

/* The whole plasma, as in a row of history.csv. */
typedef struct {
    int64_t step, particles;
    double time;
    double field_energy[6];       /* MARTLET_EX to MARTLET_BZ */
    const double *kinetic_energy; /* of each species; the plasma owns it, and it lasts until the next step */
    double total_energy;
    double energy_balance; /* the total, and all that has left through walls or been left behind by a window */
    double gauss_error;
    double window_offset; /* the x of the box's first cell */
} martlet_plasma_state;

martlet_status martlet_plasma_measure(martlet_plasma *plasma, martlet_plasma_state *state);

/* Some of the cells. A count of 0 stands for all from `first` to the end. */
typedef struct {
    int64_t first[3], count[3];
} martlet_box;

/*
 * Each writes a value for each cell of the box, with x varying fastest, on every rank whose `values` is not NULL.
 * A NULL box is the whole grid. E and B lie on the Yee mesh, and the rest on its nodes.
 */
martlet_status martlet_plasma_field(martlet_plasma *plasma, martlet_field field, const martlet_box *box, float *values);
martlet_status martlet_plasma_density(martlet_plasma *plasma, int species, const martlet_box *box, float *values);

typedef struct {
    double position[3]; /* with the window's offset; 0 along an axis that is left out */
    double momentum[3]; /* gamma v / c; after step 0, half a step behind the position */
    double weight;      /* the density times the volume that it stands for */
    uint64_t id;        /* 0, unless the deck writes this species' particles */
} martlet_particle;

/* This rank's particles of a species. The plasma owns them, and they last until it next steps or gives particles. */
martlet_status martlet_plasma_particles(martlet_plasma *plasma, int species, const martlet_particle **particles,
                                        int64_t *count);

#ifdef __cplusplus
}
#endif

#endif
