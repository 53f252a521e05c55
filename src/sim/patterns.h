/* Traffic with no program to write. Each pattern is a small MPI program that moves no data. */
#ifndef MARTLET_SIM_PATTERNS_H
#define MARTLET_SIM_PATTERNS_H

#include "sim/linked/hooks.h"
#include "sim/simulation.h"

/* Halts if the pattern does not suit the job. */
program_main *pattern_prepare(sim_pattern chosen);
void pattern_close(void);

#endif
