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

static double mean_product(const quiet_particle *cell, int64_t count, int a, int b)
{
    double sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += cell[i].thermal.u[a] * cell[i].thermal.u[b];
    return sum / (double)count;
}

/* Takes out the mean, and all that is shared with the axes before (Gram and Schmidt). Returns the variance left. */
static double decorrelate(quiet_particle *cell, int64_t count, int axis)
{
    double mean = 0;
    for (int64_t i = 0; i < count; i++)
        mean += cell[i].thermal.u[axis] / (double)count;
    for (int64_t i = 0; i < count; i++)
        cell[i].thermal.u[axis] -= mean;
    for (int other = 0; other < axis; other++) {
        double variance = mean_product(cell, count, other, other);
        double shared = variance > 0 ? mean_product(cell, count, axis, other) / variance : 0;
        for (int64_t i = 0; i < count; i++)
            cell[i].thermal.u[axis] -= shared * cell[i].thermal.u[other];
    }
    return mean_product(cell, count, axis, axis);
}

/* A few quantiles miss the tails and line up by chance, and every cell would repeat that wrong pressure. */
static void set_spread(quiet_particle *cell, int64_t count, int axis, double spread)
{
    double variance = decorrelate(cell, count, axis);
    for (int wave = 1; variance < 1e-6 * spread * spread && wave < count; wave++) { /* they lined up exactly */
        for (int64_t i = 0; i < count; i++)
            cell[i].thermal.u[axis] = spread * cos(M_PI * wave * ((double)i + 0.5) / (double)count);
        variance = decorrelate(cell, count, axis);
    }
    for (int64_t i = 0; i < count; i++)
        cell[i].thermal.u[axis] *= variance > 0 ? spread / sqrt(variance) : 0;
}

static void fill_cell(const momentum_law *law, int64_t count, const quantiles *table, quiet_particle *cell)
{
    for (int64_t i = 0; i < count; i++)
        cell[i] = (quiet_particle){{table[i][0], table[i][1], table[i][2]}, momentum_quantile(law, table[i] + 3)};
    double isotropic = 0;
    for (int axis = 0; axis < 3; axis++)
        isotropic += mean_product(cell, count, axis, axis) / 3;
    for (int axis = 0; axis < 3; axis++)
        set_spread(cell, count, axis, law->theta < 0 ? law->spread[axis] : sqrt(isotropic));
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
