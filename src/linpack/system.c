#include "linpack/system.h"

enum { SEED = 100 };

/* s -> scale * s + shift, modulo 2^64. */
typedef struct {
    uint64_t scale, shift;
} affine_map;

static const affine_map next_state = {6364136223846793005U, 1};

static uint64_t apply(affine_map map, uint64_t state)
{
    return map.scale * state + map.shift;
}

static affine_map compose(affine_map outer, affine_map inner)
{
    return (affine_map){outer.scale * inner.scale, apply(outer, inner.shift)};
}

/* The generator's step taken `steps` times, by repeated squaring. */
static affine_map leap(uint64_t steps)
{
    affine_map total = {1, 0};
    for (affine_map power = next_state; steps > 0; steps /= 2, power = compose(power, power))
        if (steps % 2)
            total = compose(power, total);
    return total;
}

/* Converting by halves rounds once, as a direct conversion does, but needs no branch on the top bit. */
static double entry_from(uint64_t state)
{
    return 0.5 - ((double)(uint32_t)(state >> 32) * 0x1p-32 + (double)(uint32_t)state * 0x1p-64);
}

static void fill(const lu_system *system, range rows, range columns, double *out, int64_t pitch)
{
    affine_map next_column = leap(system->n);
    uint64_t row_state = apply(leap((uint64_t)columns.begin * system->n + rows.begin + 1), SEED);
    for (int64_t row = rows.begin; row < rows.end; row++, out += pitch) {
        uint64_t state = row_state;
        for (int64_t j = 0; j < range_size(columns); j++) {
            out[j] = entry_from(state);
            state = apply(next_column, state);
        }
        row_state = apply(next_state, row_state);
    }
}

lu_system lu_benchmark_system(int64_t n)
{
    return (lu_system){.n = n, .fill = fill};
}
