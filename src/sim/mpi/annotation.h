/*
 * The name and the attributes that a rank has given to a communicator, a datatype or a window. They are kept apart from
 * the objects, since few have any and all ranks share the predefined datatypes.
 */
#ifndef MARTLET_SIM_MPI_ANNOTATION_H
#define MARTLET_SIM_MPI_ANNOTATION_H

#include "sim/mpi/communicator.h"

typedef struct {
    int32_t rank;
    int handle;
    char *name;
    struct attribute *attributes; /* the newest first */
} annotation;

/* NULL if the running rank has none for this handle. */
annotation *annotation_find(int handle);
annotation *annotation_make(int handle);
void annotation_remove(annotation *note);
void annotations_close(void);

/* Whether the running rank holds such an object. The call's errors go to `*blamed` from then on. */
int annotation_check_holder(object_kind kind, int handle, mpi_comm **blamed);

/* attribute.c. Both run the program's callbacks, and pass on the first failure. */
int attributes_copy(int original, int duplicate);
int annotations_delete(int handle);

#endif
