#include "cli/linpack_record.h"

#include "base/record.h"
#include "energy/reading_json.h"
#include "node/message.h"

#include <ctype.h>
#include <stdio.h>

static void add_list(json_t *input, const lu_suite *suite, suite_list_id id)
{
    char key[16];
    snprintf(key, sizeof key, "%s", suite_list_name(id));
    for (char *letter = key; *letter; letter++)
        *letter = (char)tolower(*letter);
    json_t *values = json_array();
    for (int i = 0; i < suite->lists[id].count; i++)
        json_array_append_new(values, json_integer(suite->lists[id].values[i]));
    json_object_set_new(input, key, values);
}

json_t *linpack_schedule_json(bool is_plain)
{
    return record_text(is_plain ? "plain" : "overlapped");
}

json_t *linpack_record_create(const invocation *call, const lu_suite *suite, const linpack_ranks *ranks,
                              json_t *machine)
{
    const rank_summary *root = &ranks->summary;
    json_t *input = RECORD_OBJECT(
        {"file", record_text(call->operand)}, {"precision", record_text(precision_name(suite->precision))},
        {"ranks", json_integer(comm_size(call->world))}, {"first_rank", rank_summary_json(root)},
        {"pmap", record_text(suite->column_major ? "column" : "row")}, {"threshold", record_number(suite->threshold)},
        {"balance", record_text(ranks->team.is_weighed ? "auto" : "equal")},
        {"schedule", linpack_schedule_json(suite->is_plain)}, {"machine", machine},
        {"slow_ranks", linpack_slow_ranks_json(ranks)});
    for (suite_list_id id = 0; id < LIST_COUNT; id++)
        add_list(input, suite, id);
    return record_create("linpack", root->rank.host, input);
}

json_t *linpack_losses_json(const lu_account *account)
{
    json_t *losses = json_object();
    for (account_stage stage = STAGE_KERNEL; stage < STAGE_COUNT; stage++)
        json_object_set_new(losses, account_stage_name(stage), record_number(account_loss(account, stage)));
    return losses;
}

static json_t *flops_json(const lu_account *account)
{
    json_t *flops = json_object();
    for (processor_kind kind = 0; kind < PROCESSOR_KINDS; kind++)
        json_object_set_new(flops, processor_kind_name(kind), record_number(account->flops[kind]));
    return flops;
}

void linpack_record_add(json_t *record, const lu_result *result, const energy_reading *energy)
{
    const lu_test *test = &result->test;
    const lu_account *account = &result->account;
    const lu_accuracy *accuracy = &result->accuracy;
    json_t *passed =
        result->verdict == VERDICT_UNCHECKED ? json_null() : json_boolean(result->verdict == VERDICT_PASSED);
    json_t *keys = RECORD_OBJECT(
        {"n", json_integer(test->n)}, {"nb", json_integer(test->nb)}, {"p", json_integer(test->grid.p)},
        {"q", json_integer(test->grid.q)}, {"variant", record_text(test->code)},
        {"precision", record_text(precision_name(result->precision))},
        {"top500_eligible", json_boolean(!precision_refines(result->precision))},
        {"iterations", json_integer(result->refinement.iterations)}, {"gflops", record_number(result->flop_rate / 1e9)},
        {"residual", record_number(accuracy->residual)}, {"passed", passed},
        {"norm_a", record_number(accuracy->norm_a)}, {"norm_x", record_number(accuracy->norm_x)},
        {"norm_b", record_number(accuracy->norm_b)}, {"peak_gflops", record_number(account->rates[STAGE_PEAK] / 1e9)},
        {"kernel_gflops", record_number(account->rates[STAGE_KERNEL] / 1e9)}, {"losses", linpack_losses_json(account)},
        {"flops", flops_json(account)}, {"weighted", json_boolean(result->is_weighted)},
        {"gflops_per_watt", record_number(result->flop_rate * result->seconds / energy->joules / 1e9)});
    record_add_result(record, result->seconds, reading_into_json(energy, keys));
}
