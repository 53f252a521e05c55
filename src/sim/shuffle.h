/* Random orders that depend on a seed alone. */
#ifndef MARTLET_SIM_SHUFFLE_H
#define MARTLET_SIM_SHUFFLE_H

#include <Random123/philox.h>

typedef enum { SHUFFLE_PLACEMENT, SHUFFLE_RING } shuffle_purpose;

/* The numbers from 0 up to `count`, by the inside-out method of Fisher and Yates. */
static inline void shuffle(int32_t *order, int32_t count, uint32_t seed, shuffle_purpose purpose)
{
    for (int32_t i = 0; i < count; i++) {
        philox2x32_ctr_t counter = {{(uint32_t)i, purpose}};
        philox2x32_ctr_t bits = philox2x32(counter, (philox2x32_key_t){{seed}});
        uint64_t other = ((uint64_t)bits.v[0] << 32 | bits.v[1]) % ((uint64_t)i + 1);
        order[i] = order[other];
        order[other] = i;
    }
}

#endif
