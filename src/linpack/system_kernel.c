#include "linpack/system_kernel.h"

#include "node/simd.h"

/* Converting by halves rounds once, as a direct conversion does, but every instruction set can do it in vectors. */
SIMD_INLINE double entry_from(uint64_t state)
{
    typedef union {
        uint64_t bits;
        double value;
    } number;
    double high = (number){0x4130000000000000 | state >> 32}.value - 0x1p20;          /* in units of 2^-32 */
    double low = (number){0x3F30000000000000 | (state & 0xFFFFFFFF)}.value - 0x1p-12; /* and of 2^-64 */
    return 0.5 - (high + low);
}

static void fill_rows(uint64_t *restrict states, int64_t columns, int64_t rows, double *restrict out, int64_t pitch)
{
    for (int64_t row = 0; row < rows; row++, out += pitch) {
        for (int64_t j = 0; j < columns; j++) {
            out[j] = entry_from(states[j]);
            states[j] = GENERATOR_MULTIPLIER * states[j] + 1;
        }
    }
}

const system_kernel ISA_NAMED(lu_system_kernel) = {fill_rows};
