/* The caller's system as a recipe for the solver, and the way back for its solution. */
#ifndef MARTLET_API_GIVEN_SYSTEM_H
#define MARTLET_API_GIVEN_SYSTEM_H

#include "api/renumbering.h"
#include "api/transpose.h"
#include "base/memory.h"
#include "linpack/job.h"

/* The caller sets the first four members, and zeros the rest. It must stay at its address. */
typedef struct {
    const martlet_system *system;
    const lu_job *job;
    grid_shape shape; /* the solver's */
    lu_layout layout;

    const transpose_kernel *transpose;
    renumbering sides[SIDES];
    system_part *parts; /* the caller's own, or copies of other ranks' */
    int part_count, send_count;
    int64_t copied_bytes; /* of the parts that are to come from other ranks */
    memory_block copies;
    MPI_Request *requests;
    double *whole_x;
} given_system;

/* Refuses one that is invalid on this rank, or that differs from rank to rank. Collective. */
martlet_status given_check(const martlet_system *system, MPI_Comm comm);

/* Finds what has to move. Not collective. It must be closed even on failure. */
martlet_status given_open(given_system *given);
void given_close(given_system *given);

/* Moves it. Collective. */
martlet_status given_fetch(given_system *given);
lu_system given_recipe(const given_system *given);

/* Takes this rank's part of a solution. Not collective. */
void given_take_solution(given_system *given, const lu_solver *lu);
/* Puts those parts together, and writes the caller's share. Collective. */
void given_hand_back(const given_system *given, double *x);

#endif
