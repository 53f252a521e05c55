/* The arithmetic of the predefined operations. */
#include "sim/mpi/op.h"

#include <complex.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names

/* Packed data need not be aligned. */
#define KERNEL(name, type, expression)                                                   \
    static void name(const void *first, const void *second, void *result, int64_t count) \
    {                                                                                    \
        typedef struct __attribute__((packed, may_alias)) {                              \
            type value;                                                                  \
        } loose;                                                                         \
        for (int64_t i = 0; i < count; i++) {                                            \
            type a = ((const loose *)first)[i].value;                                    \
            type b = ((const loose *)second)[i].value;                                   \
            ((loose *)result)[i].value = expression;                                     \
        }                                                                                \
    }

#define ORDER_KERNELS(tag, type) KERNEL(max_##tag, type, a > b ? a : b) KERNEL(min_##tag, type, a < b ? a : b)
#define FIELD_KERNELS(tag, type) KERNEL(sum_##tag, type, a + b) KERNEL(prod_##tag, type, (a * b))
#define REAL_KERNELS(tag, type) ORDER_KERNELS(tag, type) FIELD_KERNELS(tag, type)

/* Signed integers differ from unsigned ones only in their order, and so overflow by wrapping round. */
#define INTEGER_KERNELS(bits)                         \
    ORDER_KERNELS(i##bits, int##bits##_t)             \
    ORDER_KERNELS(u##bits, uint##bits##_t)            \
    KERNEL(sum_##bits, uint##bits##_t, a + b)         \
    KERNEL(prod_##bits, uint##bits##_t, (1U * a * b)) \
    KERNEL(land_##bits, uint##bits##_t, (a && b))     \
    KERNEL(lor_##bits, uint##bits##_t, a || b)        \
    KERNEL(lxor_##bits, uint##bits##_t, !a != !b)     \
    KERNEL(band_##bits, uint##bits##_t, (a & b))      \
    KERNEL(bor_##bits, uint##bits##_t, a | b)         \
    KERNEL(bxor_##bits, uint##bits##_t, a ^ b)

#define PAIR_KERNELS(tag, value_type, index_type)                                                   \
    typedef struct __attribute__((packed)) {                                                        \
        value_type value;                                                                           \
        index_type index;                                                                           \
    } tag;                                                                                          \
    KERNEL(minloc_##tag, tag, (a.value == b.value ? a.index < b.index : a.value < b.value) ? a : b) \
    KERNEL(maxloc_##tag, tag, (a.value == b.value ? a.index < b.index : a.value > b.value) ? a : b)

// NOLINTEND(bugprone-macro-parentheses)

INTEGER_KERNELS(8)
INTEGER_KERNELS(16)
INTEGER_KERNELS(32)
INTEGER_KERNELS(64)
REAL_KERNELS(float, float)
REAL_KERNELS(double, double)
REAL_KERNELS(long_double, long double)
FIELD_KERNELS(float_complex, float complex)
FIELD_KERNELS(double_complex, double complex)
FIELD_KERNELS(long_double_complex, long double complex)
PAIR_KERNELS(float_int, float, int)
PAIR_KERNELS(double_int, double, int)
PAIR_KERNELS(long_int, long, int)
PAIR_KERNELS(int_int, int, int)
PAIR_KERNELS(short_int, short, int)
PAIR_KERNELS(long_double_int, long double, int)
PAIR_KERNELS(float_float, float, float)
PAIR_KERNELS(double_double, double, double)

#define AT(op) [HANDLE_NUMBER(MPI_##op)]
#define ORDER(tag) AT(MAX) = max_##tag, AT(MIN) = min_##tag
#define FIELD(tag) AT(SUM) = sum_##tag, AT(PROD) = prod_##tag
#define LOGIC(bits) AT(LAND) = land_##bits, AT(LOR) = lor_##bits, AT(LXOR) = lxor_##bits
#define BITS(bits) AT(BAND) = band_##bits, AT(BOR) = bor_##bits, AT(BXOR) = bxor_##bits
#define INTEGER(sign, bits) ORDER(sign##bits), FIELD(bits), LOGIC(bits), BITS(bits)
#define LOCATION(tag) AT(MINLOC) = minloc_##tag, AT(MAXLOC) = maxloc_##tag

static op_kernel *const kernels[NUMBER_KINDS][HANDLE_NUMBER(MPI_NO_OP) + 1] = {
    [NUMBER_I8] = {INTEGER(i, 8)},
    [NUMBER_I16] = {INTEGER(i, 16)},
    [NUMBER_I32] = {INTEGER(i, 32)},
    [NUMBER_I64] = {INTEGER(i, 64)},
    [NUMBER_U8] = {INTEGER(u, 8)},
    [NUMBER_U16] = {INTEGER(u, 16)},
    [NUMBER_U32] = {INTEGER(u, 32)},
    [NUMBER_U64] = {INTEGER(u, 64)},
    [NUMBER_FLOAT] = {ORDER(float), FIELD(float)},
    [NUMBER_DOUBLE] = {ORDER(double), FIELD(double)},
    [NUMBER_LONG_DOUBLE] = {ORDER(long_double), FIELD(long_double)},
    [NUMBER_FLOAT_COMPLEX] = {FIELD(float_complex)},
    [NUMBER_DOUBLE_COMPLEX] = {FIELD(double_complex)},
    [NUMBER_LONG_DOUBLE_COMPLEX] = {FIELD(long_double_complex)},
    [NUMBER_BOOL] = {LOGIC(8)},
    [NUMBER_LOGICAL] = {LOGIC(32)},
    [NUMBER_BYTE] = {BITS(8)},
    [NUMBER_FLOAT_INT] = {LOCATION(float_int)},
    [NUMBER_DOUBLE_INT] = {LOCATION(double_int)},
    [NUMBER_LONG_INT] = {LOCATION(long_int)},
    [NUMBER_INT_INT] = {LOCATION(int_int)},
    [NUMBER_SHORT_INT] = {LOCATION(short_int)},
    [NUMBER_LONG_DOUBLE_INT] = {LOCATION(long_double_int)},
    [NUMBER_FLOAT_FLOAT] = {LOCATION(float_float)},
    [NUMBER_DOUBLE_DOUBLE] = {LOCATION(double_double)},
};

op_kernel *op_kernel_for(MPI_Op handle, number_kind number)
{
    return kernels[number][HANDLE_NUMBER(handle)];
}
