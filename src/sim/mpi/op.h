/* Reduction operations. */
#ifndef MARTLET_SIM_MPI_OP_H
#define MARTLET_SIM_MPI_OP_H

#include "sim/mpi/buffer.h"

typedef struct {
    mpi_object object;
    MPI_User_function *function; /* NULL if predefined */
    bool commutes;
} mpi_op;

/* For a reduction of this type. */
int op_find(MPI_Op handle, const mpi_type *type, mpi_op **op);

/* Combines packed data into a buffer. The order of the operands is always kept. */
void op_apply(const mpi_op *op, const void *packed, const typed_buffer *buffer, bool is_packed_first);

/* op_kernels.c. All three arrays are packed, and the result may be either operand. */
typedef void op_kernel(const void *first, const void *second, void *result, int64_t count);

/* NULL if this predefined operation is not defined for such numbers. */
op_kernel *op_kernel_for(MPI_Op handle, number_kind number);

#endif
