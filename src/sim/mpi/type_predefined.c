/* The predefined datatypes, which all ranks share. */
#include "base/arith.h"
#include "sim/mpi/datatype.h"

#include <complex.h>

typedef struct {
    const char *name;
    MPI_Datatype handle;
    number_kind number;
    int size, alignment, external_size;
} basic_type;

#define BASIC(handle, type, number, external_size)                           \
    {                                                                        \
#handle, handle, number, sizeof(type), _Alignof(type), external_size \
    }

static const basic_type basic_types[] = {
    BASIC(MPI_CHAR, char, NUMBER_I8, 1),
    BASIC(MPI_SIGNED_CHAR, signed char, NUMBER_I8, 1),
    BASIC(MPI_UNSIGNED_CHAR, unsigned char, NUMBER_U8, 1),
    BASIC(MPI_BYTE, char, NUMBER_BYTE, 1),
    BASIC(MPI_WCHAR, wchar_t, NUMBER_U32, 2),
    BASIC(MPI_SHORT, short, NUMBER_I16, 2),
    BASIC(MPI_UNSIGNED_SHORT, unsigned short, NUMBER_U16, 2),
    BASIC(MPI_INT, int, NUMBER_I32, 4),
    BASIC(MPI_UNSIGNED, unsigned, NUMBER_U32, 4),
    BASIC(MPI_LONG, long, NUMBER_I64, 4),
    BASIC(MPI_UNSIGNED_LONG, unsigned long, NUMBER_U64, 4),
    BASIC(MPI_LONG_LONG_INT, long long, NUMBER_I64, 8),
    BASIC(MPI_UNSIGNED_LONG_LONG, unsigned long long, NUMBER_U64, 8),
    BASIC(MPI_FLOAT, float, NUMBER_FLOAT, 4),
    BASIC(MPI_DOUBLE, double, NUMBER_DOUBLE, 8),
    BASIC(MPI_LONG_DOUBLE, long double, NUMBER_LONG_DOUBLE, 16),
    BASIC(MPI_INT8_T, int8_t, NUMBER_I8, 1),
    BASIC(MPI_INT16_T, int16_t, NUMBER_I16, 2),
    BASIC(MPI_INT32_T, int32_t, NUMBER_I32, 4),
    BASIC(MPI_INT64_T, int64_t, NUMBER_I64, 8),
    BASIC(MPI_UINT8_T, uint8_t, NUMBER_U8, 1),
    BASIC(MPI_UINT16_T, uint16_t, NUMBER_U16, 2),
    BASIC(MPI_UINT32_T, uint32_t, NUMBER_U32, 4),
    BASIC(MPI_UINT64_T, uint64_t, NUMBER_U64, 8),
    BASIC(MPI_C_BOOL, bool, NUMBER_BOOL, 1),
    BASIC(MPI_C_COMPLEX, float complex, NUMBER_FLOAT_COMPLEX, 8),
    BASIC(MPI_C_DOUBLE_COMPLEX, double complex, NUMBER_DOUBLE_COMPLEX, 16),
    BASIC(MPI_C_LONG_DOUBLE_COMPLEX, long double complex, NUMBER_LONG_DOUBLE_COMPLEX, 32),
    BASIC(MPI_AINT, MPI_Aint, NUMBER_I64, 8),
    BASIC(MPI_OFFSET, MPI_Offset, NUMBER_I64, 8),
    BASIC(MPI_COUNT, MPI_Count, NUMBER_I64, 8),
    BASIC(MPI_PACKED, char, NUMBER_NONE, 1),
    BASIC(MPI_CXX_BOOL, bool, NUMBER_BOOL, 1),
    BASIC(MPI_CXX_FLOAT_COMPLEX, float complex, NUMBER_FLOAT_COMPLEX, 8),
    BASIC(MPI_CXX_DOUBLE_COMPLEX, double complex, NUMBER_DOUBLE_COMPLEX, 16),
    BASIC(MPI_CXX_LONG_DOUBLE_COMPLEX, long double complex, NUMBER_LONG_DOUBLE_COMPLEX, 32),
    BASIC(MPI_CHARACTER, char, NUMBER_I8, 1),
    BASIC(MPI_LOGICAL, MPI_Fint, NUMBER_LOGICAL, 4),
    BASIC(MPI_INTEGER, MPI_Fint, NUMBER_I32, 4),
    BASIC(MPI_REAL, float, NUMBER_FLOAT, 4),
    BASIC(MPI_DOUBLE_PRECISION, double, NUMBER_DOUBLE, 8),
    BASIC(MPI_COMPLEX, float complex, NUMBER_FLOAT_COMPLEX, 8),
    BASIC(MPI_DOUBLE_COMPLEX, double complex, NUMBER_DOUBLE_COMPLEX, 16),
    BASIC(MPI_INTEGER1, int8_t, NUMBER_I8, 1),
    BASIC(MPI_INTEGER2, int16_t, NUMBER_I16, 2),
    BASIC(MPI_INTEGER4, int32_t, NUMBER_I32, 4),
    BASIC(MPI_INTEGER8, int64_t, NUMBER_I64, 8),
    BASIC(MPI_REAL4, float, NUMBER_FLOAT, 4),
    BASIC(MPI_REAL8, double, NUMBER_DOUBLE, 8),
    BASIC(MPI_COMPLEX8, float complex, NUMBER_FLOAT_COMPLEX, 8),
    BASIC(MPI_COMPLEX16, double complex, NUMBER_DOUBLE_COMPLEX, 16),
    {"MPI_LB", MPI_LB, .alignment = 1},
    {"MPI_UB", MPI_UB, .alignment = 1},
};

typedef struct {
    const char *name;
    MPI_Datatype handle, value, index;
    number_kind number;
} pair_type;

#define PAIR(handle, value, index, number)    \
    {                                         \
#handle, handle, value, index, number \
    }

static const pair_type pair_types[] = {
    PAIR(MPI_FLOAT_INT, MPI_FLOAT, MPI_INT, NUMBER_FLOAT_INT),
    PAIR(MPI_DOUBLE_INT, MPI_DOUBLE, MPI_INT, NUMBER_DOUBLE_INT),
    PAIR(MPI_LONG_INT, MPI_LONG, MPI_INT, NUMBER_LONG_INT),
    PAIR(MPI_2INT, MPI_INT, MPI_INT, NUMBER_INT_INT),
    PAIR(MPI_SHORT_INT, MPI_SHORT, MPI_INT, NUMBER_SHORT_INT),
    PAIR(MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE, MPI_INT, NUMBER_LONG_DOUBLE_INT),
    PAIR(MPI_2INTEGER, MPI_INTEGER, MPI_INTEGER, NUMBER_INT_INT),
    PAIR(MPI_2REAL, MPI_REAL, MPI_REAL, NUMBER_FLOAT_FLOAT),
    PAIR(MPI_2DOUBLE_PRECISION, MPI_DOUBLE_PRECISION, MPI_DOUBLE_PRECISION, NUMBER_DOUBLE_DOUBLE),
};

mpi_type predefined_types[PREDEFINED_TYPES + 1];

static mpi_type *define(MPI_Datatype handle, const char *name, number_kind number)
{
    mpi_type *type = PREDEFINED_TYPE(handle);
    *type = (mpi_type){{.references = 1, .handle = handle}, .is_committed = true, .number = number, .name = name};
    return type;
}

static void define_basic(const basic_type *basic)
{
    mpi_type *type = define(basic->handle, basic->name, basic->number);
    type->size = type->extent = type->true_extent = basic->size;
    type->alignment = basic->alignment;
    type->external_size = basic->external_size;
    type->elements = basic->size > 0;
    type->is_dense = true;
    type->has_lb = basic->handle == MPI_LB;
    type->has_ub = basic->handle == MPI_UB;
    type->unit = type;
}

static void define_pair(const pair_type *pair, type_piece pieces[2])
{
    mpi_type *type = define(pair->handle, pair->name, pair->number);
    mpi_type *value = PREDEFINED_TYPE(pair->value);
    mpi_type *index = PREDEFINED_TYPE(pair->index);
    pieces[0] = (type_piece){0, 1, value};
    pieces[1] = (type_piece){round_up(value->size, index->alignment), 1, index};
    type->pieces = pieces;
    type->piece_count = 2;
    type->repeats = 1;
    type_measure(type);
    type_pad(type);
    type->unit = type;
}

void types_open(void)
{
    static type_piece pair_pieces[COUNT_OF(pair_types)][2];
    for (int i = 0; i < COUNT_OF(basic_types); i++)
        define_basic(&basic_types[i]);
    for (int i = 0; i < COUNT_OF(pair_types); i++)
        define_pair(&pair_types[i], pair_pieces[i]);
}
