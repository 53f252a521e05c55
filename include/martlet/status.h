/* How every Martlet call reports failure: a code, and a message kept for the calling thread. */
#ifndef MARTLET_STATUS_H
#define MARTLET_STATUS_H

#ifdef __cplusplus
extern "C" {
#endif

/* The first three are the command line's exit statuses. Only a solver gives the last. */
typedef enum { MARTLET_OK = 0, MARTLET_FAILED = 1, MARTLET_BAD_INPUT = 2, MARTLET_SINGULAR = 3 } martlet_status;

/* Why this thread's latest failing call failed. Valid until its next one. */
const char *martlet_message(void);

#ifdef __cplusplus
}
#endif

#endif
