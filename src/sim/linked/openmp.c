/*
 * A rank's parallel regions run on one thread, and nothing may undo that. They then need no critical sections, whose
 * lock all ranks would share.
 */
#include "sim/linked/hooks.h"

void omp_set_max_active_levels(int levels);
void omp_set_nested(int nested);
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

STAND_IN void GOMP_critical_start(void)
{
}

STAND_IN void GOMP_critical_end(void)
{
}
