/* What a program may ask about a datatype, and about addresses. */
#include "sim/mpi/call.h"
#include "sim/mpi/datatype.h"

#define ENTER_TYPE(handle) \
    ENTER_QUERY();         \
    mpi_type *type;        \
    CHECK(type_find(handle, &type))

int MPI_Type_size(MPI_Datatype datatype, int *size)
{
    ENTER_TYPE(datatype);
    GIVE(size, int_or_undefined(type->size));
    return MPI_SUCCESS;
}

int MPI_Type_size_x(MPI_Datatype datatype, MPI_Count *size)
{
    ENTER_TYPE(datatype);
    GIVE(size, type->size);
    return MPI_SUCCESS;
}

int MPI_Type_get_extent(MPI_Datatype datatype, MPI_Aint *lb, MPI_Aint *extent)
{
    ENTER_TYPE(datatype);
    GIVE(lb, type->lb);
    GIVE(extent, type->extent);
    return MPI_SUCCESS;
}

int MPI_Type_get_true_extent(MPI_Datatype datatype, MPI_Aint *true_lb, MPI_Aint *true_extent)
{
    ENTER_TYPE(datatype);
    GIVE(true_lb, type->true_lb);
    GIVE(true_extent, type->true_extent);
    return MPI_SUCCESS;
}

int MPI_Type_extent(MPI_Datatype datatype, MPI_Aint *extent)
{
    ENTER_TYPE(datatype);
    GIVE(extent, type->extent);
    return MPI_SUCCESS;
}

int MPI_Type_lb(MPI_Datatype datatype, MPI_Aint *displacement)
{
    ENTER_TYPE(datatype);
    GIVE(displacement, type->lb);
    return MPI_SUCCESS;
}

int MPI_Type_ub(MPI_Datatype datatype, MPI_Aint *displacement)
{
    ENTER_TYPE(datatype);
    GIVE(displacement, type->lb + type->extent);
    return MPI_SUCCESS;
}

int MPI_Type_get_envelope(MPI_Datatype datatype, int *num_integers, int *num_addresses, int *num_datatypes,
                          int *combiner)
{
    ENTER_TYPE(datatype);
    type_recipe recipe = type->recipe ? *type->recipe : (type_recipe){MPI_COMBINER_NAMED};
    GIVE(num_integers, recipe.integer_count);
    GIVE(num_addresses, recipe.address_count);
    GIVE(num_datatypes, recipe.type_count);
    GIVE(combiner, recipe.combiner);
    return MPI_SUCCESS;
}

int MPI_Type_get_contents(MPI_Datatype datatype, int max_integers, int max_addresses, int max_datatypes, int integers[],
                          MPI_Aint addresses[], MPI_Datatype datatypes[])
{
    ENTER_TYPE(datatype);
    const type_recipe *recipe = type->recipe;
    CHECK(EXPECT(recipe, MPI_ERR_TYPE, "a predefined datatype has no contents"));
    CHECK(EXPECT((integers ? max_integers : 0) >= recipe->integer_count &&
                     (addresses ? max_addresses : 0) >= recipe->address_count &&
                     (datatypes ? max_datatypes : 0) >= recipe->type_count,
                 MPI_ERR_ARG, "an array is too short for the contents"));
    for (int i = 0; i < recipe->integer_count; i++)
        integers[i] = recipe->integers[i];
    for (int i = 0; i < recipe->address_count; i++)
        addresses[i] = recipe->addresses[i];
    for (int i = 0; i < recipe->type_count; i++)
        datatypes[i] = object_grant(object_retain(&recipe->types[i]->object));
    return MPI_SUCCESS;
}

int MPI_Get_address(const void *location, MPI_Aint *address)
{
    ENTER_QUERY();
    GIVE(address, (MPI_Aint)location);
    return MPI_SUCCESS;
}

MPI_Aint MPI_Aint_add(MPI_Aint base, MPI_Aint disp)
{
    return base + disp;
}

MPI_Aint MPI_Aint_diff(MPI_Aint addr1, MPI_Aint addr2)
{
    return addr1 - addr2;
}

SYNONYM(Type_get_extent_x, Type_get_extent);
SYNONYM(Type_get_true_extent_x, Type_get_true_extent);
SYNONYM(Address, Get_address);
