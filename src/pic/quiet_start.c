/* A Latin hypercube of low discrepancy: each coordinate is ordered as the multiples of its own irrational number. */
#include "pic/quiet_start.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { COORDINATES = 7 };

typedef struct {
    double key;
    int64_t particle;
} ranking;

typedef double quantiles[COORDINATES];

static int by_key(const void *left, const void *right)
{
    double a = ((const ranking *)left)->key;
    double b = ((const ranking *)right)->key;
    return (a > b) - (a < b);
}

static void stratify(int64_t count, ranking *order, quantiles *table)
{
    /* x is in plain order. The rest are roots of primes, which are independent over the rationals. */
    const double steps[COORDINATES] = {
        1 / ((double)count + 1), (sqrt(5) - 1) / 2, sqrt(11), sqrt(2), sqrt(3), sqrt(7), sqrt(23)};
    for (int coordinate = 0; coordinate < COORDINATES; coordinate++) {
        for (int64_t i = 0; i < count; i++)
            order[i] = (ranking){fmod((double)(i + 1) * steps[coordinate], 1), i};
        qsort(order, count, sizeof *order, by_key);
        for (int64_t rank = 0; rank < count; rank++)
            table[order[rank].particle][coordinate] = ((double)rank + 0.5) / (double)count;
    }
}

/* A few quantiles miss the tails, and would make the plasma colder than was asked. */
static void restore_spread(const momentum_law *law, int64_t count, quiet_particle *cell)
{
    for (int axis = 0; axis < 3; axis++) {
        double squares = 0;
        for (int64_t i = 0; i < count; i++)
            squares += pow(cell[i].thermal.u[axis], 2);
        for (int64_t i = 0; i < count && squares > 0; i++)
            cell[i].thermal.u[axis] *= law->spread[axis] / sqrt(squares / (double)count);
    }
}

/* Directions from a few quantiles do not quite balance, and would carry a current in every cell. */
static void remove_mean(int64_t count, quiet_particle *cell)
{
    for (int axis = 0; axis < 3; axis++) {
        double mean = 0;
        for (int64_t i = 0; i < count; i++)
            mean += cell[i].thermal.u[axis] / (double)count;
        for (int64_t i = 0; i < count; i++)
            cell[i].thermal.u[axis] -= mean;
    }
}

static void fill_cell(const momentum_law *law, int64_t count, const quantiles *table, quiet_particle *cell)
{
    for (int64_t i = 0; i < count; i++)
        cell[i] = (quiet_particle){{table[i][0], table[i][1], table[i][2]}, momentum_quantile(law, table[i] + 3)};
    if (law->theta < 0)
        restore_spread(law, count, cell);
    else
        remove_mean(count, cell);
}

martlet_status quiet_cell_create(const momentum_law *law, int64_t count, quiet_particle **cell)
{
    MARTLET_TRY(MEMORY_NEW(*cell, count));
    ranking *order = memory_allocate(count, sizeof *order);
    quantiles *table = memory_allocate(count, sizeof *table);
    martlet_status status = order && table ? MARTLET_OK : MARTLET_FAILED;
    if (status == MARTLET_OK) {
        stratify(count, order, table);
        fill_cell(law, count, table, *cell);
    }
    free(order);
    free(table);
    return status;
}
