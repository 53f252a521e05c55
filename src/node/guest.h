/* A thread that belongs to another program. Martlet works there in its own conditions, and then gives theirs back. */
#ifndef MARTLET_NODE_GUEST_H
#define MARTLET_NODE_GUEST_H

#include <fenv.h>
#include <locale.h>
#include <sched.h>

enum { GUEST_MOST_PROCESSORS = 8192 };

typedef struct {
    cpu_set_t affinity[GUEST_MOST_PROCESSORS / CPU_SETSIZE];
    fenv_t arithmetic;
    locale_t locale;
} thread_settings;

/* Gives this thread the C locale, and arithmetic that rounds to nearest, keeps denormals and traps nothing. */
void guest_arrive(thread_settings *found);
void guest_leave(const thread_settings *found);

#endif
