#ifndef MARTLET_TESTS_SIM_PROGRAMS_LIBRARY_H
#define MARTLET_TESTS_SIM_PROGRAMS_LIBRARY_H

extern int barriers_counted;

/* The C library has a function of this name too. */
int step(void);

#endif
