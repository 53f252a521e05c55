/* Many x86 cores take a hundred cycles over a denormal number, and the front of a wave leaves a trail of them. */
#ifndef MARTLET_NODE_DENORMALS_H
#define MARTLET_NODE_DENORMALS_H

#if defined(__x86_64__)
#include <pmmintrin.h>

/* Treats them as zero on this thread. Returns what denormals_restore takes. */
static inline unsigned denormals_flush(void)
{
    unsigned before = _mm_getcsr();
    _mm_setcsr(before | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    return before;
}

static inline void denormals_restore(unsigned before)
{
    _mm_setcsr(before);
}
#else
static inline unsigned denormals_flush(void)
{
    return 0;
}

static inline void denormals_restore(unsigned before)
{
    (void)before;
}
#endif

#endif
