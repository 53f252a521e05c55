/* Counts a rank's threads, of which none may run while its globals are away. */
#include "sim/linked/hooks.h"

#include <pthread.h>
#include <threads.h>

static int count_if_done(int failure, int change)
{
    if (!failure)
        martlet_sim_count_threads(change);
    return failure;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's
STAND_IN int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument)
{
    return count_if_done(ORIGINAL(pthread_create)(thread, attributes, body, argument), 1);
}

STAND_IN int pthread_join(pthread_t thread, void **result)
{
    return count_if_done(ORIGINAL(pthread_join)(thread, result), -1);
}

STAND_IN int thrd_create(thrd_t *thread, thrd_start_t body, void *argument)
{
    return count_if_done(ORIGINAL(thrd_create)(thread, body, argument), 1);
}

STAND_IN int thrd_join(thrd_t thread, int *result)
{
    return count_if_done(ORIGINAL(thrd_join)(thread, result), -1);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

/* std::thread's. They throw if they fail. */
#define START_THREAD "_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE"
#define JOIN_THREAD "_ZNSt6thread4joinEv"

void start_thread(void *thread, void *state, void (*dependency)(void)) __asm__(START_THREAD);
void join_thread(void *thread) __asm__(JOIN_THREAD);

STAND_IN void start_thread(void *thread, void *state, void (*dependency)(void))
{
    ((__typeof__(start_thread) *)dlsym(RTLD_NEXT, START_THREAD))(thread, state, dependency);
    martlet_sim_count_threads(1);
}

STAND_IN void join_thread(void *thread)
{
    ((__typeof__(join_thread) *)dlsym(RTLD_NEXT, JOIN_THREAD))(thread);
    martlet_sim_count_threads(-1);
}
