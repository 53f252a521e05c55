/* martlet devices: each rank's cores, binding, kernels and measured rates. */
#include "base/record.h"
#include "cli/rank_summary.h"
#include "node/message.h"

static martlet_status report(const invocation *call, const rank_summary *own)
{
    int ranks = call->world == MPI_COMM_NULL ? 1 : comm_size(call->world);
    json_t *threads = call->threads > 0 ? json_integer(call->threads) : json_null();
    json_t *record =
        record_create("devices", own->rank.host, RECORD_OBJECT({"ranks", json_integer(ranks)}, {"threads", threads}));
    for (int rank = 0; rank < ranks; rank++) {
        rank_summary summary = *own;
        if (rank > 0) {
            MPI_Recv(&summary, sizeof summary, MPI_BYTE, rank, 0, call->world, MPI_STATUS_IGNORE);
            putchar('\n');
        }
        if (ranks > 1)
            printf("Rank     : %d\n", rank);
        rank_summary_print(stdout, &summary);
        record_add_result(record, summary.rates.seconds, rank_summary_json(&summary));
    }
    martlet_status status = command_save(call, record);
    json_decref(record);
    return status;
}

static martlet_status run_devices(const invocation *call, void *settings)
{
    (void)settings;
    compute_node node;
    rank_summary own;
    martlet_status status = rank_summary_measure(call, &(probe_request){UPDATE_KINDS}, &node, &own);
    node_close(&node);
    MARTLET_TRY(status);
    if (call->is_root)
        return report(call, &own);
    MPI_Ssend(&own, sizeof own, MPI_BYTE, 0, 0, call->world);
    return MARTLET_OK;
}

const command devices_command = {
    .name = "devices",
    .summary = "Show each rank's cores, binding, kernels and measured rates",
    .examples = "  martlet devices\n  mpirun -np 8 martlet devices --json ranks.json\n",
    .options = (const command_option[]){{0}},
    .run = run_devices,
};
