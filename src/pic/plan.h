/* Everything that is settled before a run allocates its plasma: the tiles, their owners, and whether it can run. */
#ifndef MARTLET_PIC_PLAN_H
#define MARTLET_PIC_PLAN_H

#include "node/memory_fit.h"
#include "pic/kernels.h"

typedef struct {
    /* Set by the caller. */
    MPI_Comm comm;
    const pic_deck *deck;
    pic_backend backend;
    int guard; /* if it is to be wider than the deck needs */

    pic_tiling tiling;
    pic_sampler *sampler;
    pic_rulebook rulebook;
    pic_partition partition;
    pic_domain domain;
    census_peaks peaks; /* over all ranks */
    double particles;   /* likewise; an estimate where densities vary */
    double own_bytes;   /* the most that this rank will allocate */
} pic_plan;

/*
 * Collective. Refuses a run that is unstable, or that will not fit on the nodes; `node` may be NULL to skip the latter.
 * The plan must stay at its address, and be destroyed even on failure.
 */
martlet_status pic_plan_create(pic_plan *plan, const compute_node *node);
void pic_plan_destroy(pic_plan *plan);

/* A run changes two things: where its window is, and the partition. The domain must then be made again. */
void pic_plan_turn(pic_plan *plan, int64_t turns);
martlet_status pic_plan_make_domain(pic_plan *plan);

#endif
