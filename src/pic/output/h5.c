#include "pic/output/h5.h"

#include "node/message.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

hid_t h5_check(h5_writer *writer, hid_t result)
{
    if (result < 0 && !writer->has_failed)
        *writer = (h5_writer){writer->file, true, errno};
    return result;
}

/* Fills the holes that HDF5 has left for its own records, and adds some room after them, where the file system can. */
static void reserve_room(h5_writer *writer, const char *path)
{
    enum { SPARE_BYTES = 1 << 20 }; /* HDF5 cuts off what it does not use */
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0 || (fallocate(file, 0, 0, lseek(file, 0, SEEK_END) + SPARE_BYTES) != 0 &&
                     (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)))
        *writer = (h5_writer){writer->file, true, errno};
    close(file);
}

/*
 * If one rank fails while HDF5 opens or closes a file, the rest wait for ever. So the ranks first make sure that there
 * is room, and that all can see the file. One that is doomed is left open.
 */
static bool all_may_go_on(h5_writer *writer, const char *path, MPI_Comm comm)
{
    if (comm_size(comm) == 1)
        return true;
    MPI_Barrier(comm);
    if (comm_rank(comm) == 0)
        reserve_room(writer, path);
    MPI_Barrier(comm);
    h5_check(writer, access(path, W_OK));
    int has_any_failed = writer->has_failed;
    MPI_Allreduce(MPI_IN_PLACE, &has_any_failed, 1, MPI_INT, MPI_LOR, comm);
    return !has_any_failed;
}

void h5_create(h5_writer *writer, const char *path, MPI_Comm comm)
{
    *writer = (h5_writer){0};
    if (!all_may_go_on(writer, path, comm))
        return;
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    if (comm_size(comm) > 1)
        h5_check(writer, H5Pset_fapl_mpio(access, comm, MPI_INFO_NULL));
    hid_t file = h5_check(writer, H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    writer->file = file;
    H5Pclose(access);
}

void h5_finish(h5_writer *writer, const char *path, MPI_Comm comm)
{
    if (all_may_go_on(writer, path, comm))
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
