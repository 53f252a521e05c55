/* What a machine file must satisfy as a whole, and the values that follow from those that it gives. */
#ifndef MARTLET_NODE_MACHINE_RULES_H
#define MARTLET_NODE_MACHINE_RULES_H

#include "node/machine.h"

martlet_status machine_complete(const lua_script *script, machine_file *machine);

/* Each list ends with NULL. */
extern const char *const collective_names[COLLECTIVE_COUNT + 1], *const algorithm_names[ALGORITHM_COUNT + 1];

#endif
