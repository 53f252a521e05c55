/* What a machine file must satisfy as a whole, and the values that follow from those that it gives. */
#ifndef MARTLET_NODE_MACHINE_RULES_H
#define MARTLET_NODE_MACHINE_RULES_H

#include "node/machine.h"

martlet_status machine_complete(const lua_script *script, machine_file *machine);

/* `nodes` is 0 if the file gives none, and then becomes what the network has room for, if that is fixed. */
martlet_status machine_complete_network(const lua_script *script, machine_network *network, int64_t *nodes);

#endif
