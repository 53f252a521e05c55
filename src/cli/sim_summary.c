#include "cli/sim_summary.h"

#include "base/record.h"
#include "base/units.h"
#include "cli/script_input.h"

#include <math.h>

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

void sim_print_result(const sim_job *job, const sim_result *result, double wall_seconds)
{
    const network_summary *network = &result->network;
    printf("Machine  : %s; %d nodes, %lld routers, %lld links\n", network->description.text, job->nodes,
           (long long)network->routers, (long long)network->links);
    printf("Job      : %d ranks, %s model\n", job->ranks, model_names[job->model]);
    print_times(job, result);
    printf("Traffic  : %lld messages, %lld packets, %lld packet hops\n", (long long)network->messages,
           (long long)network->packets, (long long)network->packet_hops);
    print_links(result);
    if (network->watts > 0)
        printf("Network  : %s and %s, modelled\n", units_format_prefixed(network->watts, 4, "W").text,
               units_format_prefixed(network->watts * result->seconds, 4, "J").text);
    printf("Host     : %s", units_format_seconds(wall_seconds).text);
    if (job->model == MODEL_PACKET)
        printf(", %.3g million packet hops a second", (double)network->packet_hops / wall_seconds * 1e-6);
    putchar('\n');
}

static json_t *pattern_json(const sim_pattern *pattern)
{
    return RECORD_OBJECT({"name", record_text(pattern_names[pattern->kind])}, {"bytes", json_integer(pattern->bytes)},
                         {"repeat", json_integer(pattern->repeats)});
}

static json_t *placement_json(const rank_placement *placement)
{
    if (placement->kind != PLACE_BY_FILE)
        return record_text(placement_names[placement->kind]);
    json_t *nodes = json_array();
    for (int64_t rank = 0; rank < placement->ranks; rank++)
        json_array_append_new(nodes, json_integer(placement->node_of_rank[rank]));
    return nodes;
}

static json_t *input_json(const invocation *call, const sim_settings *settings, const sim_job *job)
{
    json_t *algorithms = json_object();
    for (int i = 0; i < COLLECTIVE_COUNT; i++)
        json_object_set_new(algorithms, collective_names[i], record_text(algorithm_names[job->mpi.algorithms[i]]));
    json_t *input = script_input_json(call->script);
    json_object_update_new(
        input,
        RECORD_OBJECT({"program", call->program ? record_words(call->program) : json_null()},
                      {"pattern", settings->has_pattern ? pattern_json(&settings->pattern) : json_null()},
                      {"ranks", json_integer(job->ranks)}, {"nodes", json_integer(job->nodes)},
                      {"per_node", json_integer(settings->placement.ranks_per_node)},
                      {"placement", placement_json(&settings->placement)},
                      {"seed", json_integer(settings->placement.seed)}, {"model", record_text(model_names[job->model])},
                      {"compute", record_text(job->compute_scale > 0 ? "measured" : "none")},
                      {"compute_scale", record_number(job->compute_scale)}, {"no_data", json_boolean(job->no_data)},
                      {"stack", job->stack_bytes ? json_integer(job->stack_bytes) : json_null()},
                      {"algorithms", algorithms}));
    return input;
}

static json_t *busiest_json(const sim_result *result)
{
    json_t *links = json_array();
    for (int i = 0; i < result->network.busiest_count; i++) {
        const link_load *link = &result->network.busiest[i];
        json_array_append_new(links,
                              RECORD_OBJECT({"from", record_text(link->from.text)}, {"to", record_text(link->to.text)},
                                            {"busy_share", record_number(share_of_run(result, link->busy_seconds))}));
    }
    return links;
}

json_t *sim_record(const invocation *call, const sim_settings *settings, const sim_job *job, const sim_result *result,
                   double wall_seconds)
{
    const network_summary *network = &result->network;
    double watts = network->watts > 0 ? network->watts : NAN;
    json_t *spent = json_object();
    for (int kind = 0; kind < TIME_KINDS; kind++)
        json_object_set_new(spent, time_kind_names[kind], record_number(result->spent[kind]));
    json_t *record = record_create("sim", NULL, input_json(call, settings, job));
    record_add_result(
        record, result->seconds,
        RECORD_OBJECT(
            {"origin", record_text("simulated")}, {"ranks", json_integer(job->ranks)},
            {"wall_seconds", record_number(wall_seconds)}, {"messages", json_integer(network->messages)},
            {"packets", json_integer(network->packets)}, {"packet_hops", json_integer(network->packet_hops)},
            {"spent", spent}, {"busiest_links", busiest_json(result)}, {"network_watts", record_number(watts)},
            {"network_joules", record_number(watts * result->seconds)}, {"link_idle_share", record_number(0)}));
    return record;
}
