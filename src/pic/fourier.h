/* Discrete Fourier transforms of any length, in n log n operations. Neither way is scaled. */
#ifndef MARTLET_PIC_FOURIER_H
#define MARTLET_PIC_FOURIER_H

#include "base/status.h"

#include <complex.h>
#include <stdbool.h>
#include <stdint.h>

/* Starts as zeros. */
typedef struct {
    int64_t length, padded; /* the second is 0 if the length is transformed as it is */
    struct kiss_fft_state *forwards, *backwards;
    float complex *chirp, *filter, *signal, *spectrum;
} fourier_plan;

/* Destroy it even on failure. */
martlet_status fourier_plan_create(int64_t length, fourier_plan *plan);
void fourier_plan_destroy(fourier_plan *plan);
double fourier_plan_bytes(int64_t length);

/* The two arrays must be apart. */
void fourier_transform(const fourier_plan *plan, bool backwards, const float complex *from, float complex *to);

#endif
