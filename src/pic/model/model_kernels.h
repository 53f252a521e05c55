/* The plasma code's kernels for a model device: each only says what it would cost. */
#ifndef MARTLET_PIC_MODEL_KERNELS_H
#define MARTLET_PIC_MODEL_KERNELS_H

#include "pic/kernels.h"
#include "pic/model/workload.h"

/* One rank's share of its node. */
typedef struct {
    plasma_costs core;
    double collision, threads, bandwidth;
    const tile_load *loads; /* of all tiles */
} pic_costs;

/* On one core. */
static inline double pic_step_seconds(const pic_costs *costs, const tile_load *load)
{
    return costs->core.cell * load->cells + costs->core.particle * load->particles +
           costs->core.crossing * load->crossings + costs->collision * load->pairs;
}

/* A pass counts towards the step of its number. They move no tile, and write no file. */
extern const pic_kernels pic_model_kernels;

/* Due before the first pass. The costs must outlive the state. */
void pic_model_attach(pic_state *state, const pic_costs *costs);

#endif
