/*
 * A rank's parallel regions run on one thread, and nothing may undo that. They then need no critical sections, whose
 * lock all ranks would share.
 */
#include "sim/linked/hooks.h"

void omp_set_max_active_levels(int levels);
void omp_set_nested(int nested);
void omp_set_num_threads(int threads);
void GOMP_critical_start(void);
void GOMP_critical_end(void);

STAND_IN void omp_set_max_active_levels(int levels)
{
    (void)levels;
}

STAND_IN void omp_set_nested(int nested)
{
    (void)nested;
}

/* So omp_get_max_threads stays true, for programs that divide their work by it. */
STAND_IN void omp_set_num_threads(int threads)
{
    (void)threads;
}

STAND_IN void GOMP_critical_start(void)
{
}

STAND_IN void GOMP_critical_end(void)
{
}
