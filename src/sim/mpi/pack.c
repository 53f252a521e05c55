/* Packing by the program itself. */
#include "sim/mpi/call.h"
#include "sim/mpi/external32.h"

/* Takes so many bytes at a position in a packed buffer. `*place` is NULL if there is no data to move. */
static int take_room(const void *packed, int64_t size, int64_t position, int64_t bytes, char **place)
{
    TRY(EXPECT(size >= 0 && position >= 0, MPI_ERR_ARG, "the size is %ld and the position %ld", size, position));
    TRY(EXPECT(bytes <= size - position, MPI_ERR_TRUNCATE, "%ld bytes at position %ld are beyond the buffer's %ld",
               bytes, position, size));
    bool has_data = bytes > 0 && !current_job.no_data;
    TRY(EXPECT(packed || !has_data, MPI_ERR_BUFFER, "the packed buffer is NULL"));
    *place = has_data ? displaced(packed, position) : NULL;
    rank_spend(TIME_OVERHEAD, time_at_rate(bytes, current_job.mpi.copy));
    return MPI_SUCCESS;
}

static int take_native(const typed_buffer *buffer, const void *packed, int size, int *position, char **place)
{
    TRY(EXPECT_POINTER(position));
    TRY(take_room(packed, size, *position, buffer_bytes(buffer), place));
    *position += (int)buffer_bytes(buffer);
    return MPI_SUCCESS;
}

static int expect_external32(const char *datarep)
{
    return EXPECT(datarep && strcmp(datarep, "external32") == 0, MPI_ERR_UNSUPPORTED_DATAREP,
                  "the only one is \"external32\"");
}

static int take_external(const char *datarep, const typed_buffer *buffer, const void *packed, MPI_Aint size,
                         MPI_Aint *position, char **place)
{
    int64_t bytes = buffer->count * buffer->type->external_size;
    TRY(expect_external32(datarep));
    TRY(EXPECT_POINTER(position));
    TRY(take_room(packed, size, *position, bytes, place));
    *position += bytes;
    return MPI_SUCCESS;
}

int MPI_Pack(const void *inbuf, int incount, MPI_Datatype datatype, void *outbuf, int outsize, int *position,
             MPI_Comm comm)
{
    ENTER_COMM(comm);
    typed_buffer buffer;
    char *place;
    CHECK(buffer_describe(inbuf, incount, datatype, &buffer));
    CHECK(take_native(&buffer, outbuf, outsize, position, &place));
    if (place)
        buffer_pack(&buffer, place);
    return MPI_SUCCESS;
}

int MPI_Unpack(const void *inbuf, int insize, int *position, void *outbuf, int outcount, MPI_Datatype datatype,
               MPI_Comm comm)
{
    ENTER_COMM(comm);
    typed_buffer buffer;
    char *place;
    CHECK(buffer_describe(outbuf, outcount, datatype, &buffer));
    CHECK(take_native(&buffer, inbuf, insize, position, &place));
    if (place)
        buffer_unpack(&buffer, place, buffer_bytes(&buffer));
    return MPI_SUCCESS;
}

int MPI_Pack_size(int incount, MPI_Datatype datatype, MPI_Comm comm, int *size)
{
    ENTER_COMM(comm);
    mpi_type *type;
    CHECK(EXPECT_COUNT(incount));
    CHECK(type_find(datatype, &type));
    GIVE(size, int_or_undefined(incount * type->size));
    return MPI_SUCCESS;
}

int MPI_Pack_external(const char *datarep, const void *inbuf, int incount, MPI_Datatype datatype, void *outbuf,
                      MPI_Aint outsize, MPI_Aint *position)
{
    ENTER();
    typed_buffer buffer;
    char *place;
    CHECK(buffer_describe(inbuf, incount, datatype, &buffer));
    CHECK(take_external(datarep, &buffer, outbuf, outsize, position, &place));
    if (place)
        external32_pack(&buffer, place);
    return MPI_SUCCESS;
}

int MPI_Unpack_external(const char *datarep, const void *inbuf, MPI_Aint insize, MPI_Aint *position, void *outbuf,
                        int outcount, MPI_Datatype datatype)
{
    ENTER();
    typed_buffer buffer;
    char *place;
    CHECK(buffer_describe(outbuf, outcount, datatype, &buffer));
    CHECK(take_external(datarep, &buffer, inbuf, insize, position, &place));
    if (place)
        external32_unpack(&buffer, place);
    return MPI_SUCCESS;
}

int MPI_Pack_external_size(const char *datarep, int incount, MPI_Datatype datatype, MPI_Aint *size)
{
    ENTER();
    mpi_type *type;
    CHECK(expect_external32(datarep));
    CHECK(EXPECT_COUNT(incount));
    CHECK(type_find(datatype, &type));
    GIVE(size, incount * type->external_size);
    return MPI_SUCCESS;
}
