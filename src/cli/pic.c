/* martlet pic: reads a deck, plans it, and runs it. */
#include "base/record.h"
#include "cli/metering.h"
#include "cli/pic_summary.h"
#include "cli/pic_writer.h"
#include "cli/progress.h"
#include "cli/script_input.h"
#include "node/message.h"
#include "pic/gpu/gpu_kernels.h"
#include "pic/output/openpmd.h"

typedef struct {
    const char *out;
    bool restarts, has_figures;
} pic_settings;

typedef struct {
    const invocation *call;
    pic_settings *settings;
    pic_deck *deck;
    compute_node node;
    accelerator_set accelerators;
    pic_gpu_options gpu;
    pic_plan plan;
    pic_simulation simulation;
    run_metering metering;
    pic_writer writer;
    json_t *record; /* on the root alone */
} pic_run;

static martlet_status take_out(const char *text, void *settings)
{
    ((pic_settings *)settings)->out = text;
    return MARTLET_OK;
}

static martlet_status take_restart(const char *text, void *settings)
{
    (void)text;
    ((pic_settings *)settings)->restarts = true;
    return MARTLET_OK;
}

static martlet_status take_figures(const char *text, void *settings)
{
    (void)text;
    ((pic_settings *)settings)->has_figures = true;
    return MARTLET_OK;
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
    MARTLET_TRY(pic_writer_start(&run->writer, run->settings->restarts));
    if (call->is_root)
        pic_print_start(&run->simulation, run->settings->restarts);
    MARTLET_TRY(message_agree(call->world, command_flush(stdout)));
    progress_display display = {.rate_unit = "million advances a second", .work_per_unit = 1e6};
    pic_result result;
    run_observer observer = job_meter_observer(&run->metering.job, progress_observer(call, &display));
    MARTLET_TRY(simulation_run(&run->simulation, pic_writer_output(&run->writer), observer, &result));
    energy_reading energy;
    metering_total(call, &run->metering, result.seconds, &energy);
    double peak_bytes = peak_memory(run, 0).needed;
    if (call->is_root) {
        pic_print_result(call, &result, &energy, run->writer.folder);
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
    json_object_set_new(input, "devices", pic_announce_devices(run->call, run->deck, &run->accelerators));
    json_object_update_new(input, pic_plan_json(&run->plan, &run->node, memory));
    json_object_set_new(input, "machine", metering_machine_json(&run->metering));
    run->record = record_create("pic", run->node.description.host, input);
}

static martlet_status choose_backend(pic_run *run)
{
    const invocation *call = run->call;
    MARTLET_TRY(message_agree(call->world,
                              accelerator_set_open(&run->node, &call->devices, command_abort, &run->accelerators)));
    run->gpu = (pic_gpu_options){&run->accelerators, call->devices.without_cpu};
    run->plan.backend = pic_choose_backend(run->node.cpu, &run->gpu);
    return MARTLET_OK;
}

static martlet_status plan_and_simulate(pic_run *run)
{
    const invocation *call = run->call;
    script_input *input = call->script;
    MARTLET_TRY(metering_open(call, true, &run->metering));
    MARTLET_TRY(node_open(call->world, call->threads, &run->node));
    MARTLET_TRY(script_input_read(input, call, call->operand, DECK_LARGEST_FILE));
    MARTLET_TRY(message_agree(call->world, deck_open(&input->source, &run->deck)));
    MARTLET_TRY(openpmd_check(run->deck));
    run->deck->figures.line |= run->settings->has_figures;
    MARTLET_TRY(pic_writer_create(call, run->settings->out, &run->simulation, &run->writer));
    run->plan = (pic_plan){call->world, run->deck};
    MARTLET_TRY(choose_backend(run));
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
    martlet_status status = pic_writer_close(&run.writer, plan_and_simulate(&run));
    json_decref(run.record);
    simulation_close(&run.simulation);
    pic_plan_destroy(&run.plan);
    accelerator_set_close(&run.accelerators);
    deck_close(run.deck);
    metering_close(&run.metering);
    node_close(&run.node);
    return status;
}

const command pic_command = {
    .name = "pic",
    .operand = "DECK",
    .examples = "  martlet pic examples/pic/landau/deck.lua --out landau\n"
                "  mpirun -np 4 martlet pic deck.lua --set n=128 --figures\n",
    .options =
        (const command_option[]){
            {"out", "DIR", "folder for the output (default: the deck's name with .out)", take_out},
            {"restart", NULL, "go on from the newest whole checkpoint in that folder", take_restart},
            {"figures", NULL, "draw the energies, a field and phase space at the end", take_figures},
            {0},
        },
    .settings_bytes = sizeof(pic_settings),
    .is_workload = true,
    .has_dry_run = true,
    .uses_accelerators = true,
    .takes_machine = true,
    .before_mpi = openpmd_prepare,
    .run = run_pic,
};
