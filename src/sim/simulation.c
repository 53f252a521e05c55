#include "sim/simulation.h"

#include "base/arith.h"
#include "sim/engine/agenda.h"
#include "sim/engine/crash.h"
#include "sim/engine/globals.h"
#include "sim/engine/halt.h"
#include "sim/engine/ranks.h"
#include "sim/mpi/library.h"
#include "sim/patterns.h"
#include "sim/program/modules.h"
#include "sim/program/process.h"
#include "sim/transport/deadlock.h"
#include "sim/transport/protocol.h"
#include "sim/transport/wire.h"

enum { TICKS_BETWEEN_REPORTS = 16 };

static const sim_request *asked;
static sim_result *answer;

static void heed(martlet_status status)
{
    if (status != MARTLET_OK)
        halt((int)status, "%s", martlet_message());
}

static void prepare_program(void)
{
    static const char *const pattern_arguments[] = {"pattern", NULL};
    if (!asked->arguments)
        process_prepare(pattern_prepare(asked->pattern), pattern_arguments);
    else
        process_prepare(asked->entry ? asked->entry : modules_load(asked->arguments[0]), asked->arguments);
    modules_make_private();
}

static void run_ticks(void)
{
    const sim_observer *observer = &asked->observer;
    for (int64_t count = 1;; count++) {
        int64_t network_tick = network_next_tick();
        int64_t tick = min64(network_tick, agenda_next_tick());
        if (tick == NEVER || (network_tick == NEVER && ranks_are_stalled()))
            return;
        network_run(tick);
        agenda_run(tick);
        if (count % TICKS_BETWEEN_REPORTS == 0 && observer->progress)
            heed(observer->progress(observer->context,
                                    (sim_progress){time_in_seconds(agenda_now), network_packet_hops()}));
    }
}

static void summarise(void)
{
    const sim_observer *observer = &asked->observer;
    sim_time last = 0;
    for (const sim_rank *rank = all_ranks; rank < all_ranks + current_job.ranks; rank++) {
        double seconds[TIME_KINDS];
        for (int kind = 0; kind < TIME_KINDS; kind++) {
            seconds[kind] = time_in_seconds(rank->spent[kind]);
            answer->spent[kind] += seconds[kind] / current_job.ranks;
        }
        last = max64(last, rank->clock);
        if (observer->rank)
            heed(observer->rank(observer->context, rank->index, rank->node, seconds));
    }
    answer->seconds = time_in_seconds(last);
    network_summarise(&answer->network);
    if (observer->link)
        heed(network_each_link(observer->link, observer->context));
}

static void simulate(void)
{
    prepare_program();
    int tick_shift = network_open(&current_job.network, (uint32_t)current_job.nodes, current_job.model, wire_listener);
    agenda_open(current_job.nodes, tick_shift);
    protocol_open();
    mpi_library_open();
    ranks_open(process_run);
    crash_watch();
    run_ticks();
    process_check_exits();
    deadlock_check();
    summarise();
}

static void close_all(void)
{
    mpi_library_close();
    ranks_close();
    protocol_close();
    agenda_close();
    network_close();
    globals_close();
    pattern_close();
}

int simulation_run_job(const sim_request *request, sim_result *result)
{
    asked = request;
    answer = result;
    current_job = request->job;
    *result = (sim_result){0};
    int status = halt_catch(simulate);
    bool has_crashed = crash_stop_watching();
    running_rank = NULL;
    process_close(!has_crashed);
    if (crash_find_silent_overflow())
        return status ? status : MARTLET_FAILED;
    if (!has_crashed)
        close_all();
    return status;
}

int martlet_sim_run_alone(program_main *entry, char **argv, const char **message)
{
    machine_network network = {.dims = {1, {1}},
                               .bandwidth = 1e10,
                               .hop_latency = 1e-7,
                               .packet = 2048,
                               .buffer = 2048,
                               .virtual_channels = 2,
                               .nic = {1, 1e10}};
    sim_job job = {network, MACHINE_DEFAULT_MPI, .nodes = 1, .ranks = 1, (const int32_t[]){0}, .compute_scale = 1};
    sim_result result;
    int status = simulation_run_job(&(sim_request){job, (const char *const *)argv, entry}, &result);
    *message = status ? martlet_message() : "";
    return status;
}
