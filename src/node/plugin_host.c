/* Part of every plug-in, which links no library of Martlet's: its messages go to whichever one loaded it. */
#include "base/status.h"

const char *(*martlet_plugin_host)(void); /* set by plugin_load */

const char *martlet_message(void)
{
    return martlet_plugin_host();
}
