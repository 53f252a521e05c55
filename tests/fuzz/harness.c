#include "fuzz/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

_Noreturn void harness_fail(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: %s does not hold; the last message was \"%s\"\n", file, line, condition, martlet_message());
    abort();
}

bool accepted(martlet_status status)
{
    REQUIRE(status == MARTLET_OK || (status == MARTLET_BAD_INPUT && *martlet_message()));
    status_set_message("%s", "");
    return status == MARTLET_OK;
}

char *input_as_text(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    REQUIRE(text);
    return text;
}

const char *input_as_file(const uint8_t *data, size_t size)
{
    static int descriptor;
    static char path[32];
    if (!*path) {
        descriptor = memfd_create("input", MFD_CLOEXEC);
        snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    }
    REQUIRE(pwrite(descriptor, data, size, 0) == (ssize_t)size && ftruncate(descriptor, (off_t)size) == 0);
    return path;
}
