/* Turns a rank's crash into a halt that names the rank. */
#ifndef MARTLET_SIM_ENGINE_CRASH_H
#define MARTLET_SIM_ENGINE_CRASH_H

#include <stdbool.h>

void crash_watch(void);
/* Returns whether there was one. The heap may then be damaged. */
bool crash_stop_watching(void);

/* Sets the message, and returns true, if a rank has overrun its stack unnoticed. */
bool crash_find_silent_overflow(void);

#endif
