/* The arithmetic and the timing rules of the EE HPC Working Group's power measurement methodology. */
#ifndef MARTLET_ENERGY_GREEN500_H
#define MARTLET_ENERGY_GREEN500_H

#include "energy/green500/hpl_log.h"
#include "energy/green500/power_trace.h"

enum { GREEN500_MOST_RULES = 10, GREEN500_LEVELS = 3 };

typedef struct {
    const char *name, *text;
    int level; /* the lowest that asks for it */
    bool is_met;
    char found[64];
} green500_rule;

typedef struct {
    double seconds, watts;
    int64_t readings; /* inside the core phase */
    green500_rule rules[GREEN500_MOST_RULES];
    int rule_count;
    int level; /* the highest whose rules are all met; 0 for none */
} green500_result;

/*
 * Power readings stamped inside the phase are averaged. Of energy readings, the first and last inside it are taken.
 * The phase and the trace must both have a zone, or neither.
 */
martlet_status green500_evaluate(const power_trace *trace, const core_phase *phase, green500_result *result);

#endif
