/* How a program's named regions reach the `martlet energy` that started it: as a file for each meter. */
#ifndef MARTLET_ENERGY_REGIONS_H
#define MARTLET_ENERGY_REGIONS_H

#include "martlet/energy.h"

#include <jansson.h>

/* The folder for the files, each of which is a JSON list of regions. */
#define REGIONS_VARIABLE "MARTLET_REGIONS"
#define REGIONS_PREFIX "regions."

enum { REGION_NAME_BYTES = 64 };

/* Adds a file's regions to a list. */
void regions_load(const char *path, json_t *list);

/*
 * An object of {calls, seconds, joules, coarse} by name. Processes of one node that ran side by side measured the same
 * energy, so the longest stands for them all; those that ran in turn add up. Nodes add their joules.
 */
json_t *regions_merge(json_t *list);

#endif
