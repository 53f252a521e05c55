#include "sim/mpi/op.h"

#include "sim/mpi/call.h"
#include "sim/mpi/heap.h"

#define PREDEFINED(name) [HANDLE_NUMBER(name)] = {{.references = 1, .handle = (name)}, .commutes = (name) < MPI_REPLACE}

static mpi_op predefined_ops[] = {
    PREDEFINED(MPI_MAX),     PREDEFINED(MPI_MIN),   PREDEFINED(MPI_SUM),    PREDEFINED(MPI_PROD),
    PREDEFINED(MPI_LAND),    PREDEFINED(MPI_BAND),  PREDEFINED(MPI_LOR),    PREDEFINED(MPI_BOR),
    PREDEFINED(MPI_LXOR),    PREDEFINED(MPI_BXOR),  PREDEFINED(MPI_MINLOC), PREDEFINED(MPI_MAXLOC),
    PREDEFINED(MPI_REPLACE), PREDEFINED(MPI_NO_OP),
};

static int find_any(MPI_Op handle, mpi_op **op)
{
    bool is_predefined = handle >= MPI_MAX && handle <= MPI_NO_OP;
    *op = is_predefined ? &predefined_ops[HANDLE_NUMBER(handle)] : object_find(KIND_OP, handle);
    return *op ? MPI_SUCCESS : MPI_ERR_OP;
}

int op_find(MPI_Op handle, const mpi_type *type, mpi_op **op)
{
    TRY(find_any(handle, op));
    return EXPECT((*op)->function || (type->unit && op_kernel_for(handle, type->unit->number)), MPI_ERR_OP,
                  "the operation is not defined for %s", type->unit ? type->unit->name : "a datatype of mixed types");
}

static void apply_predefined(const mpi_op *op, const void *packed, const typed_buffer *buffer, bool is_packed_first)
{
    const mpi_type *unit = buffer->type->unit;
    int64_t bytes = buffer_bytes(buffer);
    bool is_contiguous = buffer_is_contiguous(buffer);
    void *own = is_contiguous ? buffer_start(buffer) : heap_allocate(bytes);
    if (!is_contiguous)
        buffer_pack(buffer, own);
    op_kernel_for(op->object.handle, unit->number)(is_packed_first ? packed : own, is_packed_first ? own : packed, own,
                                                   unit == buffer->type ? buffer->count : bytes / unit->size);
    if (!is_contiguous) {
        buffer_unpack(buffer, own, bytes);
        heap_free(own);
    }
}

/* The program's function wants both operands laid out as the type says, and aligned, and overwrites the second. */
static void apply_function(const mpi_op *op, const void *packed, const typed_buffer *buffer, bool is_packed_first)
{
    typed_buffer other = *buffer;
    void *block = buffer_allocate(&other);
    buffer_unpack(&other, packed, buffer_bytes(buffer));
    op->function(is_packed_first ? other.base : buffer->base, is_packed_first ? buffer->base : other.base,
                 &(int){(int)buffer->count}, &(MPI_Datatype){buffer->type->object.handle});
    if (!is_packed_first)
        buffer_copy(&other, buffer);
    heap_free(block);
}

void op_apply(const mpi_op *op, const void *packed, const typed_buffer *buffer, bool is_packed_first)
{
    if (buffer_bytes(buffer) > 0)
        (op->function ? apply_function : apply_predefined)(op, packed, buffer, is_packed_first);
}

int MPI_Op_create(MPI_User_function *function, int commute, MPI_Op *op)
{
    ENTER();
    CHECK(EXPECT_POINTER(function));
    CHECK(EXPECT_POINTER(op));
    mpi_op *made = object_create(KIND_OP, sizeof *made);
    made->function = function;
    made->commutes = commute;
    *op = object_grant(&made->object);
    return MPI_SUCCESS;
}

int MPI_Op_free(MPI_Op *op)
{
    ENTER();
    mpi_op *found;
    CHECK(EXPECT_POINTER(op));
    CHECK(find_any(*op, &found));
    CHECK(EXPECT(found->function, MPI_ERR_OP, "a predefined operation cannot be freed"));
    object_release(object_revoke(&found->object, op));
    return MPI_SUCCESS;
}

int MPI_Op_commutative(MPI_Op op, int *commute)
{
    ENTER();
    mpi_op *found;
    CHECK(find_any(op, &found));
    GIVE(commute, found->commutes);
    return MPI_SUCCESS;
}

int MPI_Reduce_local(const void *inbuf, void *inoutbuf, int count, MPI_Datatype datatype, MPI_Op op)
{
    ENTER();
    typed_buffer in;
    typed_buffer inout;
    mpi_op *found;
    CHECK(buffer_describe(inbuf, count, datatype, &in));
    CHECK(buffer_describe(inoutbuf, count, datatype, &inout));
    CHECK(op_find(op, in.type, &found));
    CHECK(buffer_expect_apart(inbuf, inoutbuf, buffer_bytes(&in)));
    rank_spend(TIME_OVERHEAD, time_at_rate(buffer_bytes(&in), current_job.mpi.reduce));
    if (current_job.no_data)
        return MPI_SUCCESS;
    void *packed = heap_allocate(buffer_bytes(&in));
    buffer_pack(&in, packed);
    op_apply(found, packed, &inout, true);
    heap_free(packed);
    return MPI_SUCCESS;
}
