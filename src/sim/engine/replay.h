/*
 * The compute times of one run of a sweep, replayed in the next ones. Those then differ by the machine alone, and not
 * by the host's noise or its warmer caches.
 */
#ifndef MARTLET_SIM_ENGINE_REPLAY_H
#define MARTLET_SIM_ENGINE_REPLAY_H

#include <stdbool.h>
#include <stdint.h>

/* For the current job. It replays what is kept if that was from as many ranks, and else is kept in its place. */
void replay_open(bool is_wanted);

/* The compute to charge a rank before `call`. It is `measured` once the rank's calls have parted from those kept. */
int64_t replay_nanoseconds(int32_t rank, const char *call, int64_t measured);

#endif
