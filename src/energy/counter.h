/* Turns one domain's raw readings into the joules that it has used. */
#ifndef MARTLET_ENERGY_COUNTER_H
#define MARTLET_ENERGY_COUNTER_H

#include "energy/sources/source.h"

/* Starts as zeros. Times are in seconds, from any origin. */
typedef struct {
    bool has_begun, has_missed;
    double last, last_time; /* the latest good reading */
    double joules;
    int lapses, stalls;
    int64_t changes, repeats; /* readings that differed from the one before, and that did not */
    double first_change, last_change;
} energy_counter;

/* `raw` is NaN if the domain could not be read. */
void counter_advance(energy_counter *counter, const energy_domain *domain, double raw, double now);

/* The time between its updates: as seen, if it is slower than the polls, and else as documented. */
double counter_period(const energy_counter *counter, const energy_domain *domain);

#endif
