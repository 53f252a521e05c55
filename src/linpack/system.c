#include "linpack/system.h"

#include "linpack/system_kernel.h"

enum { SEED = 100, COLUMNS_AT_ONCE = 64 };

/* s -> scale * s + shift, modulo 2^64. */
typedef struct {
    uint64_t scale, shift;
} affine_map;

static const affine_map next_state = {GENERATOR_MULTIPLIER, 1};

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

static void fill(const lu_system *system, range rows, range columns, double *out, int64_t pitch)
{
    const system_kernel *kernel = system->context;
    affine_map next_column = leap(system->n);
    uint64_t state = apply(leap((uint64_t)columns.begin * system->n + rows.begin + 1), SEED);
    for (int64_t first = 0; first < range_size(columns); first += COLUMNS_AT_ONCE) {
        uint64_t states[COLUMNS_AT_ONCE];
        int64_t count = min64(COLUMNS_AT_ONCE, range_size(columns) - first);
        for (int64_t j = 0; j < count; j++, state = apply(next_column, state))
            states[j] = state;
        kernel->fill_rows(states, count, range_size(rows), out + first, pitch);
    }
}

static void fill_dominant(const lu_system *system, range rows, range columns, double *out, int64_t pitch)
{
    fill(system, rows, columns, out, pitch);
    for (int64_t i = max64(rows.begin, columns.begin); i < min64(rows.end, columns.end); i++)
        out[(i - rows.begin) * pitch + i - columns.begin] = (double)(system->n + 1) / 4;
}

lu_system lu_benchmark_system(int64_t n, lu_precision precision)
{
    static const system_kernel *const kernels[ISA_COUNT] = {ISA_VARIANTS(lu_system_kernel)};
    return (lu_system){n, precision_pivots(precision) ? fill : fill_dominant, kernels[isa_fastest()]};
}
