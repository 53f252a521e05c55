#include "energy/keeper.h"

#include "base/host_clock.h"
#include "base/text_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WARNED = 4096 };
static const double grace_seconds = 10; /* between SIGTERM and SIGKILL */

typedef struct {
    int error;
    pid_t program;
} spawn_news;

/* The children that have had their SIGTERM. mpirun, for one, takes a second as an order to leave its ranks behind. */
typedef struct {
    pid_t children[MOST_WARNED];
    int count;
} warned_list;

int shell_status(int status)
{
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static void warn_once(warned_list *warned, pid_t child)
{
    for (int i = 0; i < warned->count; i++)
        if (warned->children[i] == child)
            return;
    kill(child, SIGTERM);
    if (warned->count < MOST_WARNED)
        warned->children[warned->count++] = child;
}

static void signal_children(warned_list *warned, bool kills)
{
    DIR *processes = opendir("/proc");
    for (const struct dirent *entry = NULL; processes && (entry = readdir(processes));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        char folder[32];
        snprintf(folder, sizeof folder, "/proc/%d", (int)process);
        if (process <= 0 || text_file_number(folder, "status", "PPid:", 0) != getpid())
            continue;
        if (kills)
            kill(process, SIGKILL);
        else
            warn_once(warned, process);
    }
    if (processes)
        closedir(processes);
}

static bool has_children(void)
{
    pid_t ended = 0;
    while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
        ;
    return ended == 0;
}

/* As each child dies, its own become the keeper's. One that it may not kill is given up on. */
static void end_descendants(void)
{
    static warned_list warned;
    double began = host_seconds();
    for (double waited = 0; has_children() && waited < 2 * grace_seconds;) {
        signal_children(&warned, waited > grace_seconds);
        sleep_seconds(0.005 + waited / 10);
        waited = host_seconds() - began;
    }
}

/* SIGTERM tells of an interruption, and wakes the keeper when its parent dies. */
static _Noreturn void keep(pid_t parent, pid_t program)
{
    sigset_t news;
    sigemptyset(&news);
    sigaddset(&news, SIGCHLD);
    sigaddset(&news, SIGTERM);
    sigprocmask(SIG_BLOCK, &news, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    bool is_interrupted = false;
    int status = 0;
    for (pid_t ended = 0; getppid() == parent && (ended = waitpid(-1, &status, WNOHANG)) != program;)
        if (ended <= 0)
            is_interrupted |= sigwaitinfo(&news, NULL) == SIGTERM;
    sigpending(&news); /* a terminal's signals come straight here, perhaps sooner than the parent's note of them */
    if (is_interrupted || getppid() != parent || sigismember(&news, SIGTERM) || sigismember(&news, SIGINT))
        end_descendants();
    _exit(shell_status(status));
}

int keeper_start(int (*spawn)(const void *context, pid_t *program), const void *context, kept_program *kept)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    pid_t parent = getpid();
    kept->keeper = fork();
    spawn_news news = {kept->keeper < 0 ? errno : ECHILD};
    if (kept->keeper == 0) {
        prctl(PR_SET_NAME, "keeper");
        prctl(PR_SET_CHILD_SUBREAPER, 1);
        news.error = spawn(context, &news.program);
        if (write(ends[1], &news, sizeof news) < 0 || news.error != 0)
            _exit(EXIT_FAILURE);
        keep(parent, news.program);
    }
    close(ends[1]);
    if (kept->keeper > 0 && (read(ends[0], &news, sizeof news) < 0 || news.error != 0))
        waitpid(kept->keeper, NULL, 0);
    close(ends[0]);
    kept->program = news.program;
    return news.error;
}

void keeper_note_interruption(const kept_program *kept)
{
    kill(kept->keeper, SIGTERM);
}
