/* Who waits for whom. */
#ifndef MARTLET_SIM_TRANSPORT_DEADLOCK_H
#define MARTLET_SIM_TRANSPORT_DEADLOCK_H

#include <stdint.h>

/* Collective, for when nothing more can happen and so many ranks have not finished. Halts with the chains of waits. */
_Noreturn void deadlock_report(int32_t stuck);

#endif
