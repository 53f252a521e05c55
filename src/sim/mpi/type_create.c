#include "sim/mpi/type_create.h"

#include "base/arith.h"
#include "sim/mpi/annotation.h"
#include "sim/mpi/call.h"
#include "sim/mpi/heap.h"

#include <math.h>
#include <string.h>

MPI_Datatype type_publish(mpi_type *type, const type_arguments *arguments, mpi_type *const types[], int type_count)
{
    type_recipe recipe = {arguments->combiner, .address_count = arguments->address_count, .type_count = type_count};
    for (int i = 0; i < COUNT_OF(arguments->integers); i++) {
        integer_list list = arguments->integers[i];
        recipe.integers = heap_resize(recipe.integers, (recipe.integer_count + list.count) * (int64_t)sizeof(int));
        for (int k = 0; k < list.count; k++)
            recipe.integers[recipe.integer_count++] = list.values[k];
    }
    recipe.addresses = heap_copy(arguments->addresses, recipe.address_count * (int64_t)sizeof(MPI_Aint));
    recipe.types = HEAP_NEW(mpi_type *, type_count);
    for (int i = 0; i < type_count; i++)
        recipe.types[i] = object_retain(&types[i]->object);
    type->recipe = heap_copy(&recipe, sizeof recipe);
    return object_grant(&type->object);
}

int type_find_old(MPI_Datatype oldtype, const MPI_Datatype *newtype, mpi_type **old)
{
    TRY(type_find(oldtype, old));
    return EXPECT_POINTER(newtype);
}

int type_expect_room(double count, const mpi_type *type)
{
    return EXPECT(count * fmax((double)type->size, fabs((double)type->extent)) < 0x1p63, MPI_ERR_COUNT,
                  "the datatype would span more than 2^63 bytes");
}

static int create_vector(int count, int blocklength, int64_t stride, const type_arguments *arguments,
                         MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    mpi_type *old;
    TRY(type_find_old(oldtype, newtype, &old));
    TRY(EXPECT_COUNT(count));
    TRY(EXPECT_COUNT(blocklength));
    TRY(type_expect_room((double)count * blocklength, old));
    if (arguments->combiner == MPI_COMBINER_VECTOR) {
        TRY(type_expect_room(count * fabs((double)stride), old));
        stride *= old->extent;
    }
    *newtype = type_publish(type_repeat((type_piece){0, blocklength, old}, count, stride), arguments, &old, 1);
    return MPI_SUCCESS;
}

int MPI_Type_contiguous(int count, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER();
    type_arguments arguments = {MPI_COMBINER_CONTIGUOUS, {ONE_INTEGER(count)}};
    CHECK(EXPECT_COUNT(count));
    return conclude(NULL, create_vector(1, count, 0, &arguments, oldtype, newtype));
}

int MPI_Type_vector(int count, int blocklength, int stride, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER();
    type_arguments arguments = {MPI_COMBINER_VECTOR,
                                {ONE_INTEGER(count), ONE_INTEGER(blocklength), ONE_INTEGER(stride)}};
    return conclude(NULL, create_vector(count, blocklength, stride, &arguments, oldtype, newtype));
}

int MPI_Type_create_hvector(int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER();
    type_arguments arguments = {MPI_COMBINER_HVECTOR, {ONE_INTEGER(count), ONE_INTEGER(blocklength)}, &stride, 1};
    return conclude(NULL, create_vector(count, blocklength, stride, &arguments, oldtype, newtype));
}

/* The blocks of an indexed type or a struct. One length, or one type, serves for all. */
typedef struct {
    int count;
    integer_list lengths;
    const int *indices;      /* in extents, */
    const MPI_Aint *offsets; /* or else in bytes */
} block_list;

static int create_from_blocks(int combiner, block_list blocks, mpi_type *const types[], int type_count,
                              MPI_Datatype *newtype)
{
    TRY(EXPECT_COUNT(blocks.count));
    TRY(EXPECT(blocks.count == 0 || (blocks.lengths.values && (blocks.indices || blocks.offsets)), MPI_ERR_ARG,
               "the array of lengths or of displacements is NULL"));
    for (int i = 0; i < blocks.lengths.count; i++) {
        TRY(EXPECT(blocks.lengths.values[i] >= 0, MPI_ERR_ARG, "block length %d is %d", i, blocks.lengths.values[i]));
        TRY(type_expect_room(blocks.lengths.values[i], types[i % type_count]));
    }
    type_piece *pieces = HEAP_NEW(type_piece, blocks.count);
    for (int i = 0; i < blocks.count; i++) {
        mpi_type *type = types[i % type_count];
        pieces[i] = (type_piece){blocks.indices ? blocks.indices[i] * type->extent : blocks.offsets[i],
                                 blocks.lengths.values[i % blocks.lengths.count], type};
    }
    mpi_type *type = type_compose(pieces, blocks.count, 1, 0);
    if (combiner == MPI_COMBINER_STRUCT)
        type_pad(type);
    type_arguments arguments = {
        combiner,
        {ONE_INTEGER(blocks.count), blocks.lengths, {blocks.indices, blocks.indices ? blocks.count : 0}},
        blocks.offsets,
        blocks.offsets ? blocks.count : 0};
    *newtype = type_publish(type, &arguments, types, type_count);
    return MPI_SUCCESS;
}

static int create_indexed(int combiner, block_list blocks, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    mpi_type *old;
    TRY(type_find_old(oldtype, newtype, &old));
    return create_from_blocks(combiner, blocks, &old, 1, newtype);
}

int MPI_Type_indexed(int count, const int blocklengths[], const int displacements[], MPI_Datatype oldtype,
                     MPI_Datatype *newtype)
{
    ENTER();
    block_list blocks = {count, {blocklengths, count}, .indices = displacements};
    return conclude(NULL, create_indexed(MPI_COMBINER_INDEXED, blocks, oldtype, newtype));
}

int MPI_Type_create_hindexed(int count, const int blocklengths[], const MPI_Aint displacements[], MPI_Datatype oldtype,
                             MPI_Datatype *newtype)
{
    ENTER();
    block_list blocks = {count, {blocklengths, count}, .offsets = displacements};
    return conclude(NULL, create_indexed(MPI_COMBINER_HINDEXED, blocks, oldtype, newtype));
}

int MPI_Type_create_indexed_block(int count, int blocklength, const int displacements[], MPI_Datatype oldtype,
                                  MPI_Datatype *newtype)
{
    ENTER();
    block_list blocks = {count, ONE_INTEGER(blocklength), .indices = displacements};
    return conclude(NULL, create_indexed(MPI_COMBINER_INDEXED_BLOCK, blocks, oldtype, newtype));
}

int MPI_Type_create_hindexed_block(int count, int blocklength, const MPI_Aint displacements[], MPI_Datatype oldtype,
                                   MPI_Datatype *newtype)
{
    ENTER();
    block_list blocks = {count, ONE_INTEGER(blocklength), .offsets = displacements};
    return conclude(NULL, create_indexed(MPI_COMBINER_HINDEXED_BLOCK, blocks, oldtype, newtype));
}

int MPI_Type_create_struct(int count, const int blocklengths[], const MPI_Aint displacements[],
                           const MPI_Datatype types[], MPI_Datatype *newtype)
{
    ENTER();
    CHECK(EXPECT_ARRAY(types, count));
    CHECK(EXPECT_POINTER(newtype));
    mpi_type **found = HEAP_NEW(mpi_type *, count);
    int code = MPI_SUCCESS;
    for (int i = 0; i < count && code == MPI_SUCCESS; i++)
        code = type_find(types[i], &found[i]);
    block_list blocks = {count, {blocklengths, count}, .offsets = displacements};
    if (code == MPI_SUCCESS)
        code = create_from_blocks(MPI_COMBINER_STRUCT, blocks, found, count, newtype);
    heap_free(found);
    return conclude(NULL, code);
}

int MPI_Type_create_resized(MPI_Datatype oldtype, MPI_Aint lb, MPI_Aint extent, MPI_Datatype *newtype)
{
    ENTER();
    mpi_type *old;
    CHECK(type_find_old(oldtype, newtype, &old));
    mpi_type *type = type_repeat((type_piece){0, 1, old}, 1, 0);
    type_set_bounds(type, lb, extent);
    MPI_Aint bounds[] = {lb, extent};
    *newtype =
        type_publish(type, &(type_arguments){MPI_COMBINER_RESIZED, .addresses = bounds, .address_count = 2}, &old, 1);
    return MPI_SUCCESS;
}

int MPI_Type_dup(MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    ENTER();
    mpi_type *old;
    CHECK(type_find_old(oldtype, newtype, &old));
    mpi_type *type = type_repeat((type_piece){0, 1, old}, 1, 0);
    type->is_committed = old->is_committed;
    *newtype = type_publish(type, &(type_arguments){MPI_COMBINER_DUP}, &old, 1);
    int code = attributes_copy(oldtype, *newtype);
    if (code != MPI_SUCCESS)
        type_release(object_revoke(&type->object, newtype));
    return conclude(NULL, code);
}

int MPI_Type_commit(MPI_Datatype *datatype) // NOLINT(readability-non-const-parameter)
{
    ENTER();
    mpi_type *type;
    CHECK(EXPECT_POINTER(datatype));
    CHECK(type_find(*datatype, &type));
    type->is_committed = true;
    return MPI_SUCCESS;
}

int MPI_Type_free(MPI_Datatype *datatype)
{
    ENTER();
    mpi_type *type;
    CHECK(EXPECT_POINTER(datatype));
    CHECK(type_find(*datatype, &type));
    CHECK(EXPECT(!type->name, MPI_ERR_TYPE, "a predefined datatype cannot be freed"));
    if (type->object.grants == 1)
        CHECK(annotations_delete(*datatype));
    type_release(object_revoke(&type->object, datatype));
    return MPI_SUCCESS;
}

SYNONYM(Type_hvector, Type_create_hvector);
SYNONYM(Type_hindexed, Type_create_hindexed);
SYNONYM(Type_struct, Type_create_struct);
