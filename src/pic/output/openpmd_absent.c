/* openpmd.h, in a build that has no HDF5. */
#include "pic/output/openpmd.h"

void openpmd_prepare(void)
{
}

martlet_status openpmd_check(const pic_deck *deck)
{
    if (!deck->openpmd.line)
        return MARTLET_OK;
    return SCRIPT_REFUSE(deck->script, deck->openpmd.line, NULL,
                         "openpmd: this Martlet was built without HDF5. Remove the section, or build Martlet where a "
                         "parallel HDF5 is installed");
}

martlet_status openpmd_write(pic_simulation *simulation, const char *folder)
{
    (void)folder;
    return openpmd_check(simulation->plan->deck);
}
