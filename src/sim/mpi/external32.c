#include "sim/mpi/external32.h"

#include <float.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a narrower integer is the first bytes of a wider one");

#if LDBL_MANT_DIG == 113
typedef long double ieee_quad;
#else
typedef __float128 ieee_quad;
#endif

/* A number, or one half of a complex one. */
typedef struct {
    int64_t size, external_size;
    bool is_signed, is_long_double;
} scalar_form;

typedef struct {
    buffer_walker walker;
    void (*convert)(char *native, char *external, scalar_form form);
    char *external;
} converter;

static void reverse(char *into, const char *from, int64_t bytes)
{
    for (int64_t i = 0; i < bytes; i++)
        into[i] = from[bytes - 1 - i];
}

static void write_scalar(char *native, char *external, scalar_form form)
{
    ieee_quad quad;
    if (form.is_long_double) {
        long double value;
        memcpy(&value, native, sizeof value);
        quad = value;
    }
    reverse(external, form.is_long_double ? (char *)&quad : native, form.external_size);
}

static void read_scalar(char *native, char *external, scalar_form form)
{
    if (form.is_long_double) {
        ieee_quad quad;
        reverse((char *)&quad, external, sizeof quad);
        memcpy(native, &(long double){(long double)quad}, sizeof(long double));
        return;
    }
    memset(native, form.is_signed && *external & 0x80 ? 0xff : 0, form.size);
    reverse(native, external, form.external_size);
}

static bool convert_run(buffer_walker *walker, char *start, int64_t count, const mpi_type *type)
{
    converter *state = (converter *)walker;
    number_kind number = type->number;
    int parts = number >= NUMBER_FLOAT_COMPLEX && number <= NUMBER_LONG_DOUBLE_COMPLEX ? 2 : 1;
    scalar_form form = {type->size / parts, type->external_size / parts, number >= NUMBER_I8 && number <= NUMBER_I64,
                        number == NUMBER_LONG_DOUBLE || number == NUMBER_LONG_DOUBLE_COMPLEX};
    for (int64_t i = 0; i < count * parts; i++, state->external += form.external_size)
        state->convert(start + i * form.size, state->external, form);
    return true;
}

void external32_pack(const typed_buffer *buffer, void *packed)
{
    buffer_walk(buffer, &(converter){{convert_run, .wants_basic_types = true}, write_scalar, packed}.walker);
}

void external32_unpack(const typed_buffer *buffer, const void *packed)
{
    buffer_walk(buffer, &(converter){{convert_run, .wants_basic_types = true}, read_scalar, (char *)packed}.walker);
}
