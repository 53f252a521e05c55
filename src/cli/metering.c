#include "cli/metering.h"

#include "base/memory.h"
#include "cli/energy_text.h"
#include "cli/machine_input.h"
#include "node/message.h"

#include <math.h>
#include <stdlib.h>

martlet_status metering_read_machine(const invocation *call, bool has_deck, run_metering *metering)
{
    if (!call->machine_path && !has_deck && call->script->source.setting_count > 0)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "--set changes a machine file's params, so it needs --machine");
    if (!call->machine_path)
        return MARTLET_OK;
    script_input *input = has_deck ? &metering->own_input : call->script;
    metering->input = input;
    MARTLET_TRY(message_agree(call->world, MEMORY_NEW(metering->machine, 1)));
    MARTLET_TRY(machine_input_read(input, call, call->machine_path, metering->machine));
    return status_at(call->machine_path, modelled_check(metering->machine));
}

martlet_status metering_open(const invocation *call, bool has_deck, run_metering *metering)
{
    MARTLET_TRY(metering_read_machine(call, has_deck, metering));
    metering->is_open = true;
    return job_meter_open(call->world, metering->machine, &metering->job);
}

void metering_close(run_metering *metering)
{
    if (metering->is_open)
        job_meter_close(&metering->job);
    free(metering->machine);
    free(metering->own_input.text);
}

void metering_total(const invocation *call, run_metering *metering, double seconds, energy_reading *total)
{
    job_meter_total(&metering->job, seconds, total);
    if (!call->is_root || metering->has_explained)
        return;
    energy_explain(call, total);
    metering->has_explained = isnan(total->joules) || total->is_partial || reading_is_coarse(total);
}

json_t *metering_machine_json(const run_metering *metering)
{
    return metering->machine ? script_input_json(metering->input) : json_null();
}
