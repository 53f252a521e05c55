/* A rank that has changed its surroundings takes them along whenever it leaves. Other ranks pay nothing. */
#include "sim/program/surroundings.h"

#include "sim/engine/context.h"
#include "sim/engine/rank.h"
#include "sim/linked/hooks.h"
#include "sim/program/libc_state.h"
#include "sim/program/runtimes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The simulator's own, each kept from the first time that a rank changes it. */
static struct {
    char *folder;
    int streams[STANDARD_STREAMS];
} host;

static void expect(bool holds, const char *what)
{
    if (!holds)
        halt(MARTLET_FAILED, "cannot give rank %d %s of its own: %s", running_rank->index, what, strerror(errno));
}

static void flush(int descriptor)
{
    FILE *stream = (FILE *[]){stdin, stdout, stderr}[descriptor];
    fflush(stream);
    if (stream == stdin)
        clearerr(stream);
}

static void put_in_place(int kept, int descriptor)
{
    flush(descriptor);
    dup2(kept, descriptor);
}

/* A closed one is kept as the null device. */
static int keep(int descriptor)
{
    int kept = fcntl(descriptor, F_DUPFD_CLOEXEC, STANDARD_STREAMS);
    if (kept < 0 && errno == EBADF) {
        int null = open("/dev/null", O_RDWR);
        kept = fcntl(null, F_DUPFD_CLOEXEC, STANDARD_STREAMS);
        close(null);
    }
    expect(kept >= 0, "standard streams");
    return kept;
}

static char *working_folder(void)
{
    char *folder = getcwd(NULL, 0);
    expect(folder, "a working folder");
    return folder;
}

static void check_threads(const libc_state *libc)
{
    const sim_rank *rank = running_rank;
    if (libc->threads > 0)
        halt(MARTLET_FAILED, "rank %d has a thread running in %s; a simulated rank must join its threads first",
             rank->index, rank->call);
    runtimes_check_can_leave();
}

static void leave(void)
{
    libc_state *libc = own_libc();
    check_threads(libc);
    for (int i = 0; i < STANDARD_STREAMS; i++) {
        if (libc->streams[i]) {
            close(libc->streams[i]);
            libc->streams[i] = keep(i);
            put_in_place(host.streams[i], i);
        }
    }
    if (libc->folder) {
        char *folder = working_folder();
        free(libc->folder);
        libc->folder = folder;
        expect(chdir(host.folder) == 0, "a working folder");
    }
}

static void come_back(void)
{
    const libc_state *libc = own_libc();
    for (int i = 0; i < STANDARD_STREAMS; i++)
        if (libc->streams[i])
            put_in_place(libc->streams[i], i);
    expect(!libc->folder || chdir(libc->folder) == 0, "a working folder");
}

static libc_state *watch_rank(void)
{
    static const context_hooks hooks = {leave, come_back};
    context_set_hooks(&hooks);
    return own_libc();
}

void martlet_sim_own_descriptor(int descriptor)
{
    if (descriptor < 0 || descriptor >= STANDARD_STREAMS || !is_rank_itself())
        return;
    libc_state *libc = watch_rank();
    if (!host.streams[descriptor])
        host.streams[descriptor] = keep(descriptor);
    if (!libc->streams[descriptor]) {
        flush(descriptor);
        libc->streams[descriptor] = keep(descriptor);
    }
}

void martlet_sim_own_folder(void)
{
    if (!is_rank_itself())
        return;
    libc_state *libc = watch_rank();
    if (!host.folder)
        host.folder = working_folder();
    if (!libc->folder)
        libc->folder = working_folder();
}

void martlet_sim_count_threads(int change)
{
    if (running_rank)
        watch_rank()->threads += change;
}

void surroundings_watch_rank(void)
{
    watch_rank();
}

void surroundings_drop(void)
{
    leave();
    context_set_hooks(NULL);
    const libc_state *libc = own_libc();
    for (int i = 0; i < STANDARD_STREAMS; i++)
        if (libc->streams[i])
            close(libc->streams[i]);
}

/* Each rank may have files open. */
void surroundings_open(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

void surroundings_close(void)
{
    for (int i = 0; i < STANDARD_STREAMS; i++) {
        if (host.streams[i]) {
            put_in_place(host.streams[i], i);
            close(host.streams[i]);
        }
    }
    if (host.folder && chdir(host.folder) != 0)
        errno = 0; /* the program has removed it, which is for the caller to find */
    free(host.folder);
    host = (__typeof__(host)){0};
}
