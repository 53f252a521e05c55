#include "cli/rank_summary.h"

#include "base/record.h"
#include "base/units.h"
#include "node/message.h"

#include <math.h>

engine_request rank_request(const invocation *call)
{
    return (engine_request){call->threads, call->devices, command_abort};
}

martlet_status rank_measure(const invocation *call, compute_node *node, lu_engine *engine)
{
    engine_request request = rank_request(call);
    MARTLET_TRY(engine_open(call->world, &request, node, engine));
    MARTLET_TRY(message_agree(call->world, engine_probe(engine, (probe_request){UPDATE_KINDS}, PLACEMENT_AUTO)));
    node_read_memory(node);
    return MARTLET_OK;
}

rank_summary rank_summarise(const lu_engine *engine)
{
    return (rank_summary){engine->node->description, engine->rates, engine->placement,
                          engine->node->shared_memory.bytes};
}

static const struct {
    const char *name, *explanation;
} bindings[] = {
    [BINDING_GIVEN] = {"given", ""},
    [BINDING_WIDENED] = {"widened", ", widened from mpirun's default binding to the job's cores"},
    [BINDING_OPENMP] = {"openmp", ", placed by OpenMP's own settings"},
};

static void print_update(FILE *out, const rank_summary *summary, cpu_update_kind kind, const char *label,
                         const char *what)
{
    double rate = summary->rates.cpu.update[kind];
    if (rate > 0)
        fprintf(out, "%-9s: %.1f GFLOP/s%s (%s)\n", label, rate / 1e9,
                kind == summary->rates.cpu.chosen ? ", in use" : "", what);
}

void rank_print_placement(FILE *out, const rank_description *rank)
{
    fprintf(out, "Threads  : %d on %d core%s (processors %s)%s\n", rank->threads, rank->cores,
            rank->cores == 1 ? "" : "s", rank->cpus, bindings[rank->binding].explanation);
    fprintf(out, "Kernels  : %s%s\n", isa_name(rank->isa), rank->isa_forced ? ", forced by MARTLET_ISA" : "");
}

static void print_accelerators(FILE *out, const rank_summary *summary)
{
    const engine_rates *all = &summary->rates;
    for (int i = 0; i < all->accelerator_count; i++) {
        const accelerator_description *device = &all->accelerators[i].description;
        const accelerator_rates *rates = &all->accelerators[i].rates;
        fprintf(out, "Device   : %s:%d (%s), %s", device->plugin, device->index, device->info.name,
                units_format_bytes(device->info.memory).text);
        if (device->sharers > 1)
            fprintf(out, " for each of %d ranks", device->sharers);
        fprintf(out, "\n           peak %.1f GFLOP/s, multiply %.1f GFLOP/s, link %.1f GB/s each way\n",
                rates->peak / 1e9, rates->kernel / 1e9, rates->link / 1e9);
    }
    if (all->streamed > 0)
        fprintf(out, "Streamed : %.1f GFLOP/s from all together%s\n", all->streamed / 1e9,
                all->without_cpu ? ", without the CPU" : "");
    if (summary->placement == PLACEMENT_STREAMED)
        fputs("Matrix   : in host memory, and streamed through the devices\n", out);
    if (summary->placement == PLACEMENT_RESIDENT)
        fprintf(out, "Matrix   : resident on the %sdevice, which does all the work\n",
                all->accelerator_count > 1 ? "fastest " : "");
}

void rank_summary_print(FILE *out, const rank_summary *summary)
{
    const rank_description *rank = &summary->rank;
    fprintf(out, "Host     : %s (%s), %s free, %d rank%s\n", rank->host, rank->processor,
            units_format_bytes(summary->memory_bytes).text, rank->ranks_on_node, rank->ranks_on_node == 1 ? "" : "s");
    rank_print_placement(out, rank);
    fprintf(out, "FMA peak : %.1f GFLOP/s\n", summary->rates.cpu.peak / 1e9);
    print_update(out, summary, UPDATE_BUILTIN, "Update", "built in");
    print_update(out, summary, UPDATE_BLAS, "BLAS", linked_blas_name());
    print_accelerators(out, summary);
}

static json_t *gflops_if_measured(double rate)
{
    return record_number(rate > 0 ? rate / 1e9 : NAN);
}

static json_t *accelerators_json(const engine_rates *all)
{
    json_t *list = json_array();
    for (int i = 0; i < all->accelerator_count; i++) {
        const accelerator_description *device = &all->accelerators[i].description;
        const accelerator_rates *rates = &all->accelerators[i].rates;
        json_array_append_new(
            list, RECORD_OBJECT(
                      {"plugin", record_text(device->plugin)}, {"index", json_integer(device->index)},
                      {"name", record_text(device->info.name)}, {"memory_bytes", record_number(device->info.memory)},
                      {"sharers", json_integer(device->sharers)}, {"peak_gflops", gflops_if_measured(rates->peak)},
                      {"kernel_gflops", gflops_if_measured(rates->kernel)},
                      {"link_bytes_per_second", record_number(rates->link)}));
    }
    return list;
}

json_t *rank_summary_json(const rank_summary *summary)
{
    const rank_description *rank = &summary->rank;
    const cpu_rates *rates = &summary->rates.cpu;
    return RECORD_OBJECT(
        {"host", record_text(rank->host)}, {"processor", record_text(rank->processor)},
        {"cores", json_integer(rank->cores)}, {"threads", json_integer(rank->threads)},
        {"cpus", record_text(rank->cpus)}, {"binding", record_text(bindings[rank->binding].name)},
        {"memory_bytes", record_number(summary->memory_bytes)}, {"isa", record_text(isa_name(rank->isa))},
        {"update", record_text(cpu_update_name(rates->chosen))}, {"peak_gflops", gflops_if_measured(rates->peak)},
        {"builtin_gflops", gflops_if_measured(rates->update[UPDATE_BUILTIN])},
        {"blas_gflops", gflops_if_measured(rates->update[UPDATE_BLAS])},
        {"accelerators", accelerators_json(&summary->rates)}, {"uses_cpu", json_boolean(!summary->rates.without_cpu)},
        {"streamed_gflops", gflops_if_measured(summary->rates.streamed)},
        {"placement", summary->placement ? record_text(placement_name(summary->placement)) : json_null()});
}
