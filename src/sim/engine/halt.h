/* Ending a simulation from any depth, on any rank's stack. */
#ifndef MARTLET_SIM_ENGINE_HALT_H
#define MARTLET_SIM_ENGINE_HALT_H

#include "base/memory.h"

#include <stddef.h>

/* Runs `work`, and returns 0, or the exit status that it was halted with. The message is then set. */
int halt_catch(void (*work)(void));

/* Nothing is unwound: the ranks' own memory is left to the end of the process. */
_Noreturn void halt(int exit_status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* With the message that the failure has set. */
void halt_on_failure(martlet_status status);

/* realloc, which halts if memory has run out. */
void *reallocate_or_halt(void *block, size_t bytes);
/* calloc, likewise. */
void *zeros_or_halt(size_t count, size_t size);
/* memory_block_create, likewise. Returns the data, of which a large block's untouched parts take no memory. */
void *block_or_halt(size_t count, size_t size, memory_block *block);

#endif
