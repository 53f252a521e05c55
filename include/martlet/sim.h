/* For programs built with martlet cc, which defines MARTLET_SIM. Under a real MPI the call does nothing. */
#ifndef MARTLET_SIM_H
#define MARTLET_SIM_H

#ifdef __cplusplus
extern "C" {
#endif

#ifdef MARTLET_SIM
/* The calling rank computes for so many simulated seconds. This counts under every --compute, and is not scaled. */
__attribute__((visibility("default"))) void martlet_sim_compute(double seconds);
#else
#define martlet_sim_compute(seconds) ((void)(seconds))
#endif

#ifdef __cplusplus
}
#endif

#endif
