/* Grids and graphs, and their neighbourhood collectives. On 24 ranks. */
#include "check.h"

enum { RANKS = 24 };

/* Against every grid of three sides. */
static void check_dims(int ranks)
{
    int dims[3] = {0};
    MPI_Dims_create(ranks, 3, dims);
    CHECK(dims[0] * dims[1] * dims[2] == ranks && dims[0] >= dims[1] && dims[1] >= dims[2]);
    for (int a = 1; a * a * a <= ranks; a++)
        for (int b = a; a * b * b <= ranks; b++)
            CHECK(ranks % (a * b) != 0 || ranks / (a * b) - a >= dims[0] - dims[2] + (a > dims[2]));
}

/* A subgrid holds the ranks with the same dropped coordinates, in their old order. */
static void check_subgrid(MPI_Comm grid, const int dims[4], int mask)
{
    int kept[4];
    int coordinates[4];
    int colour = 0;
    MPI_Cart_coords(grid, rank_in(grid), 4, coordinates);
    for (int i = 0; i < 4; i++) {
        kept[i] = mask >> i & 1;
        colour = colour * dims[i] + (kept[i] ? 0 : coordinates[i]);
    }
    MPI_Comm sub;
    MPI_Comm split;
    int likeness;
    int ndims;
    MPI_Cart_sub(grid, kept, &sub);
    MPI_Comm_split(grid, colour, 0, &split);
    MPI_Comm_compare(sub, split, &likeness);
    MPI_Cartdim_get(sub, &ndims);
    CHECK(likeness == MPI_CONGRUENT && ndims == __builtin_popcount(mask));
    MPI_Comm_free(&sub);
    MPI_Comm_free(&split);
}

/* In a periodic dimension of 1 or 2, one rank is the neighbour on both sides. */
static void check_grid(void)
{
    static const int dims[] = {3, 2, 1, 4};
    static const int periods[] = {false, true, true, true};
    static const int strides[] = {8, 4, 4, 1};
    MPI_Comm grid;
    MPI_Cart_create(WORLD, 4, dims, periods, true, &grid);
    int own = rank_in(grid);
    int out[8];
    int in[8];
    for (int i = 0; i < 8; i++) {
        out[i] = 8 * own + i;
        in[i] = -1;
    }
    MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, grid);
    for (int i = 0; i < 8; i++) {
        int axis = i / 2;
        int here = own / strides[axis] % dims[axis];
        int there = here + (i % 2 ? 1 : -1);
        bool exists = periods[axis] || (there >= 0 && there < dims[axis]);
        int wanted = own + ((there + dims[axis]) % dims[axis] - here) * strides[axis];
        int sides[2];
        MPI_Cart_shift(grid, axis, 1, &sides[0], &sides[1]);
        CHECK(sides[i % 2] == (exists ? wanted : MPI_PROC_NULL) && in[i] == (exists ? 8 * wanted + (i ^ 1) : -1));
    }
    for (int mask = 0; mask < 16; mask++)
        check_subgrid(grid, dims, mask);
    MPI_Comm_free(&grid);
}

/* A star of five nodes. */
static void check_graph(void)
{
    MPI_Comm graph;
    MPI_Graph_create(WORLD, 5, (int[]){4, 5, 6, 7, 8}, (int[]){4, 3, 2, 1, 0, 0, 0, 0}, false, &graph);
    int own = rank_in(WORLD);
    CHECK((graph == MPI_COMM_NULL) == (own >= 5));
    if (graph == MPI_COMM_NULL)
        return;
    int heard[4];
    int count;
    MPI_Request request;
    MPI_Graph_neighbors_count(graph, own, &count);
    MPI_Ineighbor_allgather(&own, 1, MPI_INT, heard, 1, MPI_INT, graph, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(own == 0 ? count == 4 && heard[0] == 4 && heard[3] == 1 : count == 1 && heard[0] == 0);
    MPI_Comm_free(&graph);
}

/* Each rank gives the edges of another: from r to 2r and to 2r + 1, weighted by their ends. */
static void check_distributed_graph(void)
{
    int own = rank_in(WORLD);
    int source = (own + 5) % RANKS;
    int targets[] = {2 * source % RANKS, (2 * source + 1) % RANKS};
    MPI_Comm graph;
    MPI_Dist_graph_create(WORLD, 1, &source, (int[]){2}, targets,
                          (int[]){100 * source + targets[0], 100 * source + targets[1]}, MPI_INFO_NULL, false, &graph);
    int degrees[3];
    int sources[2];
    int weights[2][2];
    int heard[2];
    MPI_Dist_graph_neighbors_count(graph, &degrees[0], &degrees[1], &degrees[2]);
    CHECK(degrees[0] == 2 && degrees[1] == 2 && degrees[2]);
    MPI_Dist_graph_neighbors(graph, 2, sources, weights[0], 2, targets, weights[1]);
    MPI_Neighbor_alltoall(weights[1], 1, MPI_INT, heard, 1, MPI_INT, graph);
    for (int i = 0; i < 2; i++) {
        CHECK(sources[i] == (own + i * RANKS) / 2 && targets[i] == (2 * own + i) % RANKS);
        CHECK(weights[0][i] == 100 * sources[i] + own && heard[i] == weights[0][i]);
    }
    MPI_Comm_free(&graph);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    CHECK(size_of(WORLD) == RANKS);
    for (int ranks = 1 + rank_in(WORLD); ranks < 3000; ranks += RANKS)
        check_dims(ranks);
    check_grid();
    check_graph();
    check_distributed_graph();
    return finish();
}
