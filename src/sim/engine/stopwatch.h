/* Times a rank's compute on the host, less any time for which the host ran something else. */
#ifndef MARTLET_SIM_ENGINE_STOPWATCH_H
#define MARTLET_SIM_ENGINE_STOPWATCH_H

#include <stdint.h>

void stopwatch_calibrate(void);
void stopwatch_start(void);
/* Nanoseconds since the start. */
int64_t stopwatch_read(void);

#endif
