/* The particle pass for quadratic shapes. Compiled once for each instruction set. */
#include "pic/cpu/chunk_view.h"
#include "pic/quadratic.h"

enum { SHAPE_OFFSET = POSITION_ONE / 2 };

SIMD_INLINE void find_weights(const floats *middle, const floats *move, int dims, axis_weights *weights)
{
    EACH_AXIS (axis, 3)
        weights[axis] = weights_along(axis < dims, middle[axis], move ? move[axis] : (floats){0});
}

SIMD_INLINE int64_t row_offset(const pic_tiling *tiling, int64_t j, int64_t k)
{
    return j * tiling->stride[1] + k * tiling->stride[2];
}

SIMD_INLINE void gather_fields(const push_request *request, const uint32_t *offsets, const floats *at, int dims,
                               floats *e, floats *b)
{
    axis_weights weights[3];
    floats sums[6] = {0};
    find_weights(at, NULL, dims, weights);
    for (int k = 0; k < rows_along(dims, 2); k++) {
        UNROLLED_FOR (j, rows_along(dims, 1), 3) {
            const float *cells = request->cells + row_offset(request->tiling, j, k) * CELL_FLOATS;
            floats row[CELL_CURRENTS];
            records_load(cells, offsets, 8, row);
            records_load(cells + ROW_BX, offsets, 8, row + ROW_BX);
            add_row_fields(weights, (int)j, k, row, sums, sums + 3);
        }
    }
    EACH_AXIS (axis, 3) {
        e[axis] = sums[axis];
        b[axis] = sums[3 + axis];
    }
}

SIMD_INLINE void scatter_currents(const push_request *request, const uint32_t *offsets, const floats *middle,
                                  const floats *move, floats charge, int dims)
{
    axis_weights weights[3];
    floats along[] = {charge * move[0], charge * move[1], charge * move[2]};
    find_weights(middle, move, dims, weights);
    for (int k = 0; k < rows_along(dims, 2); k++) {
        for (int j = 0; j < rows_along(dims, 1); j++) {
            floats currents[12];
            row_currents(weights, j, k, along, currents);
            records_add(request->cells + row_offset(request->tiling, j, k) * CELL_FLOATS + CELL_CURRENTS, offsets, 8,
                        currents);
        }
    }
}

SIMD_INLINE void scatter_weight(const pic_tiling *tiling, float *corners, const uint32_t *offsets, const floats *at,
                                floats weight, int dims)
{
    axis_weights weights[3];
    find_weights(at, NULL, dims, weights);
    for (int k = 0; k < rows_along(dims, 2); k++) {
        for (int j = 0; j < rows_along(dims, 1); j++) {
            floats row[12] = {0};
            EACH_AXIS (i, 3)
                row[i] = weight * weights[0].node[i] * weights[1].node[j] * weights[2].node[k];
            records_add(corners + row_offset(tiling, j, k) * CORNERS, offsets, CORNERS, row);
        }
    }
}

#include "pic/cpu/push.h"

const particle_kernels ISA_NAMED(pic_quadratic_kernels) = {push, deposit_weights};
