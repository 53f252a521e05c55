#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Each public library and plug-in has a copy of this file. All write to the buffer of whichever the program finds. */
__attribute__((weak)) const char *martlet_message(void)
{
    static _Thread_local char message[STATUS_MESSAGE_BYTES];
    return message;
}

void status_set_message(const char *format, ...)
{
    char draft[STATUS_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): misled where a file is built for two targets
    vsnprintf(draft, sizeof draft, format, arguments);
    va_end(arguments);
    memcpy((char *)martlet_message(), draft, strlen(draft) + 1);
}

martlet_status status_at(const char *place, martlet_status status)
{
    if (status != MARTLET_OK)
        status_set_message("%s: %s", place, martlet_message());
    return status;
}
