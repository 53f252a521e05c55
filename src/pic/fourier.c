/*
 * KISS FFT takes n p operations for a prime factor p. So a length with large ones is transformed by Bluestein's method:
 * 2 j k = j^2 + k^2 - (k - j)^2 makes the transform a convolution with a chirp, which can be padded to any length.
 */
#include "pic/fourier.h"

#include "base/memory.h"

#include <kiss_fft.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Where the two methods take about the same time. */
enum { MOST_SUM_OF_FACTORS = 30, LONGEST = 1 << 29 };

static int64_t padded_length(int64_t length)
{
    int64_t rest = length;
    int64_t sum = 0; /* of the factors that have no butterfly of their own */
    for (int factor = 2; factor <= MOST_SUM_OF_FACTORS; factor++)
        for (; rest % factor == 0; rest /= factor)
            sum += factor > 5 ? factor : 0;
    bool is_smooth = rest == 1 && sum <= MOST_SUM_OF_FACTORS;
    return is_smooth || length > LONGEST ? 0 : kiss_fft_next_fast_size((int)(2 * length - 1));
}

static void run(kiss_fft_cfg way, const float complex *from, float complex *to)
{
    kiss_fft(way, (const kiss_fft_cpx *)from, (kiss_fft_cpx *)to);
}

static martlet_status prepare_convolution(fourier_plan *plan)
{
    MARTLET_TRY(MEMORY_NEW(plan->chirp, plan->length + 3 * plan->padded));
    plan->filter = plan->chirp + plan->length;
    plan->signal = plan->filter + plan->padded;
    plan->spectrum = plan->signal + plan->padded;
    for (int64_t k = 0; k < plan->length; k++) {
        double complex chirp = cexp(-M_PI * I * (double)(k * k % (2 * plan->length)) / (double)plan->length);
        plan->chirp[k] = (float complex)chirp;
        plan->signal[k] = plan->signal[k > 0 ? plan->padded - k : 0] =
            (float complex)(conj(chirp) / (double)plan->padded);
    }
    run(plan->forwards, plan->signal, plan->filter);
    return MARTLET_OK;
}

martlet_status fourier_plan_create(int64_t length, fourier_plan *plan)
{
    *plan = (fourier_plan){length, padded_length(length)};
    int points = (int)(plan->padded ? plan->padded : length);
    plan->forwards = kiss_fft_alloc(points, false, NULL, NULL);
    plan->backwards = kiss_fft_alloc(points, true, NULL, NULL);
    if (!plan->forwards || !plan->backwards)
        return MARTLET_FAIL(MARTLET_FAILED, "out of memory for a Fourier transform");
    return plan->padded ? prepare_convolution(plan) : MARTLET_OK;
}

void fourier_plan_destroy(fourier_plan *plan)
{
    kiss_fft_free(plan->forwards);
    kiss_fft_free(plan->backwards);
    free(plan->chirp);
}

double fourier_plan_bytes(int64_t length)
{
    int64_t padded = padded_length(length);
    return (double)(padded ? length + 5 * padded : 2 * length) * sizeof(float complex);
}

/* The way back is the way forwards, between two conjugations. */
void fourier_transform(const fourier_plan *plan, bool backwards, const float complex *from, float complex *to)
{
    if (!plan->padded) {
        run(backwards ? plan->backwards : plan->forwards, from, to);
        return;
    }
    for (int64_t k = 0; k < plan->length; k++)
        plan->signal[k] = (backwards ? conjf(from[k]) : from[k]) * plan->chirp[k];
    memset(plan->signal + plan->length, 0, (plan->padded - plan->length) * sizeof *plan->signal);
    run(plan->forwards, plan->signal, plan->spectrum);
    for (int64_t k = 0; k < plan->padded; k++)
        plan->spectrum[k] *= plan->filter[k];
    run(plan->backwards, plan->spectrum, plan->signal);
    for (int64_t k = 0; k < plan->length; k++) {
        float complex value = plan->signal[k] * plan->chirp[k];
        to[k] = backwards ? conjf(value) : value;
    }
}
