/* Raising a failure and passing it up. */
#ifndef MARTLET_BASE_STATUS_H
#define MARTLET_BASE_STATUS_H

#include "martlet/status.h"

enum { STATUS_MESSAGE_BYTES = 1024 };

/* The arguments may include martlet_message(), to put context around the previous message. */
void status_set_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define MARTLET_FAIL(status, ...) (status_set_message(__VA_ARGS__), (status))

#define MARTLET_TRY(call)              \
    do {                               \
        martlet_status tried = (call); \
        if (tried != MARTLET_OK)       \
            return tried;              \
    } while (0)

/* Puts "place: " before the message of a failure, and passes the status on. */
martlet_status status_at(const char *place, martlet_status status);

#endif
