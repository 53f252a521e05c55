#include "node/guest.h"

void guest_arrive(thread_settings *found)
{
    sched_getaffinity(0, sizeof found->affinity, found->affinity);
    fegetenv(&found->arithmetic);
    fesetenv(FE_DFL_ENV);
    found->locale = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

void guest_leave(const thread_settings *found)
{
    freelocale(uselocale(found->locale));
    fesetenv(&found->arithmetic);
    sched_setaffinity(0, sizeof found->affinity, found->affinity);
}
