#include "linpack/pivot_exchange.h"

#include <string.h>

static void share_diagonal(const lu_pivot_exchange *calls, const lu_panel *panel)
{
    const column_exchange *exchange = (const column_exchange *)calls;
    int64_t begin = panel_tile_offset(exchange->layout, panel, 0);
    int64_t end = panel_tile_offset(exchange->layout, panel, panel_diagonal_tiles(panel));
    int root = axis_owner(&exchange->layout->rows, panel->index);
    MPI_Bcast(buffer_at(panel->buffer, begin), (int)(end - begin), MPI_BYTE, root, exchange->column);
}

static void choose_pivot(const lu_pivot_exchange *calls, lu_candidate *candidate)
{
    const column_exchange *exchange = (const column_exchange *)calls;
    MPI_Allreduce(MPI_IN_PLACE, candidate, 1, exchange->candidate, exchange->keep_best, exchange->column);
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes this signature
static void keep_best(void *offered, void *kept, int *count, MPI_Datatype *type)
{
    int bytes = 0;
    MPI_Type_size(*type, &bytes);
    for (int64_t at = 0; at < (int64_t)*count * bytes; at += bytes) {
        lu_candidate bid;
        lu_candidate best;
        memcpy(&bid, (char *)offered + at, sizeof bid);
        memcpy(&best, (char *)kept + at, sizeof best);
        if (candidate_beats(bid, best))
            memcpy((char *)kept + at, (char *)offered + at, bytes);
    }
}

column_exchange column_exchange_create(const lu_layout *layout, MPI_Comm column)
{
    column_exchange exchange = {.calls = {share_diagonal, choose_pivot}, .layout = layout, .column = column};
    MPI_Type_contiguous((int)candidate_bytes(layout, layout->columns.block_size), MPI_BYTE, &exchange.candidate);
    MPI_Type_commit(&exchange.candidate);
    MPI_Op_create(keep_best, true, &exchange.keep_best);
    return exchange;
}

void column_exchange_destroy(column_exchange *exchange)
{
    MPI_Op_free(&exchange->keep_best);
    MPI_Type_free(&exchange->candidate);
}
