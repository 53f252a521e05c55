/* martlet linpack --machine FILE --dry-run: the ranks for each kind of node, and the host file that starts them. */
#ifndef MARTLET_CLI_LINPACK_HOSTS_H
#define MARTLET_CLI_LINPACK_HOSTS_H

#include "cli/linpack_options.h"

/* Collective. The root prints, writes and records. */
martlet_status linpack_plan_hosts(const invocation *call, const linpack_settings *settings, const lu_suite *suite);

#endif
