/* The standard streams are shared by all ranks, so no rank may close them, or lend them its own memory. */
#include "sim/linked/hooks.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>

static bool is_shared(const FILE *stream)
{
    return stream == stdin || stream == stdout || stream == stderr;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter): the C library's
STAND_IN int fclose(FILE *stream)
{
    return is_shared(stream) ? fflush(stream) : ((int (*)(FILE *))dlsym(RTLD_NEXT, "fclose"))(stream);
}

STAND_IN int setvbuf(FILE *stream, char *buffer, int mode, size_t bytes)
{
    __typeof__(setvbuf) *real = (__typeof__(real))dlsym(RTLD_NEXT, "setvbuf");
    return real(stream, is_shared(stream) ? NULL : buffer, mode, bytes);
}

STAND_IN void setbuf(FILE *stream, char *buffer)
{
    setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, BUFSIZ);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
