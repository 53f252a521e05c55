/* Collectives whose ranks disagree in the way that the argument names. Rank 1 is the odd one out. */
#include "check.h"

static int data[64];
static int result[64];

static void add(void *in, void *inout, int *count, MPI_Datatype *type) // NOLINT(readability-non-const-parameter)
{
    MPI_Reduce_local(in, inout, *count, *type, MPI_SUM);
}

static void disagree_on_terms(const char *how, bool is_odd)
{
    MPI_Op own;
    MPI_Op_create(add, true, &own);
    if (strcmp(how, "op") == 0)
        MPI_Allreduce(data, result, 1, MPI_INT, is_odd ? MPI_MAX : MPI_SUM, WORLD);
    if (strcmp(how, "own-op") == 0)
        MPI_Scan(data, result, 1, MPI_INT, is_odd ? own : MPI_SUM, WORLD);
    if (strcmp(how, "type") == 0)
        MPI_Reduce(data, result, 1, is_odd ? MPI_FLOAT : MPI_INT, MPI_SUM, 0, WORLD);
    if (strcmp(how, "root") == 0)
        MPI_Bcast(data, 1, MPI_INT, is_odd ? 2 : 0, WORLD);
    if (strcmp(how, "all-roots") == 0)
        MPI_Bcast(data, 1, MPI_INT, rank_in(WORLD), WORLD);
    if (strcmp(how, "call") == 0 && is_odd)
        MPI_Scatter(data, 1, MPI_INT, result, 1, MPI_INT, 0, WORLD);
    if (strcmp(how, "call") == 0 && !is_odd)
        MPI_Bcast(data, 1, MPI_INT, 0, WORLD);
    MPI_Op_free(&own);
}

static void disagree_on_counts(const char *how, bool is_odd)
{
    MPI_Request request;
    if (strcmp(how, "short") == 0)
        MPI_Bcast(data, is_odd ? 2 : 1, MPI_INT, 0, WORLD);
    if (strcmp(how, "short-later") == 0) {
        MPI_Ibcast(data, is_odd ? 2 : 1, MPI_INT, 0, WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    if (strcmp(how, "total") == 0)
        MPI_Allgather(data, 1, MPI_INT, result, 3, MPI_INT, WORLD);
    if (strcmp(how, "none") == 0)
        MPI_Bcast(data, is_odd ? 0 : 1, MPI_INT, 0, WORLD);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    disagree_on_terms(argv[1], rank_in(WORLD) == 1);
    disagree_on_counts(argv[1], rank_in(WORLD) == 1);
    return finish();
}
