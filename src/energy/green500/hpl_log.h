/* The tests in HPL's output, or in that of a program that prints as HPL does. */
#ifndef MARTLET_ENERGY_HPL_LOG_H
#define MARTLET_ENERGY_HPL_LOG_H

#include "energy/green500/timestamp.h"

#include <stdint.h>

/* The timed part of one test. */
typedef struct {
    timestamp from, to;
    double gflops; /* NaN if not known */
    bool has_failed;
    int line; /* of its result; 0 if it is not from a log */
} core_phase;

typedef struct {
    core_phase *phases; /* to be freed, even on failure */
    int64_t count, room;
} hpl_log;

martlet_status hpl_log_read(const char *path, hpl_log *log);

#endif
