/* Datatypes chosen by size, precision or range, as Fortran's kinds are. */
#include "base/arith.h"
#include "sim/mpi/call.h"
#include "sim/mpi/heap.h"
#include "sim/mpi/type_create.h"

#include <float.h>

typedef struct {
    int class;
    MPI_Datatype handle;
    int digits, range; /* decimal */
} sized_type;

static const sized_type sized_types[] = {
    {MPI_TYPECLASS_INTEGER, MPI_INTEGER1, 0, 2},
    {MPI_TYPECLASS_INTEGER, MPI_INTEGER2, 0, 4},
    {MPI_TYPECLASS_INTEGER, MPI_INTEGER4, 0, 9},
    {MPI_TYPECLASS_INTEGER, MPI_INTEGER8, 0, 18},
    {MPI_TYPECLASS_REAL, MPI_REAL4, FLT_DIG, -FLT_MIN_10_EXP},
    {MPI_TYPECLASS_REAL, MPI_REAL8, DBL_DIG, -DBL_MIN_10_EXP},
    {MPI_TYPECLASS_REAL, MPI_LONG_DOUBLE, LDBL_DIG, -LDBL_MIN_10_EXP},
    {MPI_TYPECLASS_COMPLEX, MPI_COMPLEX8, FLT_DIG, -FLT_MIN_10_EXP},
    {MPI_TYPECLASS_COMPLEX, MPI_COMPLEX16, DBL_DIG, -DBL_MIN_10_EXP},
    {MPI_TYPECLASS_COMPLEX, MPI_C_LONG_DOUBLE_COMPLEX, LDBL_DIG, -LDBL_MIN_10_EXP},
};

int MPI_Type_match_size(int typeclass, int size, MPI_Datatype *datatype)
{
    ENTER();
    for (const sized_type *each = sized_types; each < sized_types + COUNT_OF(sized_types); each++) {
        if (each->class == typeclass && PREDEFINED_TYPE(each->handle)->size == size) {
            GIVE(datatype, each->handle);
            return MPI_SUCCESS;
        }
    }
    return conclude(NULL, FAIL(MPI_ERR_ARG, "class %d has no datatype of %d bytes", typeclass, size));
}

/* These count as predefined: they are never freed, and the same arguments give the same handle. */
typedef struct fortran_kind {
    struct fortran_kind *next;
    int combiner, digits, range;
    MPI_Datatype handle;
} fortran_kind;

static MPI_Datatype kind_of(mpi_type *basic, int combiner, int digits, int decades)
{
    mpi_process *process = this_process();
    for (const fortran_kind *kind = process->fortran_kinds; kind; kind = kind->next)
        if (kind->combiner == combiner && kind->digits == digits && kind->range == decades)
            return kind->handle;
    mpi_type *type = type_repeat((type_piece){0, 1, basic}, 1, 0);
    type->is_committed = true;
    type->name = "";
    type_arguments arguments = {combiner, {{&digits, combiner != MPI_COMBINER_F90_INTEGER}, ONE_INTEGER(decades)}};
    fortran_kind kind = {process->fortran_kinds, combiner, digits, decades, type_publish(type, &arguments, NULL, 0)};
    process->fortran_kinds = heap_copy(&kind, sizeof kind);
    return kind.handle;
}

static int create_kind(int class, int combiner, int digits, int decades, MPI_Datatype *newtype)
{
    TRY(EXPECT_POINTER(newtype));
    for (const sized_type *each = sized_types; each < sized_types + COUNT_OF(sized_types); each++) {
        if (each->class == class && each->digits >= digits && each->range >= decades) {
            *newtype = kind_of(PREDEFINED_TYPE(each->handle), combiner, digits, decades);
            return MPI_SUCCESS;
        }
    }
    return FAIL(MPI_ERR_ARG, "no datatype has so much precision or range");
}

int MPI_Type_create_f90_integer(int r, MPI_Datatype *newtype)
{
    ENTER();
    return conclude(NULL, create_kind(MPI_TYPECLASS_INTEGER, MPI_COMBINER_F90_INTEGER, 0, r, newtype));
}

int MPI_Type_create_f90_real(int p, int r, MPI_Datatype *newtype)
{
    ENTER();
    return conclude(NULL, create_kind(MPI_TYPECLASS_REAL, MPI_COMBINER_F90_REAL, p, r, newtype));
}

int MPI_Type_create_f90_complex(int p, int r, MPI_Datatype *newtype)
{
    ENTER();
    return conclude(NULL, create_kind(MPI_TYPECLASS_COMPLEX, MPI_COMBINER_F90_COMPLEX, p, r, newtype));
}
