#include "sim/simulation.h"

#include "sim/engine/agenda.h"
#include "sim/engine/context.h"
#include "sim/engine/crash.h"
#include "sim/engine/globals.h"
#include "sim/engine/halt.h"
#include "sim/engine/ranks.h"
#include "sim/engine/replay.h"
#include "sim/mpi/library.h"
#include "sim/patterns.h"
#include "sim/power/nodes.h"
#include "sim/program/modules.h"
#include "sim/program/process.h"
#include "sim/transport/deadlock.h"
#include "sim/transport/protocol.h"
#include "sim/transport/wire.h"

#include <stdlib.h>

enum { TICKS_BETWEEN_REPORTS = 64 };

static struct {
    const sim_request *request;
    sim_result *result;
    int tick_shift;
    sim_time (*spent)[TIME_KINDS]; /* by rank, at the end */
    sim_time *busy;
} run;

static void prepare_program(void)
{
    static const char *const pattern_arguments[] = {"pattern", NULL};
    const sim_request *asked = run.request;
    if (!asked->arguments)
        process_prepare(pattern_prepare(asked->pattern), pattern_arguments);
    else
        process_prepare(asked->entry ? asked->entry : modules_load(asked->arguments[0]), asked->arguments);
    modules_make_private();
}

static bool node_is_here(int32_t node)
{
    return peers.count == 1 || topology_process_of_node(network_shape(), (uint32_t)node) == peers.index;
}

static peers_news meet(void)
{
    int64_t network_tick = network_next_tick();
    return peers_meet((peers_news){min64(network_tick, agenda_next_tick()), network_packet_hops(), ranks_unfinished(),
                                   network_tick != NEVER, ranks_may_be_stalled()});
}

static bool is_stalled(const peers_news *news)
{
    return news->stall_votes > 0 && news->busy_networks == 0 &&
           peers_meet((peers_news){NEVER, .stall_votes = ranks_are_stalled()}).stall_votes == peers.count;
}

/* Every process runs every tick in which any has work. Returns how many ranks are stuck. */
static int32_t run_ticks(void)
{
    const sim_observer *observer = &run.request->observer;
    for (int64_t count = 1;; count++) {
        peers_news news = meet();
        if (news.unfinished_ranks == 0 || news.next_tick == NEVER || is_stalled(&news))
            return news.unfinished_ranks;
        sim_time now = news.next_tick << run.tick_shift;
        chunks_reach(now);
        network_run(news.next_tick);
        agenda_run(news.next_tick);
        if (count % TICKS_BETWEEN_REPORTS == 0 && observer->progress)
            halt_on_failure(
                observer->progress(observer->context, (sim_progress){time_in_seconds(now), news.packet_hops}));
    }
}

static sim_time end_of_run(void)
{
    sim_time last = 0;
    for (int32_t i = 0; i < current_job.ranks; i++)
        last = max64(last, all_ranks[i].clock);
    return peers_latest(last);
}

static void gather_ranks(void)
{
    run.spent = zeros_or_halt((size_t)current_job.ranks, sizeof *run.spent);
    run.busy = zeros_or_halt((size_t)current_job.ranks, sizeof *run.busy);
    for (int32_t i = 0; i < current_job.ranks; i++) {
        for (int kind = 0; kind < TIME_KINDS; kind++)
            run.spent[i][kind] = all_ranks[i].spent[kind];
        run.busy[i] = rank_busy_time(&all_ranks[i]);
    }
    peers_sum(*run.spent, (int64_t)current_job.ranks * TIME_KINDS);
    peers_sum(run.busy, current_job.ranks);
}

static void report(sim_time end)
{
    const sim_observer *observer = &run.request->observer;
    run.result->seconds = time_in_seconds(end);
    run.result->node_joules = node_power_joules(end, run.busy);
    for (int32_t i = 0; i < current_job.ranks; i++) {
        double seconds[TIME_KINDS];
        for (int kind = 0; kind < TIME_KINDS; kind++) {
            seconds[kind] = time_in_seconds(run.spent[i][kind]);
            run.result->spent[kind] += seconds[kind] / current_job.ranks;
        }
        if (observer->rank)
            halt_on_failure(observer->rank(observer->context, i, current_job.node_of_rank[i], seconds));
    }
    if (observer->link)
        halt_on_failure(network_each_link(observer->link, observer->context));
    if (observer->end)
        halt_on_failure(observer->end(observer->context, run.result));
}

static void open_network(void)
{
    const sim_observer *observer = &run.request->observer;
    run.tick_shift = network_open(&current_job.network, (uint32_t)current_job.nodes, current_job.model, wire_listener,
                                  observer->chunk ? chunks_note_gap : NULL);
    node_power_open();
    if (observer->chunk)
        chunks_open(run.tick_shift, observer->chunk, observer->context);
    if (observer->begin && peers.index == 0)
        halt_on_failure(observer->begin(observer->context, network_shape()));
}

/* It ends with a meeting, so that all processes learn of a failure in the last report. */
static void simulate(void)
{
    peers_open(run.request->peers);
    prepare_program();
    open_network();
    agenda_open(current_job.nodes, run.tick_shift);
    protocol_open();
    mpi_library_open();
    replay_open(run.request->shares_compute && current_job.compute_scale > 0);
    ranks_open(process_run, node_is_here);
    crash_watch();
    int32_t stuck = run_ticks();
    process_check_exits();
    if (stuck > 0)
        deadlock_report(stuck);
    if (crash_find_silent_overflow())
        halt_on_failure(MARTLET_FAILED);
    mpi_library_check_end();
    sim_time end = end_of_run();
    chunks_finish(end);
    gather_ranks();
    network_summarise(end, &run.result->network);
    if (peers.index == 0)
        report(end);
    peers_meet((peers_news){NEVER});
}

static void close_all(void)
{
    mpi_library_close();
    ranks_close();
    protocol_close();
    agenda_close();
    chunks_close();
    node_power_close();
    network_close();
    globals_close();
    pattern_close();
    peers_close();
    free(run.spent);
    free(run.busy);
}

int simulation_run_job(const sim_request *request, sim_result *result)
{
    run = (__typeof__(run)){request, result};
    current_job = request->job;
    *result = (sim_result){0};
    int status = halt_catch(simulate);
    bool is_damaged = crash_stop_watching();
    if (running_rank)
        context_note_escape();
    running_rank = NULL;
    process_close(!is_damaged);
    if (status != 0) {
        is_damaged |= crash_find_silent_overflow();
        status = peers_spread_halt(status);
    }
    if (!is_damaged)
        close_all();
    return status;
}

int martlet_sim_run_alone(program_main *entry, char **argv, const char **message)
{
    sim_job job = {SIM_LONE_NODE_NETWORK, MACHINE_DEFAULT_MPI, .nodes = 1, .ranks = 1,
                   (const int32_t[]){0},  .compute_scale = 1};
    sim_result result;
    int status = simulation_run_job(&(sim_request){job, (const char *const *)argv, entry}, &result);
    *message = status ? martlet_message() : "";
    return status;
}
