/* The record of martlet sim. */
#include "cli/sim_summary.h"

#include <math.h>

static json_t *pattern_json(const sim_pattern *pattern)
{
    return RECORD_OBJECT({"name", record_text(pattern_names[pattern->kind])}, {"bytes", json_integer(pattern->bytes)},
                         {"repeat", json_integer(pattern->repeats)}, {"gap", record_number(pattern->gap)},
                         {"distance", pattern->distance ? json_integer(pattern->distance) : json_null()});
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
                                            {"busy_share", record_number(link->busy_seconds / result->seconds)}));
    }
    return links;
}

json_t *sim_record_create(const invocation *call, const sim_point *first)
{
    json_t *input = input_json(call, &first->settings, &first->request.job);
    json_t *as_typed = json_array();
    for (int i = 0; i < first->lists->count; i++)
        json_array_append_new(as_typed, record_text(first->lists->given[i]));
    json_object_set_new(input, "set", as_typed);
    return record_create("sim", NULL, input);
}

static json_t *energy_json(const sim_result *result)
{
    double joules = sim_joules(result);
    return RECORD_OBJECT(
        {"joules", record_number(joules)}, {"energy_origin", isnan(joules) ? json_null() : record_text("modelled")},
        {"network_watts", record_number(result->network.joules / result->seconds)},
        {"network_joules", record_number(result->network.joules)}, {"node_joules", record_number(result->node_joules)},
        {"link_idle_share", record_number(result->network.idle_share)});
}

void sim_record_add(json_t *record, const sim_point *point)
{
    const sim_result *result = &point->result;
    const network_summary *network = &result->network;
    json_t *spent = json_object();
    for (int kind = 0; kind < TIME_KINDS; kind++)
        json_object_set_new(spent, time_kind_names[kind], record_number(result->spent[kind]));
    json_t *entry = RECORD_OBJECT(
        {"origin", record_text("simulated")}, {"ranks", json_integer(point->request.job.ranks)},
        {"nodes", json_integer(point->request.job.nodes)}, {"wall_seconds", record_number(point->wall_seconds)},
        {"messages", json_integer(network->messages)}, {"packets", json_integer(network->packets)},
        {"packet_hops", json_integer(network->packet_hops)}, {"spent", spent}, {"busiest_links", busiest_json(result)});
    json_object_update_new(entry, energy_json(result));
    json_object_update_new(entry, setting_lists_json(point->lists));
    record_add_result(record, result->seconds, entry);
}
