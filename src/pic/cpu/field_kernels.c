/*
 * Maxwell's equations on the Yee mesh, and the traffic between nodes and cells. Compiled once for each instruction set.
 *
 * The curls run over the box as one flat array, edges and all: what they make of the edges is never used. Every node
 * then gets the very same instructions, so the tiles that keep copies of it agree to the bit.
 */
#include "node/simd_float.h"
#include "pic/cpu/microkernels.h"

SIMD_INLINE floats load(const float *at)
{
    return *(const unaligned_floats *)at;
}

SIMD_INLINE void store(float *at, floats values)
{
    *(unaligned_floats *)at = values;
}

static void add_region(const pic_tiling *tiling, const node_values *from, const int from_stride[3], box_region region,
                       node_values *to)
{
    int64_t length = region.extent[0];
    for (int64_t z = 0; z < region.extent[2]; z++) {
        for (int64_t y = 0; y < region.extent[1]; y++) {
            const node_values *source = from + y * from_stride[1] + z * from_stride[2];
            node_values *target = to + region.first + y * tiling->stride[1] + z * tiling->stride[2];
            int64_t x = 0;
            for (; x + QUADS <= length; x += QUADS)
                store((float *)(target + x), load((float *)(target + x)) + load((const float *)(source + x)));
            UNROLLED_FOR (i, length - x, QUADS - 1)
                target[x + i] += source[x + i];
        }
    }
}

/* Reads one quad of the records of a vector's worth of consecutive nodes. */
SIMD_INLINE void load_quads(const float *records, int pitch, floats *four)
{
    uint32_t offsets[FLOAT_LANES];
    UNROLL
    for (int lane = 0; lane < FLOAT_LANES; lane++)
        offsets[lane] = lane * pitch;
    records_load(records, offsets, 4, four);
}

/* The reverse. */
SIMD_INLINE void store_quads(float *records, int64_t pitch, floats *four)
{
    quads_transpose(four);
    UNROLL
    for (int64_t lane = 0; lane < FLOAT_LANES; lane++)
        *(node_values *)(records + lane * pitch) = ((node_values *)&four[lane % 4])[lane / 4];
}

static void split_components(const field_box *given, const node_values *sums)
{
    const field_box box = *given;
    for (int64_t node = 0, end = box.tiling->box_nodes; node < end; node += FLOAT_LANES) {
        floats components[8];
        load_quads((const float *)(sums + node), 4, components);
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            store(box.e.along[axis] + node, components[axis]);
    }
}

/* The nodes from a region's first to its last, with those of the box that lie between. */
SIMD_INLINE range flat_span(const pic_tiling *tiling, box_region region)
{
    range span = {region.first, region.first + 1};
    for (int axis = 0; axis < 3; axis++)
        span.end += (int64_t)(region.extent[axis] - 1) * tiling->stride[axis];
    return span;
}

/* One component of dt curl, by forward differences if `sense` is 1 and by backward ones if it is -1. */
typedef struct {
    const float *plus, *minus;
    int64_t plus_step, minus_step;
    float plus_factor, minus_factor;
} curl_stencil;

SIMD_INLINE curl_stencil stencil_for(const field_box *box, field_arrays of, int axis, int sense)
{
    int next = (axis + 1) % 3;
    int last = (axis + 2) % 3;
    const int *stride = box->tiling->stride;
    return (curl_stencil){of.along[last],
                          of.along[next],
                          (int64_t)sense * stride[next],
                          (int64_t)sense * stride[last],
                          (float)sense * box->step_over_spacing[next],
                          (float)sense * box->step_over_spacing[last]};
}

SIMD_INLINE floats curl_at(curl_stencil s, int64_t node)
{
    return s.plus_factor * (load(s.plus + node + s.plus_step) - load(s.plus + node)) -
           s.minus_factor * (load(s.minus + node + s.minus_step) - load(s.minus + node));
}

static void advance_b(const field_box *box, float before, bool steps)
{
    const int *stride = box->tiling->stride;
    int64_t end = box->tiling->box_nodes - (stride[0] + stride[1] + stride[2]);
    for (int axis = 0; axis < 3; axis++) {
        curl_stencil stencil = stencil_for(box, box->e, axis, 1);
        float *b = box->b.along[axis];
        float *lagging = box->lagging_b.along[axis];
        for (int64_t node = 0; node < end; node += FLOAT_LANES) {
            floats curl = curl_at(stencil, node);
            floats earlier = load(lagging + node);
            store(b + node, earlier - before * curl);
            if (steps)
                store(lagging + node, earlier - (before + 0.5F) * curl);
        }
    }
}

/* A value, its changes along two axes, and the change of those changes. */
SIMD_INLINE void bilinear(const float *at, int64_t first, int64_t second, floats *c, int value, int by_first,
                          int by_second, int by_both)
{
    c[value] = load(at);
    c[by_first] = load(at + first) - c[value];
    c[by_second] = load(at + second) - c[value];
    c[by_both] = load(at + first + second) - load(at + second) - c[by_first];
}

SIMD_INLINE void linear(const float *at, int64_t step, floats *c, int value, int change)
{
    c[value] = load(at);
    c[change] = load(at + step) - c[value];
}

static void make_interpolators(const field_box *given, float *cells)
{
    const field_box box = *given;
    const int *stride = box.tiling->stride;
    int64_t x = stride[0];
    int64_t y = stride[1];
    int64_t z = stride[2];
    range span = flat_span(box.tiling, box.own);
    for (int64_t node = span.begin; node < span.end; node += FLOAT_LANES) {
        floats c[CELL_FLOATS] = {0};
        bilinear(box.e.along[0] + node, y, z, c, EX, EX_Y, EX_Z, EX_YZ);
        bilinear(box.e.along[1] + node, z, x, c, EY, EY_Z, EY_X, EY_ZX);
        bilinear(box.e.along[2] + node, x, y, c, EZ, EZ_X, EZ_Y, EZ_XY);
        linear(box.b.along[0] + node, x, c, BX, BX_X);
        linear(box.b.along[1] + node, y, c, BY, BY_Y);
        linear(box.b.along[2] + node, z, c, BZ, BZ_Z);
        UNROLL
        for (int64_t quad = 0; quad < CELL_CURRENTS; quad += 4)
            store_quads(cells + node * CELL_FLOATS + quad, CELL_FLOATS, c + quad);
        store_quads(cells + node * CELL_FLOATS + CELL_LAST_QUAD, CELL_FLOATS, c + CELL_LAST_QUAD);
    }
}

static void make_rows(const field_box *given, float *cells)
{
    static const int starts[] = {ROW_EX, ROW_EY, ROW_EZ, ROW_BX, ROW_BY, ROW_BZ, ROW_END};
    const field_box box = *given;
    for (int64_t node = 0, end = box.tiling->box_nodes; node < end; node += FLOAT_LANES) {
        floats row[CELL_CURRENTS] = {0};
        UNROLL
        for (int component = 0; component < FIELD_COMPONENTS; component++)
            UNROLLED_FOR (i, starts[component + 1] - starts[component], 3)
                row[starts[component] + i] =
                    load((component < FIELD_BX ? box.e : box.b).along[component % 3] + node + i);
        UNROLL
        for (int64_t quad = 0; quad < CELL_CURRENTS; quad += 4)
            store_quads(cells + node * CELL_FLOATS + quad, CELL_FLOATS, row + quad);
    }
}

/* From the last node down, so that a cell can be cleared as soon as its own node has been summed. */
static void collect_weights(const pic_tiling *tiling, bool by_rows, float *corners, float scale, float *density)
{
    int64_t reach[CORNERS];
    for (int corner = 0; corner < CORNERS; corner++) {
        reach[corner] = corner - (by_rows ? corner % 3 * CORNERS : 0);
        for (int axis = 0; !by_rows && axis < 3; axis++)
            reach[corner] -= (int64_t)(corner >> axis & 1) * tiling->stride[axis] * CORNERS;
    }
    for (int64_t node = tiling->box_nodes - 1; node >= 0; node--) {
        float *own = corners + node * CORNERS;
        float sum = 0;
        for (int corner = 0; corner < CORNERS; corner++)
            sum += own[reach[corner]];
        density[node] += scale * sum;
        for (int corner = 0; corner < CORNERS; corner++)
            own[corner] = 0;
    }
}

/* Moves the cells' currents into an array for each edge. */
static void spread_edges(const pic_tiling *tiling, float *cells, float *edges, int64_t pitch)
{
    int64_t count = cell_currents(tiling->dims);
    for (int64_t node = 0, end = tiling->box_nodes; node < end; node += FLOAT_LANES) {
        float *currents = cells + node * CELL_FLOATS + CELL_CURRENTS;
        for (int64_t edge = 0; edge < count; edge += 4) {
            floats four[8];
            load_quads(currents + edge, CELL_FLOATS, four);
            UNROLL
            for (int64_t i = 0; i < 4; i++)
                store(edges + (edge + i) * pitch + node, four[i]);
        }
        UNROLL
        for (int64_t lane = 0; lane < FLOAT_LANES; lane++)
            __builtin_memset(__builtin_assume_aligned(currents + lane * CELL_FLOATS, CACHE_LINE), 0, CACHE_LINE);
    }
}

/* What the cells on either side of a node have put on the edge that they share with it. */
SIMD_INLINE floats two_edges(const float *own, int64_t pitch, int64_t step)
{
    return load(own) + load(own + pitch - step);
}

SIMD_INLINE floats current_at(const float *edges, int64_t pitch, const int stride[3], int axis)
{
    if (stride[2] == 0 && axis < 2)
        return two_edges(edges + 2 * pitch * axis, pitch, stride[1 - axis]);
    const float *own = edges + 4 * pitch * (stride[2] == 0 ? 1 : axis);
    int64_t first = stride[(axis + 1) % 3];
    return two_edges(own, pitch, first) + two_edges(own + 2 * pitch - stride[(axis + 2) % 3], pitch, first);
}

SIMD_INLINE floats row_current_at(const float *edges, int64_t pitch, int axis)
{
    const float *own = edges + pitch * (axis == 0 ? ROW_EX : axis == 1 ? ROW_EY : ROW_EZ);
    return two_edges(own, pitch, 1) + (axis == 0 ? (floats){0} : load(own + 2 * pitch - 2));
}

SIMD_INLINE ints own_nodes(const field_box *box, const pic_tiling *tiling, int64_t node)
{
    ints own = (ints){0} - 1;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        own &= (ints)((words)(*(const ints *)(box->coordinates[axis] + node) - tiling->guard[axis]) <
                      (uint32_t)box->own.extent[axis]);
    return own;
}

SIMD_INLINE void publish_for(const field_box *given, const field_sources *given_sources, bool by_rows, node_values *out)
{
    const field_box box = *given;
    const field_sources sources = *given_sources;
    const pic_tiling tiling = *box.tiling;
    int64_t pitch = field_layer(&tiling) + field_pitch(&tiling);
    if (sources.cells)
        spread_edges(&tiling, sources.cells, sources.edges, pitch);
    curl_stencil curls[] = {stencil_for(&box, box.lagging_b, 0, -1), stencil_for(&box, box.lagging_b, 1, -1),
                            stencil_for(&box, box.lagging_b, 2, -1)};
    for (int64_t node = 0; node < tiling.box_nodes; node += FLOAT_LANES) {
        ints own = own_nodes(&box, &tiling, node);
        floats values[4] = {0};
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            floats change = sources.steps ? floats_where(own, curl_at(curls[axis], node)) : (floats){0};
            if (sources.cells)
                change -= sources.current_scale[axis] *
                          (by_rows ? row_current_at(sources.edges + node, pitch, axis)
                                   : current_at(sources.edges + node, pitch, tiling.stride, axis));
            values[axis] = floats_where(own, load(box.e.along[axis] + node)) + change;
        }
        if (sources.density) {
            values[3] = load(sources.density + node);
            store(sources.density + node, (floats){0});
        }
        store_quads((float *)(out + node), 4, values);
    }
}

static void publish(const field_box *box, const field_sources *sources, node_values *out)
{
    if (sources->by_rows)
        publish_for(box, sources, true, out);
    else
        publish_for(box, sources, false, out);
}

const field_kernels ISA_NAMED(pic_field_kernels) = {add_region, split_components, advance_b, make_interpolators,
                                                    make_rows,  collect_weights,  publish};
