/* martlet pic: reads a deck, plans it, and runs it. */
#include "base/record.h"
#include "cli/metering.h"
#include "cli/pic_summary.h"
#include "cli/progress.h"
#include "cli/script_input.h"
#include "node/message.h"
#include "pic/cpu/cpu_kernels.h"
#include "pic/history.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *out;
} pic_settings;

typedef struct {
    const invocation *call;
    pic_settings *settings;
    pic_deck *deck;
    compute_node node;
    pic_plan plan;
    pic_simulation simulation;
    run_metering metering;
    /* On the root alone. */
    pic_history history;
    json_t *record;
} pic_run;

static martlet_status take_out(const char *text, void *settings)
{
    ((pic_settings *)settings)->out = text;
    return MARTLET_OK;
}

static martlet_status refuse_restart(const char *text, void *settings)
{
    (void)text, (void)settings;
    return MARTLET_FAIL(MARTLET_BAD_INPUT, "this version has no checkpoints to restart from");
}

/* Unless told, decks/landau.lua writes to ./landau.out. */
static martlet_status open_history(pic_run *run)
{
    const char *name = basename(run->call->operand);
    const char *extension = strrchr(name, '.');
    char folder[NAME_MAX + 8];
    snprintf(folder, sizeof folder, "%.*s.out",
             (int)(extension && extension > name ? (size_t)(extension - name) : strlen(name)), name);
    MARTLET_TRY(history_open(run->deck, run->settings->out ? run->settings->out : folder, &run->history));
    if (*run->history.earlier)
        command_note(run->call, "An earlier run's history is now %s.", run->history.earlier);
    return MARTLET_OK;
}

static martlet_status write_row(void *context, const pic_row *row)
{
    pic_run *run = context;
    return run->call->is_root ? history_write(&run->history, row) : MARTLET_OK;
}

/* Of the fullest node's processes, if this one is yet to allocate so many bytes. */
static memory_estimate peak_memory(const pic_run *run, double to_come)
{
    return memory_fit(&run->node, run->call->world, memory_high_water("/proc") + to_come, (memory_budget){.share = 1});
}

static martlet_status simulate(pic_run *run)
{
    const invocation *call = run->call;
    MARTLET_TRY(simulation_open(&run->plan, &run->simulation));
    MARTLET_TRY(message_agree(call->world, call->is_root ? open_history(run) : MARTLET_OK));
    if (call->is_root)
        pic_print_start(&run->simulation);
    progress_display display = {.rate_unit = "million advances a second", .work_per_unit = 1e6};
    pic_result result;
    run_observer observer = job_meter_observer(&run->metering.job, progress_observer(call, &display));
    MARTLET_TRY(simulation_run(&run->simulation, (row_sink){write_row, run}, observer, &result));
    energy_reading energy;
    metering_total(call, &run->metering, result.seconds, &energy);
    double peak_bytes = peak_memory(run, 0).needed;
    if (call->is_root) {
        pic_print_result(&result, &energy, run->history.path);
        record_add_result(run->record, result.seconds, pic_result_json(&result, &energy, &run->simulation, peak_bytes));
    }
    return MARTLET_OK;
}

static void announce_plan(pic_run *run)
{
    memory_estimate memory = peak_memory(run, run->plan.own_bytes);
    if (!run->call->is_root)
        return;
    pic_print_plan(run->call, &run->plan, &run->node, memory);
    json_t *input = script_input_json(run->call->script);
    json_object_update_new(input, pic_plan_json(&run->plan, &run->node, memory));
    json_object_set_new(input, "machine", metering_machine_json(&run->metering));
    run->record = record_create("pic", run->node.description.host, input);
}

static martlet_status plan_and_simulate(pic_run *run)
{
    const invocation *call = run->call;
    script_input *input = call->script;
    MARTLET_TRY(metering_open(call, true, &run->metering));
    MARTLET_TRY(node_open(call->world, call->threads, &run->node));
    MARTLET_TRY(script_input_read(input, call, call->operand, DECK_LARGEST_FILE));
    MARTLET_TRY(message_agree(call->world, deck_open(&input->source, &run->deck)));
    run->plan = (pic_plan){call->world, run->deck, {run->node.cpu, &pic_cpu_kernels}, .guard = 1};
    MARTLET_TRY(pic_plan_create(&run->plan, &run->node));
    announce_plan(run);
    if (!call->dry_run)
        MARTLET_TRY(simulate(run));
    return command_save(call, run->record);
}

static martlet_status run_pic(const invocation *call, void *settings)
{
    if (!call->operand)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "name a deck to run; --help shows the usage");
    pic_run run = {.call = call, .settings = settings, .node.neighbours = MPI_COMM_NULL};
    martlet_status status = plan_and_simulate(&run);
    if (status == MARTLET_OK)
        status = history_close(&run.history);
    else if (run.history.file)
        fclose(run.history.file);
    json_decref(run.record);
    simulation_close(&run.simulation);
    pic_plan_destroy(&run.plan);
    deck_close(run.deck);
    metering_close(&run.metering);
    node_close(&run.node);
    return status;
}

const command pic_command = {
    .name = "pic",
    .summary = "Simulate a plasma by the particle-in-cell method",
    .operand = "DECK",
    .examples = "  martlet pic examples/pic/landau/deck.lua --out landau\n"
                "  mpirun -np 4 martlet pic bench/thermal.lua --set case=hot\n",
    .options =
        (const command_option[]){
            {"out", "DIR", "folder for the output (default: the deck's name with .out)", take_out},
            {"restart", NULL, "not in this version", refuse_restart},
            {0},
        },
    .settings_bytes = sizeof(pic_settings),
    .is_workload = true,
    .takes_machine = true,
    .run = run_pic,
};
