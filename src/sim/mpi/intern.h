/* Immutable data of which the process keeps one copy, however many ranks hold it. Equal data has equal addresses. */
#ifndef MARTLET_SIM_MPI_INTERN_H
#define MARTLET_SIM_MPI_INTERN_H

#include <stdint.h>

/* Returns a new reference to the shared copy. */
const void *intern(const void *data, int64_t bytes);

/* Both take NULL. */
const void *intern_retain(const void *shared);
void intern_release(const void *shared);

/* A place, NULL at first, for a heap block that is derived from the data and is freed with it. */
void **intern_companion(const void *shared);

void intern_close(void);

#endif
