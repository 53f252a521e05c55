/* Preloaded, so that MPI's modules are still there to be named when leaks are reported. */
#include <dlfcn.h>

int dlclose(void *handle) // NOLINT(readability-inconsistent-declaration-parameter-name)
{
    (void)handle;
    return 0;
}
