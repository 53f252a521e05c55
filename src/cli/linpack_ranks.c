#include "cli/linpack_ranks.h"

#include "base/record.h"

#include <math.h>
#include <string.h>

/* A run of this order is over sooner than a probe. */
enum { LARGEST_UNWEIGHED_N = 1000, CONFIRMING_PROBES = 2 };

static void take_rates(linpack_ranks *ranks, lu_precision precision)
{
    const cpu_rates *rates = &ranks->summary.rates;
    ranks->job.backend = lu_cpu_backend(ranks->node.cpu, rates->chosen, precision);
    ranks->job.rates = (lu_rates){rates->peak, rates->update[rates->chosen], rates->update[rates->chosen]};
}

/* Noise only ever slows a rank, so a difference must last through further probes, of which each rank keeps its best. */
static martlet_status weigh(linpack_ranks *ranks, probe_request request)
{
    lu_job *job = &ranks->job;
    cpu_rates *best = &ranks->summary.rates;
    uint32_t likeness = rank_summary_likeness(&ranks->summary);
    request.update = best->chosen;
    MARTLET_TRY(job_weigh(job, likeness));
    for (int i = 0; i < CONFIRMING_PROBES && job->ranks; i++) {
        cpu_rates again;
        MARTLET_TRY(message_agree(job->world, cpu_probe(&ranks->node, &request, &again)));
        best->peak = fmax(best->peak, again.peak);
        best->update[best->chosen] = fmax(best->update[best->chosen], again.update[best->chosen]);
        take_rates(ranks, request.precision);
        MARTLET_TRY(job_weigh(job, likeness));
    }
    return MARTLET_OK;
}

static void name_slow_ranks(linpack_ranks *ranks)
{
    const lu_job *job = &ranks->job;
    for (int seat = comm_size(job->world) - 1; job->ranks && seat >= 0; seat--) {
        if (!rank_is_slow(&job->ranks[seat]) || ranks->slow_count++ >= MOST_NAMED_RANKS)
            continue;
        char *host = ranks->slow[ranks->slow_count - 1].host;
        ranks->slow[ranks->slow_count - 1].speed = job->ranks[seat];
        memcpy(host, ranks->node.description.host, sizeof ranks->slow->host);
        MPI_Bcast(host, sizeof ranks->slow->host, MPI_CHAR, job->ranks[seat].rank, job->world);
    }
}

martlet_status linpack_ranks_open(const invocation *call, const linpack_settings *settings, const lu_suite *suite,
                                  linpack_ranks *ranks)
{
    probe_request request = {settings->update_is_forced ? settings->update : UPDATE_KINDS, suite->precision,
                             suite_largest(suite, LIST_N)};
    ranks->job = (lu_job){.world = call->world, .node = &ranks->node};
    MARTLET_TRY(rank_summary_measure(call, &request, &ranks->node, &ranks->summary));
    take_rates(ranks, suite->precision);
    if (request.largest_n == 0 || request.largest_n > LARGEST_UNWEIGHED_N)
        MARTLET_TRY(weigh(ranks, request));
    name_slow_ranks(ranks);
    int keeps_equal = settings->keeps_equal; /* a launcher may give each rank its own options */
    MPI_Allreduce(MPI_IN_PLACE, &keeps_equal, 1, MPI_INT, MPI_MAX, call->world);
    if (keeps_equal)
        job_forget_weights(&ranks->job);
    return MARTLET_OK;
}

void linpack_ranks_close(linpack_ranks *ranks)
{
    job_forget_weights(&ranks->job);
    node_close(&ranks->node);
}

void linpack_ranks_print(FILE *out, const linpack_ranks *ranks)
{
    const lu_job *job = &ranks->job;
    int count = comm_size(job->world);
    if (count > 1)
        fprintf(out, "The first of %d ranks:\n", count);
    rank_summary_print(out, &ranks->summary);
    if (job->ranks || ranks->slow_count > 0)
        fputc('\n', out);
    if (job->ranks)
        fprintf(out, "The ranks update at %.1f to %.1f GFLOP/s, so they are seated and given shares by speed.\n",
                job->ranks[count - 1].speed / 1e9, job->ranks[0].speed / 1e9);
    for (int i = 0; i < min64(ranks->slow_count, MOST_NAMED_RANKS); i++) {
        const rank_speed *slow = &ranks->slow[i].speed;
        fprintf(out, "Slow rank: %d, on %s, updates at %.1f GFLOP/s where its like reach %.1f.\n", slow->rank,
                ranks->slow[i].host, slow->measured / 1e9, slow->usual / 1e9);
    }
    if (ranks->slow_count > MOST_NAMED_RANKS)
        fprintf(out, "So are %d more; martlet devices lists every rank.\n", ranks->slow_count - MOST_NAMED_RANKS);
}

json_t *linpack_slow_ranks_json(const linpack_ranks *ranks)
{
    json_t *list = json_array();
    for (int i = 0; i < min64(ranks->slow_count, MOST_NAMED_RANKS); i++) {
        const rank_speed *slow = &ranks->slow[i].speed;
        json_array_append_new(list, RECORD_OBJECT({"rank", json_integer(slow->rank)},
                                                  {"host", record_text(ranks->slow[i].host)},
                                                  {"gflops", record_number(slow->measured / 1e9)},
                                                  {"usual_gflops", record_number(slow->usual / 1e9)}));
    }
    return list;
}
