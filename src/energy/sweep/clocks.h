/* The clock of all this process's processors, or of some GPUs, set and put back. */
#ifndef MARTLET_ENERGY_CLOCKS_H
#define MARTLET_ENERGY_CLOCKS_H

#include "energy/sweep/journal.h"

#include <stdint.h>

#define ALL_GPUS UINT32_MAX

typedef struct {
    const char *sysfs;
    cpu_set_t cpus;
    uint32_t gpus; /* a bit for each; 0 if the clock is the processors' */
    nvml_library *nvml;
    clock_span span;  /* that all can do */
    value_list steps; /* empty if any clock in the span will do */
    clock_journal journal;
} clock_control;

/* Changes nothing, and fails if the clock cannot be set. It must be closed even on failure. */
martlet_status clocks_open(const char *sysfs, uint32_t gpus, clock_control *control);

/* The nearest that can be set. */
double clocks_nearest(const clock_control *control, double ghz);

/* The first call journals the settings. */
martlet_status clocks_set(clock_control *control, double ghz);

/* Adds the clock of the first GPU to a watch. */
void clocks_sample_gpu(const clock_control *control, clock_watch *watch);

/* Puts the settings back. */
martlet_status clocks_close(clock_control *control);

#endif
