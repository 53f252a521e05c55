/* Every rank writes its own stretch of one file. */
#include "base/folder.h"
#include "base/memory.h"
#include "base/unfinished.h"
#include "node/message.h"
#include "pic/output/checkpoint.h"
#include "pic/output/checkpoint_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const pic_simulation *simulation;
    checkpoint_file file;
    checkpoint_entry *entries;
    char *image;
    int64_t image_room;
} checkpoint_writer;

static martlet_status cannot_write(const char *path)
{
    return MARTLET_FAIL(MARTLET_FAILED, "%.800s: cannot write the checkpoint: %s; earlier ones are untouched", path,
                        strerror(errno));
}

static martlet_status write_at(const checkpoint_file *file, int64_t offset, const void *data, int64_t bytes)
{
    for (int64_t done = 0, step = 0; done < bytes; done += step)
        if ((step = pwrite(file->descriptor, (const char *)data + done, bytes - done, offset + done)) <= 0)
            return cannot_write(file->path);
    return MARTLET_OK;
}

static martlet_status write_tiles(checkpoint_writer *writer, int64_t offset)
{
    const pic_simulation *simulation = writer->simulation;
    const pic_kernels *kernels = simulation->plan->backend.kernels;
    range numbers = simulation->plan->domain.numbers;
    MARTLET_TRY(MEMORY_NEW(writer->entries, range_size(numbers)));
    for (int t = 0; t < range_size(numbers); offset += writer->entries[t++].bytes) {
        int64_t bytes = kernels->save_tile(simulation->exchange.state, t, NULL);
        MARTLET_TRY(MEMORY_GROW(writer->image, &writer->image_room, bytes));
        kernels->save_tile(simulation->exchange.state, t, writer->image);
        writer->entries[t] = (checkpoint_entry){
            offset, bytes, checkpoint_image_hash(writer->image, bytes, simulation->step, numbers.begin + t)};
        MARTLET_TRY(write_at(&writer->file, offset, writer->image, bytes));
    }
    return write_at(&writer->file, checkpoint_entry_offset(numbers.begin), writer->entries,
                    range_size(numbers) * (int64_t)sizeof(checkpoint_entry));
}

/* The last rank knows where the file ends, so the header is its to write. */
static martlet_status write_share(checkpoint_writer *writer)
{
    const pic_plan *plan = writer->simulation->plan;
    int64_t own = 0;
    for (int t = 0; t < range_size(plan->domain.numbers); t++)
        own += plan->backend.kernels->save_tile(writer->simulation->exchange.state, t, NULL);
    int64_t end = 0;
    MPI_Scan(&own, &end, 1, MPI_INT64_T, MPI_SUM, plan->comm);
    end += checkpoint_entry_offset(plan->tiling.tile_count);
    if ((writer->file.descriptor = open(writer->file.path, O_WRONLY | O_CLOEXEC)) < 0)
        return cannot_write(writer->file.path);
    MARTLET_TRY(write_tiles(writer, end - own));
    checkpoint_header header = checkpoint_header_for(writer->simulation, end);
    if (comm_rank(plan->comm) == comm_size(plan->comm) - 1)
        MARTLET_TRY(write_at(&writer->file, 0, &header, sizeof header));
    return fsync(writer->file.descriptor) == 0 ? MARTLET_OK : cannot_write(writer->file.path);
}

static martlet_status create_empty(const char *place, const char *path)
{
    if (folder_create(place) != MARTLET_OK)
        return MARTLET_FAILED;
    unlink(path);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return descriptor >= 0 && close(descriptor) == 0 ? MARTLET_OK : cannot_write(path);
}

static martlet_status publish(const pic_simulation *simulation, const char *folder, const char *place,
                              const char *partial)
{
    checkpoint_file whole = checkpoint_at_step(folder, simulation->step);
    if (rename(partial, whole.path) != 0)
        return cannot_write(whole.path);
    int descriptor = open(place, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor); /* not every file system can, and the next one kept is whole anyway */
        close(descriptor);
    }
    for (int64_t step = simulation->step, newer = 1; (step = checkpoint_before(folder, step)) >= 0; newer++)
        if (newer >= simulation->plan->deck->checkpoint.keep)
            unlink(checkpoint_at_step(folder, step).path);
    return MARTLET_OK;
}

static martlet_status write_and_publish(checkpoint_writer *writer, const char *folder)
{
    MPI_Comm comm = writer->simulation->plan->comm;
    bool is_root = comm_rank(comm) == 0;
    const checkpoint_file *file = &writer->file;
    char place[PATH_MAX];
    snprintf(place, sizeof place, "%s/checkpoints", folder);
    MARTLET_TRY(message_agree(comm, is_root ? create_empty(place, file->path) : MARTLET_OK));
    martlet_status status = write_share(writer);
    if (file->descriptor >= 0 && close(file->descriptor) != 0 && status == MARTLET_OK)
        status = cannot_write(file->path);
    MARTLET_TRY(message_agree(comm, status));
    return message_agree(comm, is_root ? publish(writer->simulation, folder, place, file->path) : MARTLET_OK);
}

martlet_status checkpoint_write(pic_simulation *simulation, const char *folder)
{
    checkpoint_writer writer = {simulation, {.descriptor = -1}};
    snprintf(writer.file.path, PATH_MAX, "%s/checkpoints/unfinished", folder);
    MARTLET_TRY(simulation_settle(simulation));
    unfinished_file draft;
    unfinished_watch(&draft, writer.file.path);
    martlet_status status = unfinished_settle(&draft, write_and_publish(&writer, folder));
    free(writer.entries);
    free(writer.image);
    return status;
}
