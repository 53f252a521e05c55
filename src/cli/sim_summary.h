/* A simulation's result, on standard output and in the record. */
#ifndef MARTLET_CLI_SIM_SUMMARY_H
#define MARTLET_CLI_SIM_SUMMARY_H

#include "cli/sim_options.h"

extern const char *const time_kind_names[TIME_KINDS];

void sim_print_result(const sim_job *job, const sim_result *result, double wall_seconds);

json_t *sim_record(const invocation *call, const sim_settings *settings, const sim_job *job, const sim_result *result,
                   double wall_seconds);

#endif
