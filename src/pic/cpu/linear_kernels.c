/* The particle pass for linear shapes. Compiled once for each instruction set. */
#include "pic/cpu/chunk_view.h"

enum { SHAPE_OFFSET = 0 };

SIMD_INLINE void gather_fields(const push_request *request, const uint32_t *offsets, const floats *at, int dims,
                               floats *e, floats *b)
{
    floats record[CELL_FLOATS];
    records_load(request->cells, offsets, 8, record);
    if (dims > 1)
        records_load(request->cells + 8, offsets, 8, record + 8);
    if (dims > 2)
        records_load(request->cells + CELL_LAST_QUAD, offsets, 4, record + CELL_LAST_QUAD);
    interpolate_fields(dims, record, at, e, b);
}

SIMD_INLINE void scatter_currents(const push_request *request, const uint32_t *offsets, const floats *middle,
                                  const floats *move, floats charge, int dims)
{
    floats currents[12];
    segment_currents(dims, middle, move, charge, currents);
    records_add(request->cells + CELL_CURRENTS, offsets, cell_currents(dims), currents);
}

SIMD_INLINE void scatter_weight(const pic_tiling *tiling, float *corners, const uint32_t *offsets, const floats *at,
                                floats weight, int dims)
{
    (void)tiling, (void)dims;
    floats weights[12];
    corner_weights(at, weight, weights);
    records_add(corners, offsets, CORNERS, weights);
}

#include "pic/cpu/push.h"

const particle_kernels ISA_NAMED(pic_linear_kernels) = {push, deposit_weights};
