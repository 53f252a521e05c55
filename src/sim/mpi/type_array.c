/* Parts of arrays. Each dimension wraps the type of the faster ones, and has the extent of its whole length. */
#include "base/arith.h"
#include "sim/mpi/call.h"
#include "sim/mpi/heap.h"
#include "sim/mpi/type_create.h"

/* Blocks of indices from `first` on, `period` apart, up to the end of the dimension. */
typedef struct {
    int64_t length, first, block, period;
} axis_share;

static mpi_type *wrap_axis(mpi_type *inner, axis_share axis)
{
    int64_t left = max64(axis.length - axis.first, 0);
    int64_t whole_blocks = axis.block > 0 && left >= axis.block ? (left - axis.block) / axis.period + 1 : 0;
    int64_t tail = clamp64(left - whole_blocks * axis.period, 0, axis.block);
    mpi_type *blocks = type_repeat((type_piece){0, axis.block, inner}, whole_blocks, axis.period * inner->extent);
    type_piece pieces[] = {{axis.first * inner->extent, 1, blocks},
                           {(axis.first + whole_blocks * axis.period) * inner->extent, tail, inner}};
    mpi_type *type = type_compose(heap_copy(pieces, sizeof pieces), tail ? 2 : 1, 1, 0);
    type_set_bounds(type, 0, axis.length * inner->extent);
    type_release(blocks);
    return type;
}

/* An array, and how to find the share of each of its dimensions from the constructor's arguments. */
typedef struct {
    int ndims, order;
    const int *sizes;
    int (*share)(const type_arguments *arguments, int dimension, axis_share *axis);
} array_shape;

static int check_shape(const array_shape *shape, const type_arguments *arguments, const mpi_type *old)
{
    TRY(EXPECT(shape->ndims > 0, MPI_ERR_DIMS, "an array cannot have %d dimensions", shape->ndims));
    TRY(EXPECT(shape->order == MPI_ORDER_C || shape->order == MPI_ORDER_FORTRAN, MPI_ERR_ARG, "%d is not an order",
               shape->order));
    for (int i = 0; i < COUNT_OF(arguments->integers); i++)
        TRY(EXPECT(arguments->integers[i].values || !arguments->integers[i].count, MPI_ERR_ARG, "an array is NULL"));
    double elements = 1;
    for (int i = 0; i < shape->ndims; i++) {
        TRY(EXPECT(shape->sizes[i] >= 0, MPI_ERR_ARG, "dimension %d has size %d", i, shape->sizes[i]));
        TRY(shape->share(arguments, i, &(axis_share){shape->sizes[i]}));
        elements *= shape->sizes[i];
    }
    return type_expect_room(elements, old);
}

static int create_array(const array_shape *shape, const type_arguments *arguments, MPI_Datatype oldtype,
                        MPI_Datatype *newtype)
{
    mpi_type *old;
    TRY(type_find_old(oldtype, newtype, &old));
    TRY(check_shape(shape, arguments, old));
    mpi_type *type = object_retain(&old->object);
    for (int i = 0; i < shape->ndims; i++) {
        int dimension = shape->order == MPI_ORDER_C ? shape->ndims - 1 - i : i;
        axis_share axis = {shape->sizes[dimension]};
        shape->share(arguments, dimension, &axis);
        mpi_type *outer = wrap_axis(type, axis);
        type_release(type);
        type = outer;
    }
    *newtype = type_publish(type, arguments, &old, 1);
    return MPI_SUCCESS;
}

enum { SUBSIZES = 2, STARTS };

static int subarray_share(const type_arguments *arguments, int dimension, axis_share *axis)
{
    axis->block = arguments->integers[SUBSIZES].values[dimension];
    axis->first = arguments->integers[STARTS].values[dimension];
    axis->period = axis->length + 1;
    return EXPECT(axis->block >= 0 && axis->first >= 0 && axis->first + axis->block <= axis->length, MPI_ERR_ARG,
                  "%ld elements from %ld on do not fit in dimension %d, of %ld", axis->block, axis->first, dimension,
                  axis->length);
}

int MPI_Type_create_subarray(int ndims, const int sizes[], const int subsizes[], const int starts[], int order,
                             MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER();
    type_arguments arguments = {
        MPI_COMBINER_SUBARRAY,
        {ONE_INTEGER(ndims), {sizes, ndims}, {subsizes, ndims}, {starts, ndims}, ONE_INTEGER(order)}};
    return conclude(NULL,
                    create_array(&(array_shape){ndims, order, sizes, subarray_share}, &arguments, oldtype, newtype));
}

enum { SIZE_AND_RANK = 0, DISTRIBUTIONS = 2, BLOCK_SIZES, GRID };

/* The grid of ranks is in C's order, whatever the array's. */
static int find_in_grid(const type_arguments *arguments, int dimension, int64_t *coordinate)
{
    int size = arguments->integers[SIZE_AND_RANK].values[0];
    int rank = arguments->integers[SIZE_AND_RANK].values[1];
    integer_list grid = arguments->integers[GRID];
    int64_t ranks = 1;
    for (int i = grid.count - 1; i >= 0 && ranks <= size; i--) {
        TRY(EXPECT(grid.values[i] > 0, MPI_ERR_ARG, "dimension %d has %d ranks", i, grid.values[i]));
        if (i == dimension)
            *coordinate = rank / ranks % grid.values[i];
        ranks *= grid.values[i];
    }
    TRY(EXPECT(ranks == size, MPI_ERR_ARG, "the grid does not have %d ranks", size));
    return expect_rank(rank, size, MPI_ERR_RANK);
}

static int darray_share(const type_arguments *arguments, int dimension, axis_share *axis)
{
    int64_t coordinate = 0;
    TRY(find_in_grid(arguments, dimension, &coordinate));
    int how = arguments->integers[DISTRIBUTIONS].values[dimension];
    int block = arguments->integers[BLOCK_SIZES].values[dimension];
    int ranks = arguments->integers[GRID].values[dimension];
    TRY(EXPECT(how >= MPI_DISTRIBUTE_BLOCK && how <= MPI_DISTRIBUTE_NONE, MPI_ERR_ARG, "%d is not a distribution",
               how));
    axis->block = block;
    if (how == MPI_DISTRIBUTE_NONE || block == MPI_DISTRIBUTE_DFLT_DARG)
        axis->block = how == MPI_DISTRIBUTE_CYCLIC ? 1 : max64(ceil_div(axis->length, ranks), 1);
    axis->first = coordinate * axis->block;
    axis->period = ranks * axis->block;
    return EXPECT(axis->block > 0 && (how == MPI_DISTRIBUTE_CYCLIC || axis->period >= axis->length), MPI_ERR_ARG,
                  "blocks of %d do not cover dimension %d", block, dimension);
}

int MPI_Type_create_darray(int size, int rank, int ndims, const int gsizes[], const int distribs[], const int dargs[],
                           const int psizes[], int order, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER();
    int first[] = {size, rank, ndims};
    type_arguments arguments = {
        MPI_COMBINER_DARRAY,
        {{first, 3}, {gsizes, ndims}, {distribs, ndims}, {dargs, ndims}, {psizes, ndims}, ONE_INTEGER(order)}};
    return conclude(NULL,
                    create_array(&(array_shape){ndims, order, gsizes, darray_share}, &arguments, oldtype, newtype));
}
