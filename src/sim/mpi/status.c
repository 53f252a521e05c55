/* What a status says, in terms of a datatype. */
#include "base/arith.h"
#include "sim/mpi/call.h"
#include "sim/mpi/request.h"

int refuse_truncation(int64_t bytes, int64_t room, int source, int tag)
{
    if (tag < 0)
        return FAIL(MPI_ERR_TRUNCATE, "rank %d sent %ld bytes where this rank has room for %ld", source, bytes, room);
    return FAIL(MPI_ERR_TRUNCATE, "the message from rank %d with tag %d has %ld bytes, and the buffer has room for %ld",
                source, tag, bytes, room);
}

typedef enum { IN_BYTES, IN_ELEMENTS } data_measure;

static int64_t amount_in(const mpi_type *type, data_measure measure)
{
    return measure == IN_BYTES ? type->size : type->elements;
}

/* Converts an amount of a type's data to the other measure. MPI_UNDEFINED if it ends within a basic element. */
static int64_t convert(const mpi_type *type, int64_t amount, data_measure from)
{
    data_measure into = from == IN_BYTES ? IN_ELEMENTS : IN_BYTES;
    int64_t converted = 0;
    while (amount > 0) {
        if (type->size == 0)
            return MPI_UNDEFINED;
        int64_t repeats = max64(type->repeats, 1);
        int64_t once = amount_in(type, from) / repeats;
        converted += amount / once * (amount_in(type, into) / repeats);
        amount %= once;
        if (type->piece_count == 0)
            return amount ? MPI_UNDEFINED : converted;
        const type_piece *piece = type->pieces;
        for (; amount >= piece->count * amount_in(piece->type, from); piece++) {
            amount -= piece->count * amount_in(piece->type, from);
            converted += piece->count * amount_in(piece->type, into);
        }
        type = piece->type;
    }
    return converted;
}

static int find_type(const MPI_Status *status, MPI_Datatype datatype, mpi_type **type)
{
    TRY(EXPECT_POINTER(status));
    return type_find(datatype, type);
}

int MPI_Get_count(const MPI_Status *status, MPI_Datatype datatype, int *count)
{
    ENTER_QUERY();
    mpi_type *type;
    CHECK(find_type(status, datatype, &type));
    int64_t whole = type->size ? status->martlet_bytes / type->size : 0;
    GIVE(count, whole * type->size == status->martlet_bytes ? int_or_undefined(whole) : MPI_UNDEFINED);
    return MPI_SUCCESS;
}

int MPI_Get_elements(const MPI_Status *status, MPI_Datatype datatype, int *count)
{
    ENTER();
    mpi_type *type;
    CHECK(find_type(status, datatype, &type));
    GIVE(count, int_or_undefined(convert(type, status->martlet_bytes, IN_BYTES)));
    return MPI_SUCCESS;
}

int MPI_Get_elements_x(const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count)
{
    ENTER();
    mpi_type *type;
    CHECK(find_type(status, datatype, &type));
    GIVE(count, convert(type, status->martlet_bytes, IN_BYTES));
    return MPI_SUCCESS;
}

static int set_elements(MPI_Status *status, MPI_Datatype datatype, MPI_Count count)
{
    mpi_type *type;
    TRY(find_type(status, datatype, &type));
    TRY(EXPECT_COUNT(count));
    status->martlet_bytes = max64(convert(type, count, IN_ELEMENTS), 0);
    return MPI_SUCCESS;
}

int MPI_Status_set_elements(MPI_Status *status, MPI_Datatype datatype, int count)
{
    ENTER();
    return conclude(NULL, set_elements(status, datatype, count));
}

int MPI_Status_set_elements_x(MPI_Status *status, MPI_Datatype datatype, MPI_Count count)
{
    ENTER();
    return conclude(NULL, set_elements(status, datatype, count));
}

int MPI_Test_cancelled(const MPI_Status *status, int *flag)
{
    ENTER();
    CHECK(EXPECT_POINTER(status));
    GIVE(flag, status->martlet_cancelled);
    return MPI_SUCCESS;
}

int MPI_Status_set_cancelled(MPI_Status *status, int flag)
{
    ENTER();
    CHECK(EXPECT_POINTER(status));
    status->martlet_cancelled = flag != 0;
    return MPI_SUCCESS;
}

static int copy_status(void *into, const void *from)
{
    TRY(EXPECT(into && from, MPI_ERR_ARG, "a status is NULL"));
    memcpy(into, from, sizeof(MPI_Status));
    return MPI_SUCCESS;
}

int MPI_Status_c2f(const MPI_Status *c_status, MPI_Fint *f_status)
{
    ENTER();
    return conclude(NULL, copy_status(f_status, c_status));
}

int MPI_Status_f2c(const MPI_Fint *f_status, MPI_Status *c_status)
{
    ENTER();
    return conclude(NULL, copy_status(c_status, f_status));
}
