/* Who waits for whom. */
#ifndef MARTLET_SIM_TRANSPORT_DEADLOCK_H
#define MARTLET_SIM_TRANSPORT_DEADLOCK_H

/* For when nothing more can happen. Halts the job with the chain of waits, unless every rank has finished. */
void deadlock_check(void);

#endif
