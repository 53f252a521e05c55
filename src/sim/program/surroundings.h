/* What the kernel keeps for a process: its working folder, its standard descriptors and its threads. */
#ifndef MARTLET_SIM_PROGRAM_SURROUNDINGS_H
#define MARTLET_SIM_PROGRAM_SURROUNDINGS_H

void surroundings_open(void);
/* Gives the simulator its own back, whichever rank was running. */
void surroundings_close(void);

/* Halts the job if the running rank ever waits while `get_level`, which is OpenMP's, is above 0. */
void surroundings_watch_openmp(int (*get_level)(void));

/* As the running rank exits. */
void surroundings_drop(void);

#endif
