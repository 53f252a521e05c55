/* What the kernel keeps for a process: its working folder, its standard descriptors and its threads. */
#ifndef MARTLET_SIM_PROGRAM_SURROUNDINGS_H
#define MARTLET_SIM_PROGRAM_SURROUNDINGS_H

void surroundings_open(void);
/* Gives the simulator its own back, whichever rank was running. */
void surroundings_close(void);

/* From now on the running rank is checked, each time that it gives way, for threads that would go on without it. */
void surroundings_watch_rank(void);

/* As the running rank exits. */
void surroundings_drop(void);

#endif
