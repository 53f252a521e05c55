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

/* After a long jump out of a coroutine, which AddressSanitizer must be told of. */
void context_note_escape(void);

/* From now on, the running context calls these before and after each of its yields. */
typedef struct {
    void (*leave)(void), (*come_back)(void);
} context_hooks;

void context_set_hooks(const context_hooks *hooks);

#ifdef __cplusplus
}
#endif

#endif
