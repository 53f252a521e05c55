/* A text that the first rank has, and all need. Both calls are collective. Free the text even on failure. */
#ifndef MARTLET_NODE_SHARED_TEXT_H
#define MARTLET_NODE_SHARED_TEXT_H

#include "base/status.h"

#include <mpi.h>
#include <stdint.h>

/* The other ranks get a copy. */
martlet_status shared_text_send(MPI_Comm comm, char **text);

/* Only the first rank opens the file. `comm` may be null. */
martlet_status shared_text_read(MPI_Comm comm, const char *path, int64_t most_bytes, char **text);

#endif
