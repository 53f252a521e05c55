#include "cli/sim_summary.h"

#include "base/units.h"

#include <math.h>
#include <string.h>

const char *const time_kind_names[] = {"compute", "overhead", "waiting", "congestion"};

static double share_of_run(const sim_result *result, double seconds)
{
    return result->seconds > 0 ? seconds / result->seconds : 0;
}

static void print_times(const sim_job *job, const sim_result *result)
{
    double total = 0;
    for (int kind = 0; kind < TIME_KINDS; kind++)
        total += result->spent[kind];
    printf("Time     : %s, simulated\n", units_format_prefixed(result->seconds, 7, "s").text);
    printf("Spent    :");
    for (int kind = 0; kind < TIME_KINDS; kind++)
        printf("%s %s %.1f%%", kind > 0 ? "," : "", time_kind_names[kind],
               total > 0 ? 100 * result->spent[kind] / total : 0);
    printf("%s\n", job->compute_scale > 0 ? "" : " (compute is not measured)");
}

static void print_links(const sim_result *result)
{
    for (int i = 0; i < result->network.busiest_count; i++) {
        const link_load *link = &result->network.busiest[i];
        printf("%s %5.1f%%  %s -> %s\n", i == 0 ? "Busiest  :" : "          ",
               100 * share_of_run(result, link->busy_seconds), link->from.text, link->to.text);
    }
}

double sim_joules(const sim_result *result)
{
    double network = result->network.joules;
    return isnan(network) ? result->node_joules : network + fmax(result->node_joules, 0);
}

static void print_energy(const char *part, double joules, double seconds, const char *more)
{
    if (joules > 0)
        printf("%-9s: %s and %s, modelled%s\n", part, units_format_prefixed(joules / seconds, 4, "W").text,
               units_format_prefixed(joules, 4, "J").text, more);
}

static void print_power(const sim_job *job, const sim_result *result)
{
    char idle[64] = "";
    if (job->network.power.low_power_idle)
        snprintf(idle, sizeof idle, "; links in low-power idle %.1f%% of the time", 100 * result->network.idle_share);
    print_energy("Network", result->network.joules, result->seconds, idle);
    print_energy("Nodes", result->node_joules, result->seconds, "");
    print_energy("In all", result->network.joules + result->node_joules, result->seconds, "");
}

void sim_print_result(const sim_point *point)
{
    const sim_job *job = &point->request.job;
    const sim_result *result = &point->result;
    const network_summary *network = &result->network;
    printf("Machine  : %s; %d nodes, %lld routers, %lld links\n", network->description.text, job->nodes,
           (long long)network->routers, (long long)network->links);
    printf("Job      : %d ranks, %s model, %s routing\n", job->ranks, model_names[job->model],
           routing_names[job->network.routing]);
    print_times(job, result);
    printf("Traffic  : %lld messages, %lld packets, %lld packet hops\n", (long long)network->messages,
           (long long)network->packets, (long long)network->packet_hops);
    print_links(result);
    print_power(job, result);
    printf("Host     : %s", units_format_seconds(point->wall_seconds).text);
    if (point->request.peers.count > 1)
        printf(" on %d processes", point->request.peers.count);
    if (job->model == MODEL_PACKET)
        printf(", %.3g million packet hops a second", (double)network->packet_hops / point->wall_seconds * 1e-6);
    putchar('\n');
}

static void print_against(double value, double first, const char *unit)
{
    printf("%12s ", isnan(value) ? "-" : units_format_prefixed(value, 5, unit).text);
    printf(first > 0 && value >= 0 ? "%+8.2f%%  " : "           ", 100 * (value / first - 1));
}

void sim_print_sweep_row(const sim_point *point, const sim_result *first)
{
    const sim_result *result = &point->result;
    if (!first)
        printf("Times are simulated and energies modelled; changes are from the first row.\n"
               "%12s %9s  %12s %9s  %12s %9s  %10s  %s\n",
               "Time", "", "Network", "", "All energy", "", "Links idle", "Setting");
    print_against(result->seconds, first ? first->seconds : 0, "s");
    print_against(result->network.joules, first ? first->network.joules : 0, "J");
    print_against(sim_joules(result), first ? sim_joules(first) : 0, "J");
    printf("%9.1f%%  %s\n", 100 * result->network.idle_share, point->lists->label);
    fflush(stdout);
}

sim_caption sim_caption_of(const invocation *call, const sim_point *point)
{
    const sim_pattern *pattern = &point->settings.pattern;
    sim_caption caption;
    if (call->program)
        snprintf(caption.title, sizeof caption.title, "%.120s on %.120s", basename(*call->program),
                 basename(call->operand));
    else
        snprintf(caption.title, sizeof caption.title, "%s, %s, on %.120s", pattern_names[pattern->kind],
                 units_format_bytes((double)pattern->bytes).text, basename(call->operand));
    snprintf(caption.subtitle, sizeof caption.subtitle, "%d ranks, %s model%s%s", point->request.job.ranks,
             model_names[point->request.job.model], *point->lists->label ? "; " : "", point->lists->label);
    return caption;
}
