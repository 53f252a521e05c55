/*
 * The clock settings to put back. They are on disk before any is changed, so that the next sweep can restore them even
 * after SIGKILL. The file is locked while its sweep lives.
 */
#ifndef MARTLET_ENERGY_JOURNAL_H
#define MARTLET_ENERGY_JOURNAL_H

#include "energy/sources/nvml.h"
#include "energy/sweep/cpufreq.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    const char *sysfs;
    char path[PATH_MAX];
    FILE *file; /* NULL unless it is open and locked */
} clock_journal;

/* Restores what a killed sweep left, if anything, and says whether it did. */
martlet_status journal_recover(const char *sysfs, bool *has_restored);

/* Fails if another sweep is setting clocks. */
martlet_status journal_open(const char *sysfs, clock_journal *journal);

void journal_add_cpu(clock_journal *journal, int cpu, clock_span limits);
void journal_add_gpu(clock_journal *journal, int gpu);
martlet_status journal_commit(clock_journal *journal);

/* Restores all that it can, and closes the journal, which is emptied only if that was everything. */
martlet_status journal_restore(clock_journal *journal);

#endif
