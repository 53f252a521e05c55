/* The one cell of particles that a quiet start repeats everywhere. */
#ifndef MARTLET_PIC_QUIET_START_H
#define MARTLET_PIC_QUIET_START_H

#include "pic/momenta.h"

typedef struct {
    double position[3];
    thermal_draw thermal;
} quiet_particle;

/* Each coordinate takes each of `count` evenly spaced quantiles once. Release with free(). */
martlet_status quiet_cell_create(const momentum_law *law, int64_t count, quiet_particle **cell);

#endif
