#include "sim/engine/halt.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static sigjmp_buf way_out;
static int halted_with;

int halt_catch(void (*work)(void))
{
    halted_with = 0;
    status_set_message("%s", "");
    if (sigsetjmp(way_out, 1) == 0)
        work();
    return halted_with;
}

_Noreturn void halt(int exit_status, const char *format, ...)
{
    static char message[STATUS_MESSAGE_BYTES]; /* a rank's stack may be small */
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): misled where a file is built for two targets
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    status_set_message("%s", message);
    halted_with = exit_status % 256 == 0 ? MARTLET_FAILED : exit_status & 255;
    siglongjmp(way_out, 1);
}

void halt_on_failure(martlet_status status)
{
    if (status != MARTLET_OK)
        halt((int)status, "%s", martlet_message());
}

static void *checked(void *block, double bytes)
{
    if (!block && bytes > 0)
        halt(MARTLET_FAILED, "out of memory: the simulator could not get %.0f more bytes", bytes);
    return block;
}

void *reallocate_or_halt(void *block, size_t bytes)
{
    return checked(realloc(block, bytes), (double)bytes);
}

void *zeros_or_halt(size_t count, size_t size)
{
    return checked(calloc(count, size), (double)count * (double)size);
}

void *block_or_halt(size_t count, size_t size, memory_block *block)
{
    halt_on_failure(memory_block_create((int64_t)(count * size), block));
    return block->data;
}
