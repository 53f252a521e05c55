/* The signals by which a user, a launcher or a batch system ends a job. */
#ifndef MARTLET_BASE_ENDING_SIGNALS_H
#define MARTLET_BASE_ENDING_SIGNALS_H

#include <signal.h>

/* One that is ignored, as under nohup, is left out. */
sigset_t ending_signals(void);

/* Such as "SIGINT". Safe in a signal's handler. */
const char *ending_signal_name(int number);

#endif
