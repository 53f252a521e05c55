/* One turn of a wait loop: it spins while the wait is short, then offers the core to whoever shares it. */
#ifndef MARTLET_NODE_BACKOFF_H
#define MARTLET_NODE_BACKOFF_H

#include <sched.h>

static inline void back_off(int *turns)
{
    enum { SPINS = 256 };
    if (*turns >= SPINS) {
        sched_yield();
        return;
    }
    ++*turns;
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#endif
