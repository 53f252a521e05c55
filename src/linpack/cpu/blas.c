/* What can be learnt of the linked CBLAS. */
#include "linpack/cpu/cpu_kernels.h"

#include <cblas.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#ifdef OPENBLAS_VERSION
const char *linked_blas_name(void)
{
    return openblas_get_config();
}

long linked_blas_most_callers(void)
{
    static const char key[] = "MAX_THREADS=";
    const char *limit = strstr(openblas_get_config(), key);
    return limit ? strtol(limit + strlen(key), NULL, 10) : 1; /* a serial build may have no locks */
}

/* Its pthreads build would otherwise start a team under each of our threads. */
int blas_set_threads(int threads)
{
    int before = openblas_get_parallel() == OPENBLAS_THREAD ? openblas_get_num_threads() : 0;
    if (before > 0 && threads > 0 && threads != before)
        openblas_set_num_threads(threads);
    return before;
}
#else
const char *linked_blas_name(void)
{
    return "CBLAS";
}

long linked_blas_most_callers(void)
{
    return LONG_MAX;
}

int blas_set_threads(int threads)
{
    (void)threads;
    return 0;
}
#endif
