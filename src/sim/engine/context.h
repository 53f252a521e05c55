/* Coroutines, by Boost.Context. */
#ifndef MARTLET_SIM_ENGINE_CONTEXT_H
#define MARTLET_SIM_ENGINE_CONTEXT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    char *bottom;
    size_t bytes;
} stack_span;

/* `entry` must not return. */
void *context_create(stack_span stack, void (*entry)(void));

/* Runs a context until it yields, and returns where it then left off. */
void *context_resume(void *context, stack_span stack);
void context_yield(void);

#ifdef __cplusplus
}
#endif

#endif
