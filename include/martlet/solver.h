/*
 * Dense linear systems, Ax = b, by LU with partial pivoting on all the ranks of a communicator. See docs/library.md.
 *
 * Every call is collective, and gives every rank the same status and message. Zero is the default of every member.
 */
#ifndef MARTLET_SOLVER_H
#define MARTLET_SOLVER_H

#include "martlet/status.h"

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct martlet_solver martlet_solver;

typedef enum {
    MARTLET_FP64,
    MARTLET_MIXED, /* factors in FP32 and refines to FP64; where that falls short, it solves again in FP64 */
    MARTLET_MXP    /* as HPL-MxP, without pivoting, so for the benchmark alone */
} martlet_precision;

typedef struct {
    int threads;          /* of this rank; by default OMP_NUM_THREADS, or one for each of its cores */
    const char *devices;  /* of this rank, such as "all" or "cpu,cuda:0"; by default the CPU alone */
    double device_memory; /* the most bytes to take on each accelerator */
    martlet_precision precision;
    int64_t block_size; /* the factorisation's own, which has nothing to do with the layout of A */
} martlet_solver_options;

/* The solver works on its own duplicate of `comm`. `options` may be NULL. On failure, `*solver` is NULL. */
martlet_status martlet_solver_create(MPI_Comm comm, const martlet_solver_options *options, martlet_solver **solver);

/* Takes NULL. */
void martlet_solver_destroy(martlet_solver *solver);

/*
 * ScaLAPACK's layout: blocks of A are dealt round the rows and columns of a grid, which is made of the communicator's
 * first ranks. The default is a grid of one, so that rank 0 has a plain matrix. All ranks work, in the grid or not.
 */
typedef struct {
    int grid_rows, grid_columns;       /* NPROW and NPCOL */
    int64_t block_rows, block_columns; /* MB and NB; needed along a side of more than one rank */
    int first_row, first_column;       /* RSRC and CSRC: where the first block lies in the grid */
    bool ranks_by_columns;             /* consecutive ranks go down a column of the grid, not along a row */
} martlet_layout;

/* What one rank holds of a layout. */
typedef struct {
    int grid_row, grid_column; /* -1 outside the grid */
    int64_t rows, columns;     /* of its local matrix */
} martlet_share;

/* These three are not collective, and need no MPI. An invalid layout gives every rank nothing. Indices start at 0. */
martlet_share martlet_layout_share(const martlet_layout *layout, int64_t n, int rank);
int64_t martlet_layout_row(const martlet_layout *layout, int grid_row, int64_t local_row);
int64_t martlet_layout_column(const martlet_layout *layout, int grid_column, int64_t local_column);

/* Entry (first_row + i, first_column + j) of A goes to values[i + j * rows]. */
typedef struct {
    int64_t first_row, first_column, rows, columns;
    double *values;
} martlet_block;

/* It has either `a` or `fill`. Nothing in it is changed, or kept after the call. */
typedef struct {
    int64_t n;
    const double *a; /* this rank's local matrix, column after column */
    const double *b; /* this rank's local rows; read only in the grid's `first_column` */
    int64_t leading; /* the elements from one local column to the next, LLD; by default the local rows */
    martlet_layout layout;
    /*
     * Writes any block of A, with the same values whenever and on whichever rank it is asked. Many threads call it at
     * once. A is then never stored but as its factors; the layout is unused, and b and x are whole on every rank.
     */
    void (*fill)(void *context, const martlet_block *block);
    void *context;
} martlet_system;

typedef struct {
    int64_t n, block_size;
    int grid_rows, grid_columns; /* of the factorisation */
    martlet_precision precision; /* of the factors that gave x */
    int iterations;              /* of refinement */
    double seconds, gflops;      /* of factoring, solving and refining, as HPL counts them */
    double residual;             /* |Ax - b| / (eps (|A| |x| + |b|) n), in infinity norms; HPL passes below 16 */
} martlet_solver_report;

/*
 * Each rank of the grid gets its local rows of x, unless its `x` is NULL. `x` may be `b`, and `report` may be NULL.
 * The answer is always checked against A and b, and `x` is written only on success. A singular matrix gives
 * MARTLET_SINGULAR, and a NaN or an infinity MARTLET_BAD_INPUT.
 */
martlet_status martlet_solver_solve(martlet_solver *solver, const martlet_system *system, double *x,
                                    martlet_solver_report *report);

/* Runs and checks HPL's own system, as `martlet linpack` does. With n = 0 it takes about half a minute. */
martlet_status martlet_solver_benchmark(martlet_solver *solver, int64_t n, martlet_solver_report *report);

#ifdef __cplusplus
}
#endif

#endif
