/* The ranks share the standard streams, but each may point them at files of its own. */
#include "sim/linked/hooks.h"

#include <stdio.h>
#include <unistd.h>

static bool is_shared(const FILE *stream)
{
    return stream == stdin || stream == stdout || stream == stderr;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter): the C library's
STAND_IN int dup2(int from, int to)
{
    martlet_sim_own_descriptor(to);
    return ORIGINAL(dup2)(from, to);
}

STAND_IN int close(int descriptor)
{
    martlet_sim_own_descriptor(descriptor);
    return ORIGINAL(close)(descriptor);
}

STAND_IN FILE *freopen(const char *path, const char *mode, FILE *stream)
{
    if (!path || !is_shared(stream))
        return ORIGINAL(freopen)(path, mode, stream);
    FILE *file = fopen(path, mode);
    if (!file)
        return NULL;
    fflush(stream);
    clearerr(stream);
    dup2(fileno(file), fileno(stream));
    ORIGINAL(fclose)(file);
    return stream;
}

STAND_IN FILE *freopen64(const char *path, const char *mode, FILE *stream)
{
    return freopen(path, mode, stream);
}

STAND_IN int fclose(FILE *stream)
{
    if (!is_shared(stream))
        return ORIGINAL(fclose)(stream);
    int status = fflush(stream);
    freopen("/dev/null", "r+", stream);
    return status;
}

/* The buffer is declined, since it may be among globals that are away when the stream is flushed. */
STAND_IN int setvbuf(FILE *stream, char *buffer, int mode, size_t bytes)
{
    (void)buffer;
    return ORIGINAL(setvbuf)(stream, NULL, mode, bytes);
}

STAND_IN void setbuf(FILE *stream, char *buffer)
{
    setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, BUFSIZ);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)

/* std::ios::sync_with_stdio. C++'s streams stay in step with C's, and so hold no text of one rank's. */
bool sync_with_stdio(bool is_wanted) __asm__("_ZNSt8ios_base15sync_with_stdioEb");

STAND_IN bool sync_with_stdio(bool is_wanted)
{
    (void)is_wanted;
    return true;
}
