/* MPI's portable form of data: big-endian, with sizes that the standard fixes, and long double as an IEEE quad. */
#ifndef MARTLET_SIM_MPI_EXTERNAL32_H
#define MARTLET_SIM_MPI_EXTERNAL32_H

#include "sim/mpi/buffer.h"

void external32_pack(const typed_buffer *buffer, void *packed);
void external32_unpack(const typed_buffer *buffer, const void *packed);

#endif
