/* The ranks' stacks, in one mapping. */
#ifndef MARTLET_SIM_ENGINE_STACKS_H
#define MARTLET_SIM_ENGINE_STACKS_H

#include "sim/engine/context.h"

#include <stdbool.h>
#include <stdint.h>

/* With 0 bytes, each gets 8 MiB, or less if they are very many. */
void stacks_open(int32_t ranks, int64_t bytes);
void stacks_close(void);

stack_span stacks_of(int32_t rank);
int64_t stacks_size(void);

/* Whether a fault at this address means that the rank ran off its stack. */
bool stacks_overflowed_at(int32_t rank, const void *address);

/* A rank that ran off its stack with no fault, into another's, or else -1. */
int32_t stacks_find_silent_overflow(void);

#endif
