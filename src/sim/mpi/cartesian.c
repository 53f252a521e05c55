/* Grids of ranks, with the last dimension fastest. Ranks are never reordered. */
#include "sim/mpi/call.h"
#include "sim/mpi/comm_create.h"
#include "sim/mpi/heap.h"
#include "sim/mpi/intern.h"
#include "sim/mpi/topology.h"

#define ENTER_GRID(handle)                       \
    ENTER_COMM(handle);                          \
    CHECK(topology_expect(call.comm, MPI_CART)); \
    int_list grid = topology_list(call.comm, CART_DIMS)

static int stride_of(int_list grid, int dimension)
{
    int stride = 1;
    for (int i = dimension + 1; i < grid.count; i++)
        stride *= grid.values[i];
    return stride;
}

static int coordinate_of(int_list grid, int rank, int dimension)
{
    return rank / stride_of(grid, dimension) % grid.values[dimension];
}

/* Negative if it is off the grid. */
static int wrap_coordinate(const mpi_comm *comm, int dimension, int64_t coordinate)
{
    int length = topology_list(comm, CART_DIMS).values[dimension];
    if (topology_list(comm, CART_PERIODS).values[dimension])
        return (int)((coordinate % length + length) % length);
    return coordinate >= 0 && coordinate < length ? (int)coordinate : -1;
}

int cartesian_neighbour(const mpi_comm *comm, int dimension, int64_t distance)
{
    int_list grid = topology_list(comm, CART_DIMS);
    int own = coordinate_of(grid, comm->local.rank, dimension);
    int other = wrap_coordinate(comm, dimension, own + distance);
    return other < 0 ? MPI_PROC_NULL : comm->local.rank + (other - own) * stride_of(grid, dimension);
}

static int count_ranks(const mpi_comm *comm, int ndims, const int dims[], int *count)
{
    TRY(comm_expect_intra(comm));
    TRY(EXPECT(ndims >= 0, MPI_ERR_DIMS, "a grid cannot have %d dimensions", ndims));
    TRY(EXPECT_ARRAY(dims, ndims));
    *count = 1;
    for (int i = 0; i < ndims; i++) {
        TRY(EXPECT(dims[i] > 0, MPI_ERR_DIMS, "dimension %d has length %d", i, dims[i]));
        TRY(EXPECT(dims[i] <= comm->local.size / *count, MPI_ERR_DIMS,
                   "the grid needs more than the %d ranks there are", comm->local.size));
        *count *= dims[i];
    }
    return MPI_SUCCESS;
}

/* With the dimensions that are kept: all, if that is NULL. */
static MPI_Comm attach_grid(mpi_comm *comm, int ndims, const int dims[], const int periods[], const int kept[])
{
    int *values = HEAP_NEW(int, 2L * ndims);
    int count = 0;
    for (int i = 0; i < ndims; i++) {
        values[count] = dims[i];
        values[ndims + count] = periods[i] != 0;
        count += !kept || kept[i];
    }
    MPI_Comm handle =
        topology_attach(comm, MPI_CART, false, (int_list[TOPOLOGY_LISTS]){{values, count}, {values + ndims, count}});
    heap_free(values);
    return handle;
}

int MPI_Cart_create(MPI_Comm comm_old, int ndims, const int dims[], const int periods[], int reorder,
                    MPI_Comm *comm_cart)
{
    ENTER_COMM(comm_old);
    (void)reorder;
    int count;
    CHECK(count_ranks(call.comm, ndims, dims, &count));
    CHECK(EXPECT_ARRAY(periods, ndims));
    GIVE(comm_cart, attach_grid(topology_take_ranks(call.comm, count), ndims, dims, periods, NULL));
    return MPI_SUCCESS;
}

int MPI_Cart_map(MPI_Comm comm, int ndims, const int dims[], const int periods[], int *newrank)
{
    ENTER_COMM(comm);
    (void)periods;
    int count;
    CHECK(count_ranks(call.comm, ndims, dims, &count));
    GIVE(newrank, call.comm->local.rank < count ? call.comm->local.rank : MPI_UNDEFINED);
    return MPI_SUCCESS;
}

/* The ranks that differ from this one only in the kept dimensions. Each row along the fastest of them is a run. */
static const rank_set *subgrid_of(const mpi_comm *comm, int_list grid, const int kept[])
{
    int corner = comm->local.rank;
    int fastest = -1;
    int rows = 1;
    for (int i = 0; i < grid.count; i++) {
        if (kept[i]) {
            corner -= coordinate_of(grid, comm->local.rank, i) * stride_of(grid, i);
            rows *= fastest < 0 ? 1 : grid.values[fastest];
            fastest = i;
        }
    }
    set_builder builder = {0};
    for (int row = 0; row < rows; row++) {
        int first = corner;
        for (int i = fastest - 1, rest = row; i >= 0; i--) {
            int length = kept[i] ? grid.values[i] : 1;
            first += rest % length * stride_of(grid, i);
            rest /= length;
        }
        builder_add_places(&builder, comm->local.members, first, stride_of(grid, fastest),
                           fastest < 0 ? 1 : grid.values[fastest]);
    }
    return builder_finish(&builder);
}

int MPI_Cart_sub(MPI_Comm comm, const int remain_dims[], MPI_Comm *newcomm)
{
    ENTER_GRID(comm);
    CHECK(EXPECT_ARRAY(remain_dims, grid.count));
    CHECK(EXPECT_POINTER(newcomm));
    const rank_set *members = subgrid_of(call.comm, grid, remain_dims);
    *newcomm = attach_grid(comm_derive(call.comm, members), grid.count, grid.values,
                           topology_list(call.comm, CART_PERIODS).values, remain_dims);
    intern_release(members);
    return MPI_SUCCESS;
}

int MPI_Cartdim_get(MPI_Comm comm, int *ndims)
{
    ENTER_GRID(comm);
    GIVE(ndims, grid.count);
    return MPI_SUCCESS;
}

static int give_coordinates(int_list grid, int rank, int maxdims, int coords[])
{
    TRY(EXPECT(maxdims >= grid.count && (coords || grid.count == 0), MPI_ERR_ARG, "there is no room for %d coordinates",
               grid.count));
    for (int i = 0; i < grid.count; i++)
        coords[i] = coordinate_of(grid, rank, i);
    return MPI_SUCCESS;
}

int MPI_Cart_get(MPI_Comm comm, int maxdims, int dims[], int periods[], int coords[])
{
    ENTER_GRID(comm);
    CHECK(topology_copy_out(grid, dims, maxdims));
    CHECK(topology_copy_out(topology_list(call.comm, CART_PERIODS), periods, maxdims));
    return conclude(call.comm, give_coordinates(grid, call.comm->local.rank, maxdims, coords));
}

int MPI_Cart_coords(MPI_Comm comm, int rank, int maxdims, int coords[])
{
    ENTER_GRID(comm);
    CHECK(expect_rank(rank, call.comm->local.size, MPI_ERR_RANK));
    return conclude(call.comm, give_coordinates(grid, rank, maxdims, coords));
}

int MPI_Cart_rank(MPI_Comm comm, const int coords[], int *rank)
{
    ENTER_GRID(comm);
    CHECK(EXPECT_ARRAY(coords, grid.count));
    int found = 0;
    for (int i = 0; i < grid.count; i++) {
        int coordinate = wrap_coordinate(call.comm, i, coords[i]);
        CHECK(EXPECT(coordinate >= 0, MPI_ERR_ARG, "coordinate %d is %d, off a grid of %d", i, coords[i],
                     grid.values[i]));
        found = found * grid.values[i] + coordinate;
    }
    GIVE(rank, found);
    return MPI_SUCCESS;
}

int MPI_Cart_shift(MPI_Comm comm, int direction, int disp, int *rank_source, int *rank_dest)
{
    ENTER_GRID(comm);
    CHECK(EXPECT(direction >= 0 && direction < grid.count, MPI_ERR_DIMS, "a grid of %d dimensions has no direction %d",
                 grid.count, direction));
    GIVE(rank_source, cartesian_neighbour(call.comm, direction, -(int64_t)disp));
    GIVE(rank_dest, cartesian_neighbour(call.comm, direction, disp));
    return MPI_SUCCESS;
}
