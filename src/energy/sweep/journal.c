#include "energy/sweep/journal.h"

#include "base/arith.h"
#include "base/folder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* Homes are shared among nodes, and a replayed /sys is another machine, so each has a journal of its own. */
static martlet_status find_path(const char *sysfs, bool makes_folder, clock_journal *journal)
{
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    char folder[PATH_MAX / 2];
    if (state && *state)
        snprintf(folder, sizeof folder, "%s/martlet", state);
    else
        snprintf(folder, sizeof folder, "%s/.local/state/martlet", home && *home ? home : ".");
    char host[HOST_NAME_MAX + 1] = "";
    char root[PATH_MAX];
    gethostname(host, sizeof host - 1);
    *journal = (clock_journal){sysfs};
    snprintf(journal->path, sizeof journal->path, "%s/clocks-%s-%08" PRIx32, folder, host,
             hash_text(1, realpath(sysfs, root) ? root : sysfs));
    return makes_folder ? folder_create(folder) : MARTLET_OK;
}

static bool lock(clock_journal *journal)
{
    if (flock(fileno(journal->file), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return true;
    fclose(journal->file);
    journal->file = NULL;
    return false;
}

martlet_status journal_recover(const char *sysfs, bool *has_restored)
{
    clock_journal journal;
    MARTLET_TRY(find_path(sysfs, false, &journal));
    journal.file = fopen(journal.path, "r+e");
    *has_restored = journal.file && lock(&journal) && fgetc(journal.file) != EOF;
    return journal_restore(&journal);
}

martlet_status journal_open(const char *sysfs, clock_journal *journal)
{
    MARTLET_TRY(find_path(sysfs, true, journal));
    journal->file = fopen(journal->path, "a+e");
    if (!journal->file)
        return MARTLET_FAIL(MARTLET_FAILED, "%s: cannot note the clocks there, so none is set: %s", journal->path,
                            strerror(errno));
    return lock(journal) ? MARTLET_OK : MARTLET_FAIL(MARTLET_FAILED, "another sweep is setting this node's clocks");
}

void journal_add_cpu(clock_journal *journal, int cpu, clock_span limits)
{
    fprintf(journal->file, "cpu %d %.6f %.6f\n", cpu, limits.least, limits.most);
}

void journal_add_gpu(clock_journal *journal, int gpu)
{
    fprintf(journal->file, "gpu %d\n", gpu);
}

martlet_status journal_commit(clock_journal *journal)
{
    if (fflush(journal->file) != 0 || fsync(fileno(journal->file)) != 0)
        return MARTLET_FAIL(MARTLET_FAILED, "%s: cannot write it: %s", journal->path, strerror(errno));
    return MARTLET_OK;
}

/* A user who may not unlock a GPU's clock cannot have locked it. */
static martlet_status unlock_gpu(int gpu)
{
    nvml_library *nvml = nvml_open();
    int error = nvml && nvml->unlock_clocks && gpu < nvml->count ? nvml->unlock_clocks(nvml->gpus[gpu]) : -1;
    nvml_close(nvml);
    if (error != 0 && error != NVML_NOT_SUPPORTED && error != NVML_NO_PERMISSION)
        return MARTLET_FAIL(MARTLET_FAILED, "cannot unlock the clock of GPU %d", gpu);
    return MARTLET_OK;
}

/* A line that was cut short was never committed, so nothing was changed. */
static martlet_status restore_line(const char *sysfs, char *line)
{
    char *rest = line + strcspn(line, " ");
    int number = (int)strtoul(rest, &rest, 10);
    if (!strchr(line, '\n') || number < 0)
        return MARTLET_OK;
    if (*line == 'g')
        return unlock_gpu(number);
    clock_span limits = {.least = strtod(rest, &rest)};
    limits.most = strtod(rest, NULL);
    return cpufreq_set_limits(sysfs, number, limits);
}

martlet_status journal_restore(clock_journal *journal)
{
    if (!journal->file)
        return MARTLET_OK;
    bool has_failed = false;
    char line[128];
    rewind(journal->file);
    while (fgets(line, sizeof line, journal->file))
        has_failed |= restore_line(journal->sysfs, line) != MARTLET_OK;
    if (!has_failed && ftruncate(fileno(journal->file), 0) != 0) {
        status_set_message("%s", strerror(errno));
        has_failed = true;
    }
    fclose(journal->file);
    journal->file = NULL;
    if (has_failed)
        return MARTLET_FAIL(MARTLET_FAILED, "not every clock was restored: %s. The next sweep will try again, from %s",
                            martlet_message(), journal->path);
    return MARTLET_OK;
}
