/* One pass over a rank's tiles, with its messages hidden behind the interior. */
#ifndef MARTLET_PIC_EXCHANGE_H
#define MARTLET_PIC_EXCHANGE_H

#include "pic/kernels.h"

#include <mpi.h>

typedef struct peer_link peer_link;

typedef struct {
    MPI_Comm comm;
    pic_backend backend;
    const pic_domain *domain;
    pic_state *state;
    peer_link *links;
    int64_t passes;
} pic_exchange;

/* The first four members must be set. It must be closed even on failure. */
martlet_status exchange_open(pic_exchange *exchange);
void exchange_close(pic_exchange *exchange);

/* Collective among neighbours. Numbers the pass, and returns with the device idle and every message delivered. */
void exchange_run_pass(pic_exchange *exchange, pic_pass pass);

#endif
