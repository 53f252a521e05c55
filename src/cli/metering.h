/* What the commands that meter a run share: their --machine option, and a workload's meter. */
#ifndef MARTLET_CLI_METERING_H
#define MARTLET_CLI_METERING_H

#include "cli/script_input.h"
#include "energy/job_meter.h"

/* Starts as zeros. */
typedef struct {
    machine_file *machine; /* NULL without --machine */
    script_input own_input;
    const script_input *input;
    bool is_open, has_explained;
    job_meter job;
} run_metering;

/* Collective. `--set` goes to the machine file, unless the command has a deck. To be closed even on failure. */
martlet_status metering_read_machine(const invocation *call, bool has_deck, run_metering *metering);

/* The same, and starts a workload's meter. */
martlet_status metering_open(const invocation *call, bool has_deck, run_metering *metering);
void metering_close(run_metering *metering);

/* Collective, after a run. The first doubtful reading is explained. */
void metering_total(const invocation *call, run_metering *metering, double seconds, energy_reading *total);

/* The machine file for a record's input, or null. */
json_t *metering_machine_json(const run_metering *metering);

#endif
