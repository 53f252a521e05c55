/* The energy of a span of time, on one node or summed over several. Plain data, so that it can be sent. */
#ifndef MARTLET_ENERGY_READING_H
#define MARTLET_ENERGY_READING_H

#include "energy/series.h"
#include "energy/sources/source.h"

typedef enum { DOMAIN_READ, DOMAIN_TOO_BRIEF, DOMAIN_STUCK, DOMAIN_UNREADABLE } domain_state;

typedef struct {
    char name[DOMAIN_NAME_BYTES], source[12];
    char left_out[44]; /* why it is not in the total; empty if it is */
    domain_state state;
    double joules; /* NaN unless it was read */
} domain_reading;

typedef struct {
    double seconds;
    double joules; /* NaN, and never 0, if it is not known */
    energy_origin origin;
    int nodes;
    bool is_partial;  /* a whole part, such as the CPUs, is missing from the total because it could not be read */
    double period;    /* the longest between updates of a counter in the total */
    char remedy[160]; /* for what could not be read; may be empty */
    int domain_count;
    domain_reading domains[MOST_DOMAINS];
} energy_reading;

/* Adds another node's, domain by domain. A reading of no nodes is nothing. */
void reading_add(energy_reading *sum, const energy_reading *more);

/* The same mean power, over another time. */
void reading_rescale(energy_reading *reading, double seconds);

/* Whether the counters' updates are far enough apart to put the total out by a tenth. */
bool reading_is_coarse(const energy_reading *reading);

const char *domain_state_name(domain_state state);

#endif
