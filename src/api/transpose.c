#include "api/transpose.h"

#include "node/simd_transpose.h"

#include <string.h>

/* Neither side need be aligned. */
SIMD_INLINE void copy_square(const double *from, int64_t leading, double *to, int64_t pitch)
{
    vector square[LANES];
    UNROLL
    for (int j = 0; j < LANES; j++)
        memcpy(&square[j], from + j * leading, sizeof(vector));
    vector_transpose(square);
    UNROLL
    for (int i = 0; i < LANES; i++)
        memcpy(to + i * pitch, &square[i], sizeof(vector));
}

static void copy(const double *from, int64_t leading, int64_t rows, int64_t columns, double *to, int64_t pitch)
{
    int64_t whole_rows = rows - rows % LANES;
    int64_t whole_columns = columns - columns % LANES;
    for (int64_t j = 0; j < whole_columns; j += LANES)
        for (int64_t i = 0; i < whole_rows; i += LANES)
            copy_square(from + i + j * leading, leading, to + i * pitch + j, pitch);
    for (int64_t j = 0; j < columns; j++)
        for (int64_t i = j < whole_columns ? whole_rows : 0; i < rows; i++)
            to[i * pitch + j] = from[i + j * leading];
}

const transpose_kernel ISA_NAMED(api_transpose) = {copy};
