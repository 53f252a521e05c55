/* A rank as a process: its arguments, its main, its exit, and its view of the time. */
#ifndef MARTLET_SIM_PROGRAM_PROCESS_H
#define MARTLET_SIM_PROGRAM_PROCESS_H

#include "sim/linked/hooks.h"

/* `arguments` ends with NULL, and must outlast the job. */
void process_prepare(program_main *entry, const char *const *arguments);

/* The body of each rank. */
void process_run(void);

#endif
