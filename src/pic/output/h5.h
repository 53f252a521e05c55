/* HDF5 as openPMD needs it. A failure is only noted, so that all ranks still make the same collective calls. */
#ifndef MARTLET_PIC_OUTPUT_H5_H
#define MARTLET_PIC_OUTPUT_H5_H

#include "base/status.h"

#include <hdf5.h>
#include <stdbool.h>

typedef struct {
    hid_t file;
    bool has_failed;
    int error; /* errno at the first failure */
} h5_writer;

/* These two are collective, as is all that makes a group, a dataset or an attribute. */
void h5_create(h5_writer *writer, const char *path, MPI_Comm comm);
void h5_finish(h5_writer *writer, const char *path, MPI_Comm comm);

/* Passes on what a call returned. */
hid_t h5_check(h5_writer *writer, hid_t result);

/* Close both with H5Oclose. A group's parents are made too. */
hid_t h5_group(h5_writer *writer, hid_t parent, const char *name);
hid_t h5_dataset(h5_writer *writer, hid_t parent, const char *name, hid_t type, int rank, const hsize_t *shape);

/* Writes a dense block of a dataset, from this rank alone. */
void h5_write(h5_writer *writer, hid_t dataset, hid_t type, const hsize_t *start, const hsize_t *shape,
              const void *data);

/* Attributes. A count of 0 makes a scalar. Text has a fixed length. */
void h5_set(h5_writer *writer, hid_t object, const char *name, hid_t type, int count, const void *values);
void h5_set_texts(h5_writer *writer, hid_t object, const char *name, int count, const char *const *texts);

static inline void h5_set_text(h5_writer *writer, hid_t object, const char *name, const char *text)
{
    h5_set_texts(writer, object, name, 0, &text);
}

static inline void h5_set_number(h5_writer *writer, hid_t object, const char *name, double value)
{
    h5_set(writer, object, name, H5T_NATIVE_DOUBLE, 0, &value);
}

#endif
