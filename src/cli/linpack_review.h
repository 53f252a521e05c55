/* Looking over a suite before any of it runs. A refusal names the line of the HPL.dat that asked for too much. */
#ifndef MARTLET_CLI_LINPACK_REVIEW_H
#define MARTLET_CLI_LINPACK_REVIEW_H

#include "cli/command.h"
#include "linpack/plan.h"

martlet_status review_grids(const invocation *call, const lu_suite *suite);

/* These are collective. */
martlet_status review_output(const invocation *call, const lu_suite *suite);
martlet_status review_memory(const invocation *call, const lu_job *job, const lu_suite *suite);
void review_print_plan(const invocation *call, const lu_job *job, const lu_suite *suite);

#endif
