/* martlet sim: runs an MPI program, or a pattern, on a simulated machine. */
#include "base/output_file.h"
#include "cli/machine_input.h"
#include "cli/sim_summary.h"
#include "node/memory_limit.h"
#include "node/message.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_LOG_SECONDS = 10, MOST_LOG_SECONDS = 300, LEAST_FREE_BYTES = 128 << 20 };
static const double look_seconds = 0.1;

typedef struct {
    const invocation *call;
    double began, next_look, next_log;
    output_file ranks, links;
} sim_run;

static double host_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Nobody knows how long a program will run, and it may be printing, so progress is an occasional line. */
static martlet_status on_progress(void *context, sim_progress so_far)
{
    sim_run *run = context;
    double seconds = host_seconds() - run->began;
    if (seconds < run->next_look)
        return MARTLET_OK;
    run->next_look = seconds + look_seconds;
    if (seconds >= run->next_log) {
        command_note(run->call, "Simulated %s and %.3g million packet hops, in %s",
                     units_format_prefixed(so_far.seconds, 3, "s").text, (double)so_far.packet_hops * 1e-6,
                     units_format_seconds(seconds).text);
        run->next_log = seconds + fmin(seconds, MOST_LOG_SECONDS);
    }
    memory_limit room = memory_limit_shared("/proc", "/sys");
    if (room.bytes < LEAST_FREE_BYTES)
        return MARTLET_FAIL(
            MARTLET_FAILED,
            "stopped at %s, with too little memory left (%s); try fewer ranks, --no-data or --model flow",
            units_format_bytes(memory_high_water("/proc")).text, room.source);
    return MARTLET_OK;
}

static martlet_status write_rank(void *context, int32_t rank, int32_t node, const double seconds[TIME_KINDS])
{
    FILE *file = ((sim_run *)context)->ranks.file;
    fprintf(file, "%d,%d", rank, node);
    for (int kind = 0; kind < TIME_KINDS; kind++)
        fprintf(file, ",%.12g", seconds[kind]);
    fputc('\n', file);
    return MARTLET_OK;
}

static martlet_status write_link(void *context, const link_load *link)
{
    fprintf(((sim_run *)context)->links.file, "\"%s\",\"%s\",%.12g\n", link->from.text, link->to.text,
            link->busy_seconds);
    return MARTLET_OK;
}

static martlet_status open_tables(sim_run *run, const char *folder, sim_observer *observer)
{
    MARTLET_TRY(output_file_open(folder, "ranks", &run->ranks));
    MARTLET_TRY(output_file_open(folder, "links", &run->links));
    if (*run->ranks.earlier || *run->links.earlier)
        command_note(run->call, "An earlier run's tables are now %s %s", run->ranks.earlier, run->links.earlier);
    fputs("rank,node", run->ranks.file);
    for (int kind = 0; kind < TIME_KINDS; kind++)
        fprintf(run->ranks.file, ",%s_seconds", time_kind_names[kind]);
    fputs("\n", run->ranks.file);
    fputs("from,to,busy_seconds\n", run->links.file);
    observer->rank = write_rank;
    observer->link = write_link;
    return MARTLET_OK;
}

/* The program may change the folder, and the record's path is from the one that the user was in. */
static int run_and_return(const sim_request *request, sim_result *result)
{
    char *folder = get_current_dir_name();
    int exit_status = simulation_run_job(request, result);
    if (folder && chdir(folder) != 0 && exit_status == 0)
        exit_status = (int)MARTLET_FAIL(MARTLET_FAILED, "the working folder %s has gone", folder);
    free(folder);
    return exit_status;
}

static martlet_status simulate(sim_run *run, sim_settings *settings)
{
    const invocation *call = run->call;
    machine_file machine;
    sim_request request;
    MARTLET_TRY(machine_input_read(call->script, call, call->operand, &machine));
    MARTLET_TRY(sim_options_to_request(call, settings, &machine, &request));
    request.observer = (sim_observer){on_progress, .context = run};
    if (settings->out)
        MARTLET_TRY(open_tables(run, settings->out, &request.observer));
    sim_result result;
    *call->exit_status = run_and_return(&request, &result);
    fflush(stdout);
    if (*call->exit_status != 0)
        return MARTLET_FAILED;
    double wall_seconds = host_seconds() - run->began;
    sim_print_result(&request.job, &result, wall_seconds);
    json_t *record = sim_record(call, settings, &request.job, &result, wall_seconds);
    martlet_status status = command_save(call, record);
    json_decref(record);
    return status;
}

static martlet_status run_sim(const invocation *call, void *settings)
{
    if (!call->operand)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "name a machine file; --help shows the usage");
    if (call->world != MPI_COMM_NULL && comm_size(call->world) > 1)
        return MARTLET_FAIL(MARTLET_BAD_INPUT,
                            "this version simulates in one process; give the simulated ranks with -n");
    sim_run run = {call, host_seconds(), look_seconds, FIRST_LOG_SECONDS};
    martlet_status status = simulate(&run, settings);
    free(((sim_settings *)settings)->placement.node_of_rank);
    return output_file_close(&run.links, output_file_close(&run.ranks, status));
}

const command sim_command = {
    .name = "sim",
    .summary = "Run an MPI program on a simulated machine",
    .operand = "MACHINE",
    .examples = "  martlet cc app.c -o app && martlet sim examples/machines/torus.lua -n 512 -- ./app\n"
                "  martlet sim examples/machines/torus.lua --set x=16 --pattern bruck --bytes 1KiB\n",
    .options = sim_options,
    .settings_bytes = sizeof(sim_settings),
    .takes_program = true,
    .takes_set = true,
    .takes_no_threads = true,
    .run = run_sim,
};
