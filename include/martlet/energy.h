/*
 * The energy of named regions of a program. Link with -lmartlet-energy. See docs/energy.md.
 *
 * A region's energy is that of the whole node while it was open, so one rank of each node is enough to measure it.
 * Regions may nest and overlap, and any thread may make these calls.
 */
#ifndef MARTLET_ENERGY_H
#define MARTLET_ENERGY_H

#include "martlet/status.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct martlet_meter martlet_meter;

/* Summed over the region's finished calls. */
typedef struct {
    int64_t calls;
    double seconds;
    double joules;  /* NaN, and never 0, if the counters could not be read or did not move */
    bool is_coarse; /* a call is on average shorter than ten updates of the counters */
} martlet_region;

/* It succeeds on a node with no counters too. */
martlet_status martlet_meter_create(martlet_meter **meter);

/* Under `martlet energy`, this hands the regions on to its report. Takes NULL. */
void martlet_meter_destroy(martlet_meter *meter);

/* A name is up to 63 bytes. To begin a region that is open, or to end one that is not, is bad input. */
martlet_status martlet_meter_begin(martlet_meter *meter, const char *name);
martlet_status martlet_meter_end(martlet_meter *meter, const char *name);

martlet_status martlet_meter_region(martlet_meter *meter, const char *name, martlet_region *region);

#ifdef __cplusplus
}
#endif

#endif
