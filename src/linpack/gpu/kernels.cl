/*
 * All of Linpack that an accelerator does, but the multiply. `real` is defined before this text. No kernel has a
 * barrier, so the tests can also run them as plain loops.
 */
// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter): all have one signature
#define LU_KERNEL(name, type_a, type_b, type_c) \
    KERNEL name(GLOBAL type_a *a, GLOBAL type_b *b, GLOBAL type_c *c, kernel_parameters p)

FUNCTION int64_t along(view_axis axis, int64_t index)
{
    return axis.tile ? index / axis.tile * axis.tile_step + index % axis.tile * axis.step : index * axis.step;
}

#define AT(buffer, row, column) buffer[p.buffer.offset + along(p.buffer.rows, row) + along(p.buffer.columns, column)]

/* For kernels with an item for each element. */
#define ROW (ITEM / p.columns)
#define COLUMN (ITEM % p.columns)

/* b = a, padded with zeros: a has only `first` rows and `second` columns. */
LU_KERNEL(copy_block, real, real, real)
{
    if (ROW < p.rows)
        AT(b, ROW, COLUMN) = ROW < p.first && COLUMN < p.second ? AT(a, ROW, COLUMN) : 0;
}

LU_KERNEL(subtract_block, real, real, real)
{
    if (ROW < p.rows)
        AT(b, ROW, COLUMN) -= AT(a, ROW, COLUMN);
}

/* b = the rows of a that c lists. */
LU_KERNEL(gather_rows, real, real, int64_t)
{
    if (ROW < p.rows)
        AT(b, ROW, COLUMN) = AT(a, AT(c, ROW, 0), COLUMN);
}

/* The rows of b that c lists = a. */
LU_KERNEL(scatter_rows, real, real, int64_t)
{
    if (ROW < p.rows)
        AT(b, AT(c, ROW, 0), COLUMN) = AT(a, ROW, COLUMN);
}

/* Swaps row `first` + i of a with row c[i], for each i in turn. An item takes a column. */
LU_KERNEL(swap_rows, real, real, int64_t)
{
    for (int64_t i = 0; ITEM < p.columns && i < p.rows; i++) {
        real kept = AT(a, p.first + i, ITEM);
        AT(a, p.first + i, ITEM) = AT(a, AT(c, i, 0), ITEM);
        AT(a, AT(c, i, 0), ITEM) = kept;
    }
}

/* b = inverse(the unit lower triangle of a) b. An item takes a column. */
LU_KERNEL(solve_lower, real, real, real)
{
    for (int64_t i = 1; ITEM < p.columns && i < p.rows; i++) {
        real sum = AT(b, i, ITEM);
        for (int64_t k = 0; k < i; k++)
            sum -= AT(a, i, k) * AT(b, k, ITEM);
        AT(b, i, ITEM) = sum;
    }
}

/* Laid out like lu_candidate. */
typedef struct {
    double magnitude;
    int64_t row;
} pivot_bid;

FUNCTION pivot_bid better_bid(pivot_bid best, double magnitude, int64_t row)
{
    if (magnitude > best.magnitude || (magnitude == best.magnitude && row < best.row)) {
        best.magnitude = magnitude;
        best.row = row;
    }
    return best;
}

/* Each of `second` items bids the largest of its share of a's first column, from row `first` on. */
LU_KERNEL(search_column, real, pivot_bid, real)
{
    if (ITEM >= p.second)
        return;
    pivot_bid best = {-1, -1};
    for (int64_t row = p.first + ITEM; row < p.rows; row += p.second)
        best = better_bid(best, fmax(fabs((double)AT(a, row, 0)), 0.0), row); /* even NaNs have a pivot */
    b[ITEM] = best;
}

/* Makes the candidate, c, from the best of `second` bids: that bid, then its row. An item takes a column. */
LU_KERNEL(offer_pivot, real, pivot_bid, pivot_bid)
{
    if (ITEM >= p.columns)
        return;
    pivot_bid best = b[0];
    for (int64_t i = 1; i < p.second; i++)
        best = better_bid(best, b[i].magnitude, b[i].row);
    if (ITEM == 0)
        *c = best;
    ((GLOBAL real *)(c + 1))[ITEM] = best.row >= 0 ? AT(a, best.row, ITEM) : 0;
}

/* Puts the candidate in row `first`, and that row where it was, if here. b gets its row's number plus `second`. */
LU_KERNEL(place_pivot, real, int64_t, pivot_bid)
{
    if (ITEM >= p.columns)
        return;
    if (ITEM == 0)
        b[p.first] = c->row + p.second;
    if (c->row >= 0)
        AT(a, c->row, ITEM) = AT(a, p.first, ITEM);
    AT(a, p.first, ITEM) = ((GLOBAL real *)(c + 1))[ITEM];
}

LU_KERNEL(number_rows, int64_t, real, real)
{
    if (ITEM < p.rows)
        a[ITEM] = p.first + ITEM;
}

/*
 * The two halves of a step of Crout's method on a, which starts at the leaf's corner. Before the pivot for column
 * `first` is chosen: in each row from there down, finishes L in the column before, and brings this one up to date.
 */
LU_KERNEL(advance_column, real, real, real)
{
    int64_t row = p.first + ITEM;
    if (row >= p.rows)
        return;
    if (p.first > 0) {
        real pivot = AT(a, p.first - 1, p.first - 1);
        AT(a, row, p.first - 1) = pivot != 0 ? AT(a, row, p.first - 1) / pivot : 0;
    }
    for (int64_t k = 0; p.first < p.columns && k < p.first; k++)
        AT(a, row, p.first) -= AT(a, row, k) * AT(a, k, p.first);
}

/* And after: finishes the pivot's row of U. An item takes a column. */
LU_KERNEL(complete_row, real, real, real)
{
    int64_t column = p.first + 1 + ITEM;
    for (int64_t k = 0; column < p.columns && k < p.first; k++)
        AT(a, p.first, column) -= AT(a, p.first, k) * AT(a, k, column);
}

LU_KERNEL(widen_column, real, double, real)
{
    if (ITEM < p.rows)
        AT(b, ITEM, 0) = AT(a, ITEM, 0);
}

/* b = inverse(a's triangle) b, by one item: the unit lower one if `first` is set, and else the upper. */
LU_KERNEL(solve_vector, real, double, real)
{
    for (int64_t step = 0; ITEM == 0 && step < p.rows; step++) {
        int64_t i = p.first ? step : p.rows - 1 - step;
        double sum = AT(b, i, 0);
        for (int64_t k = p.first ? 0 : i + 1; k < (p.first ? i : p.rows); k++)
            sum -= AT(a, i, k) * AT(b, k, 0);
        AT(b, i, 0) = p.first ? sum : sum / AT(a, i, i);
    }
}

/* c -= a b, for vectors b and c. An item takes a row. */
LU_KERNEL(subtract_product, real, double, double)
{
    if (ITEM >= p.rows)
        return;
    double sum = 0;
    for (int64_t k = 0; k < p.columns; k++)
        sum += AT(a, ITEM, k) * AT(b, k, 0);
    AT(c, ITEM, 0) -= sum;
}

/* `first` rounds of independent multiply-adds, for the peak. a holds zeros, which the compiler cannot know. */
LU_KERNEL(burn, real, real, real)
{
    real factor = a[0];
    real chains[BURN_CHAINS];
    for (int i = 0; i < BURN_CHAINS; i++)
        chains[i] = (real)(ITEM + i);
    for (int64_t round = 0; round < p.first; round++)
        for (int i = 0; i < BURN_CHAINS; i++)
            chains[i] += chains[i] * factor;
    for (int i = 1; i < BURN_CHAINS; i++)
        chains[0] += chains[i];
    if (chains[0] < 0)
        a[1] = chains[0];
}
// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)
