/* The program, and those of its libraries that were built for the simulator. */
#ifndef MARTLET_SIM_PROGRAM_MODULES_H
#define MARTLET_SIM_PROGRAM_MODULES_H

#include "sim/linked/hooks.h"

/* A name with no slash is looked for along PATH. Halts on failure. */
program_main *modules_load(const char *name);

/* Gives each rank its own globals, thread-local variables, and OpenMP and C++ run-time state. */
void modules_make_private(void);

/* For the running rank. */
void modules_construct(int argc, char **argv);
void modules_destruct(void);

#endif
