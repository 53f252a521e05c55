#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[STATUS_MESSAGE_BYTES];

const char *martlet_message(void)
{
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
    memcpy(message, draft, strlen(draft) + 1);
}

martlet_status status_at(const char *place, martlet_status status)
{
    if (status != MARTLET_OK)
        status_set_message("%s: %s", place, message);
    return status;
}
