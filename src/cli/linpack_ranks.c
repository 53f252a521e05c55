#include "cli/linpack_ranks.h"

#include "base/record.h"

#include <string.h>

/* A run of this order is over sooner than a probe, and is not worth a second. */
enum { LARGEST_TINY_N = 1000, CONFIRMING_PROBES = 2 };

/* A launcher may give each rank its own options. */
static bool on_any_rank(MPI_Comm world, int condition)
{
    MPI_Allreduce(MPI_IN_PLACE, &condition, 1, MPI_INT, MPI_LOR, world);
    return condition;
}

static martlet_status start_and_weigh(linpack_ranks *ranks, lu_precision precision, lu_placement placement)
{
    lu_job *job = &ranks->job;
    MARTLET_TRY(message_agree(job->world, engine_start(&ranks->engine, precision, placement, job)));
    MPI_Allreduce(MPI_IN_PLACE, &job->least_nb, 1, MPI_INT64_T, MPI_MAX, job->world);
    ranks->summary = rank_summarise(&ranks->engine);
    return ranks->keeps_equal ? MARTLET_OK : job_weigh(job, rank_summary_likeness(&ranks->summary), ranks->is_steady);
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
    bool is_stray = settings->placement != PLACEMENT_AUTO && !call->devices.all && call->devices.count == 0;
    MARTLET_TRY(message_agree(
        call->world, is_stray
                         ? MARTLET_FAIL(MARTLET_BAD_INPUT, "--placement needs an accelerator; name one with --devices")
                         : MARTLET_OK));
    MARTLET_TRY(rank_measure(call, request, settings->placement, &ranks->node, &ranks->engine));
    bool is_tiny = request.largest_n > 0 && request.largest_n <= LARGEST_TINY_N;
    ranks->is_steady = !is_tiny && !ranks->node.description.shares_cores;
    MARTLET_TRY(start_and_weigh(ranks, suite->precision, settings->placement));
    /* Noise only ever slows a rank, so a difference must last through further probes. */
    for (int i = 0; i < CONFIRMING_PROBES && ranks->job.ranks && !is_tiny; i++) {
        MARTLET_TRY(message_agree(call->world, engine_probe(&ranks->engine, request, settings->placement)));
        MARTLET_TRY(start_and_weigh(ranks, suite->precision, settings->placement));
    }
    name_slow_ranks(ranks);
    ranks->keeps_equal = on_any_rank(call->world, settings->keeps_equal);
    if (ranks->keeps_equal)
        job_forget_weights(&ranks->job);
    return MARTLET_OK;
}

static bool all_tests_fit(const lu_job *job, const lu_suite *suite)
{
    for (int64_t i = 0; i < suite_tests(suite); i += suite_tests_within(suite, LIST_NB)) {
        lu_test test = suite_test(suite, i);
        if (!memory_fits(plan_memory(job, &test)))
            return false;
    }
    return true;
}

martlet_status linpack_ranks_plan(linpack_ranks *ranks, const linpack_settings *settings, lu_suite *suite)
{
    lu_job *job = &ranks->job;
    bool is_free = settings->placement == PLACEMENT_AUTO;
    if (on_any_rank(job->world, is_free && ranks->engine.placement == PLACEMENT_RESIDENT)) {
        lu_suite resident = *suite;
        if (plan_complete(job, settings->memory, &resident) != MARTLET_OK || !all_tests_fit(job, &resident))
            MARTLET_TRY(start_and_weigh(ranks, suite->precision, is_free ? PLACEMENT_STREAMED : settings->placement));
    }
    return plan_complete(job, settings->memory, suite);
}

void linpack_ranks_close(linpack_ranks *ranks)
{
    job_forget_weights(&ranks->job);
    rank_close(&ranks->node, &ranks->engine);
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
