#include "cli/rank_summary.h"

#include "base/record.h"
#include "base/units.h"
#include "node/message.h"

#include <math.h>

martlet_status rank_summary_measure(const invocation *call, const probe_request *request, compute_node *node,
                                    rank_summary *summary)
{
    MARTLET_TRY(node_open(call->world, call->threads, node));
    *summary = (rank_summary){.rank = node->description, .memory_bytes = node->shared_memory.bytes};
    MARTLET_TRY(message_agree(call->world, cpu_probe(node, request, &summary->rates)));
    node_read_memory(node);
    return MARTLET_OK;
}

uint32_t rank_summary_likeness(const rank_summary *summary)
{
    const rank_description *rank = &summary->rank;
    return hash_text(hash_text((uint32_t)min64(rank->threads, rank->cores), rank->processor), isa_name(rank->isa));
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
    double rate = summary->rates.update[kind];
    if (rate > 0)
        fprintf(out, "%-9s: %.1f GFLOP/s%s (%s)\n", label, rate / 1e9, kind == summary->rates.chosen ? ", in use" : "",
                what);
}

void rank_print_placement(FILE *out, const rank_description *rank)
{
    fprintf(out, "Threads  : %d on %d core%s (processors %s)%s\n", rank->threads, rank->cores,
            rank->cores == 1 ? "" : "s", rank->cpus, bindings[rank->binding].explanation);
    fprintf(out, "Kernels  : %s%s\n", isa_name(rank->isa), rank->isa_forced ? ", forced by MARTLET_ISA" : "");
}

void rank_summary_print(FILE *out, const rank_summary *summary)
{
    const rank_description *rank = &summary->rank;
    fprintf(out, "Host     : %s (%s), %s free, %d rank%s\n", rank->host, rank->processor,
            units_format_bytes(summary->memory_bytes).text, rank->ranks_on_node, rank->ranks_on_node == 1 ? "" : "s");
    rank_print_placement(out, rank);
    fprintf(out, "FMA peak : %.1f GFLOP/s\n", summary->rates.peak / 1e9);
    print_update(out, summary, UPDATE_BUILTIN, "Update", "built in");
    print_update(out, summary, UPDATE_BLAS, "BLAS", linked_blas_name());
}

static json_t *gflops_if_measured(double rate)
{
    return record_number(rate > 0 ? rate / 1e9 : NAN);
}

json_t *rank_summary_json(const rank_summary *summary)
{
    const rank_description *rank = &summary->rank;
    const cpu_rates *rates = &summary->rates;
    return RECORD_OBJECT(
        {"host", record_text(rank->host)}, {"processor", record_text(rank->processor)},
        {"cores", json_integer(rank->cores)}, {"threads", json_integer(rank->threads)},
        {"cpus", record_text(rank->cpus)}, {"binding", record_text(bindings[rank->binding].name)},
        {"memory_bytes", record_number(summary->memory_bytes)}, {"isa", record_text(isa_name(rank->isa))},
        {"update", record_text(cpu_update_name(rates->chosen))}, {"peak_gflops", gflops_if_measured(rates->peak)},
        {"builtin_gflops", gflops_if_measured(rates->update[UPDATE_BUILTIN])},
        {"blas_gflops", gflops_if_measured(rates->update[UPDATE_BLAS])});
}
