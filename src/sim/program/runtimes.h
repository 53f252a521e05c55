/* The state that the run-time libraries of C++ and OpenMP keep for a process or a thread. */
#ifndef MARTLET_SIM_PROGRAM_RUNTIMES_H
#define MARTLET_SIM_PROGRAM_RUNTIMES_H

/* Gives each rank its own. `find` looks for a symbol in the libraries that martlet cc did not build. */
void runtimes_make_private(void *(*find)(const char *symbol));

/* For the running rank. */
void runtimes_start(void);

#endif
