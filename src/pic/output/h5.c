#include "pic/output/h5.h"

#include "node/message.h"

#include <errno.h>
#include <string.h>

hid_t h5_check(h5_writer *writer, hid_t result)
{
    if (result < 0 && !writer->has_failed)
        *writer = (h5_writer){writer->file, true, errno};
    return result;
}

void h5_create(h5_writer *writer, const char *path, MPI_Comm comm)
{
    *writer = (h5_writer){0};
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    if (comm_size(comm) > 1)
        h5_check(writer, H5Pset_fapl_mpio(access, comm, MPI_INFO_NULL));
    hid_t file = h5_check(writer, H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    writer->file = file;
    H5Pclose(access);
}

void h5_finish(h5_writer *writer)
{
    h5_check(writer, H5Fclose(writer->file));
}

hid_t h5_group(h5_writer *writer, hid_t parent, const char *name)
{
    hid_t links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    hid_t group = h5_check(writer, H5Gcreate2(parent, name, links, H5P_DEFAULT, H5P_DEFAULT));
    H5Pclose(links);
    return group;
}

hid_t h5_dataset(h5_writer *writer, hid_t parent, const char *name, hid_t type, int rank, const hsize_t *shape)
{
    hid_t space = H5Screate_simple(rank, shape, NULL);
    hid_t dataset = h5_check(writer, H5Dcreate2(parent, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    H5Sclose(space);
    return dataset;
}

void h5_write(h5_writer *writer, hid_t dataset, hid_t type, const hsize_t *start, const hsize_t *shape,
              const void *data)
{
    if (shape[0] == 0 || writer->has_failed)
        return;
    hid_t in_file = H5Dget_space(dataset);
    hid_t in_memory = H5Screate_simple(H5Sget_simple_extent_ndims(in_file), shape, NULL);
    h5_check(writer, H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, NULL, shape, NULL));
    h5_check(writer, H5Dwrite(dataset, type, in_memory, in_file, H5P_DEFAULT, data));
    H5Sclose(in_memory);
    H5Sclose(in_file);
}

void h5_set(h5_writer *writer, hid_t object, const char *name, hid_t type, int count, const void *values)
{
    hid_t space = count > 0 ? H5Screate_simple(1, &(hsize_t){count}, NULL) : H5Screate(H5S_SCALAR);
    hid_t attribute = h5_check(writer, H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
    h5_check(writer, H5Awrite(attribute, type, values));
    H5Aclose(attribute);
    H5Sclose(space);
}

void h5_set_texts(h5_writer *writer, hid_t object, const char *name, int count, const char *const *texts)
{
    enum { ROOM = 512 };
    char packed[ROOM] = {0};
    size_t entries = count > 0 ? count : 1;
    size_t width = 1;
    for (size_t i = 0; i < entries; i++)
        width = strlen(texts[i]) > width ? strnlen(texts[i], ROOM / entries) : width;
    for (size_t i = 0; i < entries; i++)
        memcpy(packed + i * width, texts[i], strnlen(texts[i], width));
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, width);
    H5Tset_strpad(type, H5T_STR_NULLPAD);
    h5_set(writer, object, name, type, count, packed);
    H5Tclose(type);
}
