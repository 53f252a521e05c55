/* Kernels on a panel's tiles. Compiled once for each instruction set and number format. */
#include "linpack/cpu/register_block.h"

/* Consecutive vectors down a column, which may run on into the next tiles. */
SIMD_INLINE vector_lines column_lines(tile_run tiles, int64_t row, int64_t column, int vectors)
{
    vector_lines lines = {.pitch = LU_TILE, .count = vectors};
    UNROLLED_FOR (v, vectors, BLOCK_VECTORS)
        lines.start[v] = tile_element(tiles, row + v * LANES, column);
    return lines;
}

/* A tall panel does not stay in cache, so each multiply fetches its share of the next rows, L and target alike. */
SIMD_INLINE void update_rows(tile_run tiles, int64_t row, int64_t depth, int64_t columns, const lu_real *u, int vectors)
{
    enum { BLOCK_TILES = (BLOCK_VECTORS * LANES + LU_TILE - 1) / LU_TILE };
    vector_lines l = column_lines(tiles, row, 0, vectors);
    const lu_real *ahead = tile_element(tiles, round_up(row + (int64_t)BLOCK_VECTORS * LANES, LU_TILE), 0);
    for (int64_t j = 0, fetched = 0; j < columns; j += BLOCK_SCALARS) {
        const lu_real *scalars = u + j / LU_TILE * depth * LU_TILE + j % LU_TILE;
        vector_lines target = column_lines(tiles, row, depth + j, vectors);
        int64_t goal = min64(depth + columns, 2 * (j + BLOCK_SCALARS) + LU_TILE); /* columns fetched by its end */
        register_block block;
        block_load(&block, target);
        for (int64_t k = 0; k < depth; k += 2) {
            if (fetched < goal) {
                UNROLL
                for (int64_t tile = 0; tile < BLOCK_TILES; tile++)
                    __builtin_prefetch(ahead + tile * tiles.pitch + fetched * LU_TILE, 0, 2);
                fetched++;
            }
            block_subtract(&block, scalars, l, k);
            block_subtract(&block, scalars, l, k + 1);
        }
        block_store(&block, target);
    }
}

static void update_tiles(tile_run tiles, int64_t depth, int64_t columns, const lu_real *u)
{
    int64_t rows = tiles.count * LU_TILE;
    for (int64_t row = 0; row < rows; row += (int64_t)BLOCK_VECTORS * LANES)
        WITH_CONSTANT_VECTORS((rows - row) / LANES, update_rows, tiles, row, depth, columns, u);
}

/* The largest magnitude seen in each lane, and the row where that lane's vector began. */
typedef struct {
    vector magnitude;
    index_vector row;
} lane_search;

SIMD_INLINE void search_vector(lane_search *search, vector values, int64_t row)
{
    vector magnitude = vector_abs(values);
    index_vector larger = magnitude > search->magnitude;
    search->magnitude = (vector)vector_select(larger, (index_vector)magnitude, (index_vector)search->magnitude);
    search->row = vector_select(larger, (index_vector){0} + (lane_index)row, search->row);
}

SIMD_INLINE lu_candidate search_result(lane_search search)
{
    lu_candidate best = {.magnitude = -1};
    for (int lane = 0; lane < LANES; lane++)
        best = candidate_better(best, (lu_candidate){search.magnitude[lane], search.row[lane] + lane});
    return best;
}

/* One pass does three things: it scales the last column, updates this one from all before it, and searches it. */
SIMD_INLINE lu_candidate advance_column(tile_run tiles, leaf_step step, int64_t column)
{
    lane_search search = {.magnitude = (vector){0} - 1};
    for (int64_t tile = 0; tile < tiles.count; tile++) {
        UNROLL
        for (int64_t lane = 0; lane < LU_TILE; lane += LANES) {
            lu_real *at = tiles.data + tile * tiles.pitch + lane;
            if (column > 0)
                vector_store(at + (column - 1) * LU_TILE, vector_load(at + (column - 1) * LU_TILE) * step.scale);
            if (column == LU_TILE)
                continue;
            vector values = vector_load(at + column * LU_TILE);
            UNROLLED_FOR (k, column, LU_TILE)
                values -= vector_load(at + k * LU_TILE) * step.u[k];
            if (column > 0)
                vector_store(at + column * LU_TILE, values);
            search_vector(&search, values, tile * LU_TILE + lane);
        }
    }
    return search_result(search);
}

static lu_candidate advance_leaf(tile_run tiles, const leaf_step *step)
{
    lu_candidate best = {0};
    UNROLL
    for (int column = 0; column <= LU_TILE; column++) /* a copy of the loop for each column */
        if (column == step->column)
            best = advance_column(tiles, *step, column);
    return best;
}

static void divide_leaf(tile_run tiles, const lu_real *corner)
{
    for (int64_t row = 0; row < tiles.count * LU_TILE; row += LANES) {
        lu_real *at = tile_element(tiles, row, 0);
        vector columns[LU_TILE];
        UNROLL
        for (int64_t j = 0; j < LU_TILE; j++) {
            columns[j] = vector_load(at + j * LU_TILE);
            UNROLLED_FOR (k, j, LU_TILE)
                columns[j] -= columns[k] * corner[j * LU_TILE + k];
            columns[j] *= corner[j * LU_TILE + j];
            vector_store(at + j * LU_TILE, columns[j]);
        }
    }
}

const tile_kernels ISA_NAMED(FORMAT_NAMED(lu_tile_kernels)) = {update_tiles, advance_leaf, divide_leaf};
