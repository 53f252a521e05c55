#include "base/output_file.h"

#include "base/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* These leave room for the names of drafts and of earlier files. */
enum { LONGEST_PATH = PATH_MAX - 32, LONGEST_DRAFT_STEM = NAME_MAX - 32 };

static martlet_status cannot_write(martlet_status status, const char *path)
{
    return MARTLET_FAIL(status, "%.800s: cannot write there: %s", path, strerror(errno));
}

static bool is_open_as(const struct stat *file, int descriptor)
{
    struct stat open_file;
    return fstat(descriptor, &open_file) == 0 && open_file.st_dev == file->st_dev && open_file.st_ino == file->st_ino;
}

/* /dev/stdout is a stream even when it leads to a log file. */
bool output_file_is_stream(const char *path)
{
    struct stat existing;
    return stat(path, &existing) == 0 && !S_ISDIR(existing.st_mode) &&
           (!S_ISREG(existing.st_mode) || is_open_as(&existing, STDOUT_FILENO) || is_open_as(&existing, STDERR_FILENO));
}

/* Unlike realpath, it follows a link to a file that is not there yet. The links must not form a loop. */
static bool follow_links(char path[PATH_MAX])
{
    char target[PATH_MAX];
    for (ssize_t length = 0; (length = readlink(path, target, sizeof target - 1)) > 0;) {
        target[length] = '\0';
        size_t folder_bytes = *target == '/' ? 0 : (size_t)(basename(path) - path);
        if (folder_bytes + length > LONGEST_PATH)
            return errno = ENAMETOOLONG, false;
        memcpy(path + folder_bytes, target, length + 1);
    }
    return true;
}

static bool create_draft(output_file *output)
{
    const char *name = basename(output->path);
    int length = (int)(name - output->path + strnlen(name, LONGEST_DRAFT_STEM));
    int number = getpid();
    do {
        snprintf(output->draft, PATH_MAX, "%.*s.%d.part", length, output->path, number++);
        output->file = fopen(output->draft, "wxe");
    } while (!output->file && errno == EEXIST);
    if (output->file)
        unfinished_watch(&output->unfinished, output->draft);
    return output->file;
}

/* For steps between which a signal's handler must not run. */
static sigset_t block_signals(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

/* The new file is no more open to others than the earlier one. On failure, errno says why. */
static bool open_draft(output_file *output)
{
    struct stat earlier;
    bool exists = stat(output->path, &earlier) == 0;
    if (exists && S_ISDIR(earlier.st_mode))
        return errno = EISDIR, false;
    if (exists ? output->replaces && access(output->path, W_OK) != 0 : errno != ENOENT || !*output->path)
        return false;
    sigset_t before = block_signals();
    bool is_open = follow_links(output->path) && create_draft(output);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (is_open && exists)
        fchmod(fileno(output->file), (earlier.st_mode & ACCESSPERMS) | S_IWUSR);
    return is_open;
}

static martlet_status open_in_manner(const char *path, output_file *output)
{
    if (snprintf(output->path, PATH_MAX, "%s", path) > LONGEST_PATH)
        return errno = ENAMETOOLONG, cannot_write(MARTLET_BAD_INPUT, path);
    output->is_stream = output_file_is_stream(path);
    if (output->is_stream) {
        fflush(NULL);
        output->file = fopen(path, "ae");
    }
    bool is_open = output->is_stream ? output->file != NULL : open_draft(output);
    return is_open ? MARTLET_OK : cannot_write(MARTLET_BAD_INPUT, path);
}

martlet_status output_file_open_path(const char *path, output_file *output)
{
    *output = (output_file){0};
    return open_in_manner(path, output);
}

martlet_status output_file_open_over(const char *path, output_file *output)
{
    *output = (output_file){.replaces = true};
    return open_in_manner(path, output);
}

martlet_status output_file_open_as(const char *folder, const char *stem, const char *ending, output_file *output)
{
    enum { LONGEST_FOLDER = PATH_MAX - 64 };
    *output = (output_file){.numbers_stem = true};
    if (*folder == '\0' || strlen(folder) > LONGEST_FOLDER)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the output folder's name must have 1 to %d bytes", LONGEST_FOLDER);
    MARTLET_TRY(folder_create(folder));
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.%s", folder, stem, ending);
    return open_in_manner(path, output);
}

martlet_status output_file_continue(const char *path, int64_t bytes, output_file *output)
{
    *output = (output_file){0};
    snprintf(output->path, PATH_MAX, "%s", path);
    if (truncate(path, bytes) != 0 || !(output->file = fopen(path, "ae")))
        return cannot_write(MARTLET_BAD_INPUT, path);
    output->unfinished.descriptor = fileno(output->file);
    output->unfinished.whole_bytes = bytes;
    unfinished_watch(&output->unfinished, NULL);
    return MARTLET_OK;
}

static bool set_earlier_aside(output_file *output)
{
    const char *path = output->path;
    int folder = output->unfinished.folder;
    struct stat existing;
    if (output->replaces || fstatat(folder, path, &existing, 0) != 0 || existing.st_size == 0)
        return true;
    const char *ending = output->numbers_stem ? strrchr(basename(path), '.') : NULL;
    int stem = (int)(ending ? (size_t)(ending - path) : strlen(path));
    int number = 0;
    do
        snprintf(output->earlier, PATH_MAX, "%.*s.%d%s", stem, path, ++number, path + stem);
    while (fstatat(folder, output->earlier, &existing, AT_SYMLINK_NOFOLLOW) == 0);
    return renameat(folder, path, folder, output->earlier) == 0;
}

/* What has been flushed becomes part of the file. For a draft, signals must be blocked. */
static martlet_status accept_flushed(output_file *output)
{
    unfinished_file *state = &output->unfinished;
    if (output->is_stream)
        return MARTLET_OK;
    if (state->draft &&
        !(set_earlier_aside(output) && renameat(state->folder, state->draft, state->folder, output->path) == 0))
        return cannot_write(MARTLET_FAILED, output->path);
    state->descriptor = fileno(output->file);
    state->whole_bytes = lseek(state->descriptor, 0, SEEK_CUR);
    state->draft = NULL;
    return MARTLET_OK;
}

static martlet_status accept_all_flushed(output_file *outputs, int count)
{
    sigset_t before = block_signals();
    martlet_status status = MARTLET_OK;
    for (int i = 0; i < count && status == MARTLET_OK; i++)
        status = outputs[i].file ? accept_flushed(&outputs[i]) : MARTLET_OK;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
}

/* errno has long since changed if an earlier write failed, so one more is tried, to learn the cause. */
bool stream_flush(FILE *stream)
{
    errno = EIO;
    if (ferror(stream))
        fputc('\n', stream);
    return fflush(stream) == 0 && !ferror(stream);
}

martlet_status output_file_flush(output_file *output)
{
    return stream_flush(output->file) ? MARTLET_OK : cannot_write(MARTLET_FAILED, output->path);
}

martlet_status output_file_commit(output_file *output)
{
    MARTLET_TRY(output_file_flush(output));
    return output->unfinished.draft ? accept_all_flushed(output, 1) : accept_flushed(output);
}

/* A network file system may tell of a full disk only when a descriptor is closed. */
static martlet_status flush_to_disk(output_file *output)
{
    MARTLET_TRY(output_file_flush(output));
    return close(dup(fileno(output->file))) == 0 ? MARTLET_OK : cannot_write(MARTLET_FAILED, output->path);
}

static void release(output_file *output, martlet_status outcome)
{
    if (!output->is_stream) {
        __fpurge(output->file);
        unfinished_settle(&output->unfinished, outcome);
    }
    fclose(output->file);
    output->file = NULL;
}

martlet_status output_files_close(output_file *outputs, int count, martlet_status so_far)
{
    for (int i = 0; i < count && so_far == MARTLET_OK; i++)
        so_far = outputs[i].file ? flush_to_disk(&outputs[i]) : MARTLET_OK;
    if (so_far == MARTLET_OK)
        so_far = accept_all_flushed(outputs, count);
    for (int i = 0; i < count; i++)
        if (outputs[i].file)
            release(&outputs[i], so_far);
    return so_far;
}

martlet_status output_file_check(const char *path)
{
    if (output_file_is_stream(path))
        return access(path, W_OK) == 0 ? MARTLET_OK : cannot_write(MARTLET_BAD_INPUT, path);
    output_file trial;
    MARTLET_TRY(output_file_open_over(path, &trial));
    fputc('\n', trial.file);
    bool has_room = flush_to_disk(&trial) == MARTLET_OK;
    release(&trial, MARTLET_FAILED);
    return has_room ? MARTLET_OK : MARTLET_BAD_INPUT;
}
