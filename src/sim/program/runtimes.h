/* The state that the run-time libraries of C++ and OpenMP keep for a process or a thread. */
#ifndef MARTLET_SIM_PROGRAM_RUNTIMES_H
#define MARTLET_SIM_PROGRAM_RUNTIMES_H

#include <stdbool.h>

/* Gives each rank its own. `find` looks for a symbol in the libraries that martlet cc did not build. */
void runtimes_make_private(void *(*find)(const char *symbol));

/* The rest are for the running rank. */
void runtimes_start(void);
void runtimes_finish(void);

/* Whether it is in a parallel region of several threads. */
bool runtimes_have_team(void);
/* Halts the job if it is in a parallel region from which no other rank can take over. */
void runtimes_check_can_leave(void);

#endif
