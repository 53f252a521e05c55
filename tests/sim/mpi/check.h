/* Shared by the MPI programs that test the simulator's library. Each checks itself, and aborts if it is wrong. */
#ifndef MARTLET_TESTS_SIM_MPI_CHECK_H
#define MARTLET_TESTS_SIM_MPI_CHECK_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)

static inline int rank_in(MPI_Comm comm)
{
    int rank;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

static inline int size_of(MPI_Comm comm)
{
    int size;
    MPI_Comm_size(comm, &size);
    return size;
}

static inline void check(bool holds, const char *condition, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: on rank %d of %d: %s\n", file, line, rank_in(WORLD), size_of(WORLD), condition);
    MPI_Abort(WORLD, 1);
    abort();
}

/* From 0 up to the limit. Ranks that draw in step get the same numbers. */
static inline int draw(int limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int)((state >> 33) % limit);
}

static inline void shuffle(int *values, int count)
{
    for (int i = 0; i < count; i++) {
        int other = draw(i + 1);
        values[i] = other == i ? i : values[other];
        values[other] = i;
    }
}

/* The ranks below `boundary` and the rest, as the two groups of an intercommunicator. */
static inline MPI_Comm two_groups(int boundary)
{
    MPI_Comm half;
    MPI_Comm inter;
    bool is_low = rank_in(WORLD) < boundary;
    MPI_Comm_split(WORLD, is_low, 0, &half);
    MPI_Intercomm_create(half, 0, WORLD, is_low ? boundary : 0, 7, &inter);
    MPI_Comm_free(&half);
    return inter;
}

static inline int finish(void)
{
    MPI_Barrier(WORLD);
    if (rank_in(WORLD) == 0)
        puts("passed");
    return MPI_Finalize();
}

#endif
