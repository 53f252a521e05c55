#include "api/renumbering.h"

#include "base/memory.h"

typedef struct {
    const martlet_layout *layout;
    matrix_side side;
    lu_axis solver;
} two_deals;

/* How many indices a line has, and how many it needs. It may be in only one of the grids. */
typedef struct {
    int64_t has, needs;
} line_balance;

static line_balance balance_of(const two_deals *deals, int line)
{
    lu_axis given = layout_axis(deals->layout, deals->solver.length, deals->side, line);
    lu_axis solver = deals->solver;
    solver.rank = line;
    return (line_balance){line < given.ranks ? axis_local_length(&given) : 0,
                          line < solver.ranks ? axis_local_length(&solver) : 0};
}

martlet_status renumbering_create(const martlet_layout *layout, matrix_side side, lu_axis solver, renumbering *made)
{
    two_deals deals = {layout, side, solver};
    int lines = (int)max64(layout_axis(layout, solver.length, side, 0).ranks, solver.ranks);
    MARTLET_TRY(MEMORY_NEW(made->runs, 2 * (int64_t)lines + 1));
    int giver = -1;
    range surplus = {0};
    for (int line = 0; line < lines; line++) {
        line_balance own = balance_of(&deals, line);
        if (min64(own.has, own.needs) > 0)
            made->runs[made->count++] = (index_run){line, line, .count = min64(own.has, own.needs)};
        while (own.has < own.needs) {
            while (range_size(surplus) <= 0) {
                line_balance next = balance_of(&deals, ++giver);
                surplus = (range){next.needs, next.has};
            }
            int64_t count = min64(own.needs - own.has, range_size(surplus));
            made->runs[made->count++] = (index_run){giver, line, surplus.begin, own.has, count};
            surplus.begin += count;
            own.has += count;
        }
    }
    return MARTLET_OK;
}
