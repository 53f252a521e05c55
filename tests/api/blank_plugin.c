/* A plug-in whose table the test fills in. */
#include "node/plugin.h"

plugin_table martlet_plugin = {PLUGIN_ABI};
