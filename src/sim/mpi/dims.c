/* The most even grid for a number of ranks: that whose longest and shortest sides differ least. */
#include "sim/mpi/call.h"

#include <math.h>
#include <string.h>

/* An int has no more factors above 1, and no more divisors. */
enum { MOST_FACTORS = 31, MOST_DIVISORS = 1600 };

typedef struct {
    int sides;
    int divisor_count, divisors[MOST_DIVISORS];  /* rising */
    int trial[MOST_FACTORS], best[MOST_FACTORS]; /* falling */
} grid_search;

static void list_divisors(grid_search *search, int number)
{
    search->divisor_count = 0;
    for (int divisor = 1; divisor <= number / divisor; divisor++)
        if (number % divisor == 0)
            search->divisors[search->divisor_count++] = divisor;
    for (int i = search->divisor_count - 1; i >= 0; i--)
        if (number / search->divisors[i] != search->divisors[i])
            search->divisors[search->divisor_count++] = number / search->divisors[i];
}

static int spread_of(const grid_search *search, const int sides[])
{
    return sides[0] - sides[search->sides - 1];
}

/* Of two grids with one spread, that with the longer short sides has less surface. */
static bool is_trial_better(const grid_search *search)
{
    int gain = spread_of(search, search->best) - spread_of(search, search->trial);
    for (int side = search->sides - 1; side >= 0 && gain == 0; side--)
        gain = search->trial[side] - search->best[side];
    return gain > 0;
}

static void choose_side(grid_search *search, int side, int rest) // NOLINT(misc-no-recursion): one level a side
{
    int left = search->sides - side;
    if (left == 0) {
        if (rest == 1 && is_trial_better(search))
            memcpy(search->best, search->trial, sizeof search->best);
        return;
    }
    double even = pow(rest, 1.0 / left);
    int longest = side ? search->trial[side - 1] : rest;
    for (int i = 0; i < search->divisor_count && search->divisors[i] <= longest; i++) {
        int length = search->trial[side] = search->divisors[i];
        if (length < even - 0.5 || rest % length != 0)
            continue;
        if (search->trial[0] - (int)(even + 0.5) > spread_of(search, search->best))
            return;
        choose_side(search, side + 1, rest / length);
    }
}

/* All ranks ask the same question, so the last answer is kept. */
static const int *most_even_grid(int ranks, int sides)
{
    static grid_search search;
    static int last_ranks;
    if (ranks != last_ranks || sides != search.sides) {
        last_ranks = ranks;
        search.sides = sides;
        list_divisors(&search, ranks);
        for (int i = 0; i < sides; i++)
            search.best[i] = i == 0 ? ranks : 1;
        choose_side(&search, 0, ranks);
    }
    return search.best;
}

int MPI_Dims_create(int nnodes, int ndims, int dims[])
{
    ENTER();
    CHECK(EXPECT(nnodes > 0 && ndims >= 0, MPI_ERR_DIMS, "%d ranks make no grid of %d dimensions", nnodes, ndims));
    CHECK(EXPECT_ARRAY(dims, ndims));
    int rest = nnodes;
    int open = 0;
    for (int i = 0; i < ndims; i++) {
        CHECK(EXPECT(dims[i] == 0 || (dims[i] > 0 && rest % dims[i] == 0), MPI_ERR_DIMS,
                     "the given lengths do not divide %d", nnodes));
        rest /= dims[i] ? dims[i] : 1;
        open += dims[i] == 0;
    }
    if (open == 0)
        return conclude(NULL, EXPECT(rest == 1, MPI_ERR_DIMS, "the given lengths do not make %d", nnodes));
    const int *sides = most_even_grid(rest, open < MOST_FACTORS ? open : MOST_FACTORS);
    for (int i = 0, side = 0; i < ndims; i++)
        if (dims[i] == 0)
            dims[i] = side < MOST_FACTORS ? sides[side++] : 1;
    return MPI_SUCCESS;
}
