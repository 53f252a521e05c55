/* Linked with --wrap=omp_get_wtime, so that a rank can seem so many times slower than it is. */
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses the names */
double __real_omp_get_wtime(void);
double __wrap_omp_get_wtime(void);

double __wrap_omp_get_wtime(void)
{
    const char *slowness = getenv("STAND_IN_SLOWNESS");
    return __real_omp_get_wtime() * (slowness ? strtod(slowness, NULL) : 1);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
