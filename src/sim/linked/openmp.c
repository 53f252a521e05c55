/*
 * A parallel region has one thread unless the program names a number, on which its answer may depend. It then gets a
 * real team.
 */
#include "sim/linked/hooks.h"

int omp_get_num_procs(void);
int omp_get_thread_limit(void);
int omp_in_parallel(void);
void omp_set_num_threads(int threads);
void GOMP_critical_start(void);
void GOMP_critical_end(void);
/* Clang's call for a num_threads clause. */
void push_num_threads(void *place, int32_t thread, int32_t threads) __asm__("__kmpc_push_num_threads");

STAND_IN int omp_get_num_procs(void)
{
    return 1;
}

static int granted(int threads)
{
    int limit = omp_get_thread_limit();
    threads = threads < limit ? threads : limit;
    martlet_sim_check_team(threads);
    return threads;
}

/* So omp_get_max_threads stays true under OMP_THREAD_LIMIT, for programs that divide their work by it. */
STAND_IN void omp_set_num_threads(int threads)
{
    ORIGINAL(omp_set_num_threads)(granted(threads));
}

STAND_IN void push_num_threads(void *place, int32_t thread, int32_t threads)
{
    (void)place;
    (void)thread;
    granted(threads);
}

/* All ranks share GCC's lock. A thread that is alone leaves it be, and so may wait in MPI within the section. */
static void call_in_team(void (*_Atomic *found)(void), const char *name)
{
    if (!omp_in_parallel())
        return;
    void (*original)(void) = *found;
    if (!original)
        *found = original = (void (*)(void))dlsym(RTLD_NEXT, name);
    original();
}

STAND_IN void GOMP_critical_start(void)
{
    static void (*_Atomic found)(void);
    call_in_team(&found, __func__);
}

STAND_IN void GOMP_critical_end(void)
{
    static void (*_Atomic found)(void);
    call_in_team(&found, __func__);
}
