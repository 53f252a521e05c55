/* One rank's part of [A|b], and the formats in which its data travels. These are the same for every device. */
#ifndef MARTLET_LINPACK_LAYOUT_H
#define MARTLET_LINPACK_LAYOUT_H

#include "linpack/distribution.h"
#include "linpack/system.h"
#include "node/device.h"

/* Panels travel in tiles of as many rows as fill these bytes, and a block is padded with zeros to whole tiles. */
enum { LU_TILE_BYTES = 64 };

/* b is a block column of its own, one wide, that follows A's last. */
typedef struct {
    lu_axis rows, columns;
    lu_precision precision;
    int64_t element_bytes;
    bool is_one_section;
} lu_layout;

static inline int64_t layout_tile(const lu_layout *layout)
{
    return LU_TILE_BYTES / layout->element_bytes;
}

static inline int64_t layout_panels(const lu_layout *layout)
{
    return axis_blocks(&layout->columns);
}

static inline int64_t layout_local_blocks(const lu_layout *layout)
{
    return axis_blocks_before(&layout->columns, layout_panels(layout) + 1);
}

/* The padded width of a whole block. */
static inline int64_t layout_block_pitch(const lu_layout *layout)
{
    return round_up(layout->columns.block_size, layout_tile(layout));
}

/* The columns of [A|b] that a local block column covers. */
range layout_block_columns(const lu_layout *layout, int64_t local_block);

/* Writes some local rows of some columns of [A|b], `pitch` elements apart. */
void layout_fill(const lu_layout *layout, const lu_system *system, range local_rows, range columns, double *out,
                 int64_t pitch);

/* How many columns some local block columns cover. */
int64_t layout_column_count(const lu_layout *layout, range local_blocks);

/* Where a local block column begins among the padded local columns. */
int64_t layout_first_column(const lu_layout *layout, int64_t local_block);

/* The bytes in which one row of some local block columns travels: each block in turn, padded. */
int64_t layout_row_bytes(const lu_layout *layout, range local_blocks);

/*
 * A factored block column, as one row of the grid needs it. The buffer holds the pivots (rows of the whole matrix, as
 * int64_t), then the diagonal block, then this grid row's part of L below it. The last two are each padded with zero
 * rows to whole tiles. A tile holds its rows column by column.
 */
typedef struct {
    int64_t index, width, tile_rows;
    range below; /* the local rows under the diagonal block */
    device_buffer buffer;
} lu_panel;

lu_panel layout_panel(const lu_layout *layout, int64_t index, device_buffer buffer);

/* The operations that apply a panel to some local block columns below its rows, without padding. */
double layout_update_flops(const lu_layout *layout, range local_blocks, const lu_panel *panel);

/* About what this rank does to factor a panel, counting the diagonal block that every rank repeats. */
static inline double layout_factor_flops(const lu_panel *panel)
{
    return (double)(range_size(panel->below) + panel->width) * (double)(panel->width * panel->width);
}

/* How many of a rank's threads its panel gets, besides any that are idle. */
double layout_panel_threads(const lu_layout *layout, const lu_panel *panel, double threads);

/* The local row where a panel's rows of U begin, given where those of another rank are kept. */
static inline int64_t panel_u_row(const lu_layout *layout, const lu_panel *panel, int64_t borrowed_u_row)
{
    return axis_owns(&layout->rows, panel->index) ? panel->below.begin - panel->width : borrowed_u_row;
}

static inline int64_t panel_diagonal_tiles(const lu_panel *panel)
{
    return ceil_div(panel->width, panel->tile_rows);
}

static inline int64_t panel_tiles(const lu_panel *panel)
{
    return panel_diagonal_tiles(panel) + ceil_div(range_size(panel->below), panel->tile_rows);
}

/* The elements from one tile to the next. The spare column keeps a narrow slice of all tiles off the same cache sets.
 */
static inline int64_t panel_tile_pitch(const lu_panel *panel)
{
    return (round_up(panel->width, panel->tile_rows) + 1) * panel->tile_rows;
}

/* Where a tile begins in the buffer, in bytes. */
static inline int64_t panel_tile_offset(const lu_layout *layout, const lu_panel *panel, int64_t tile)
{
    int64_t pivots = round_up(panel->width, panel->tile_rows) * (int64_t)sizeof(int64_t);
    return pivots + tile * panel_tile_pitch(panel) * layout->element_bytes;
}

static inline int64_t panel_bytes(const lu_layout *layout, const lu_panel *panel)
{
    return panel_tile_offset(layout, panel, panel_tiles(panel));
}

/*
 * Half-eliminated rows travel between the ranks that factor a panel, so all devices eliminate in the same order: the
 * padded columns are halved here, again and again, down to one tile's width, which is done by Crout's method.
 */
static inline int64_t panel_middle_column(const lu_panel *panel, range columns)
{
    return columns.begin + round_up(range_size(columns) / 2, panel->tile_rows);
}

/* One rank's bid for the next pivot. The row's elements across the panel follow it. */
typedef struct {
    double magnitude; /* negative from a rank with no row to offer */
    int64_t row;
} lu_candidate;

/* The larger magnitude wins; among equals, the lower row, as in LAPACK. */
static inline bool candidate_beats(lu_candidate bid, lu_candidate best)
{
    return bid.magnitude > best.magnitude || (bid.magnitude == best.magnitude && bid.row < best.row);
}

static inline lu_candidate candidate_better(lu_candidate best, lu_candidate bid)
{
    return candidate_beats(bid, best) ? bid : best;
}

static inline int64_t candidate_bytes(const lu_layout *layout, int64_t width)
{
    return (int64_t)sizeof(lu_candidate) + width * layout->element_bytes;
}

#endif
