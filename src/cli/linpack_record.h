/* Linpack's part of the run record. */
#ifndef MARTLET_CLI_LINPACK_RECORD_H
#define MARTLET_CLI_LINPACK_RECORD_H

#include "cli/linpack_ranks.h"
#include "energy/reading.h"
#include "linpack/benchmark.h"

/* Takes over `machine`. */
json_t *linpack_record_create(const invocation *call, const lu_suite *suite, const linpack_ranks *ranks,
                              json_t *machine);
void linpack_record_add(json_t *record, const lu_result *result, const energy_reading *energy);

json_t *linpack_schedule_json(bool is_plain);
json_t *linpack_losses_json(const lu_account *account);

#endif
