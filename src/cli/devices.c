/* martlet devices: each rank's cores, binding, kernels, accelerators and measured rates. */
#include "base/record.h"
#include "base/units.h"
#include "cli/rank_summary.h"
#include "node/message.h"

/* What --devices could name, as the first rank sees it. */
static void print_offers(const char *plugin)
{
    accelerator_census census = {0};
    if (accelerator_find(plugin, EVERY_INDEX, &census) != MARTLET_OK)
        printf("%-9s: %s\n", plugin, martlet_message());
    for (const accelerator_description *device = census.devices; device < census.devices + census.count; device++) {
        char label[32];
        snprintf(label, sizeof label, "%s:%d", plugin, device->index);
        printf("%-9s: %s, %s%s\n", label, device->info.name, units_format_bytes(device->info.memory).text,
               device->info.is_host ? ", on the host's own cores" : "");
    }
}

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
        record_add_result(record, summary.rates.cpu.seconds, rank_summary_json(&summary));
    }
    puts("\nAccelerators for --devices:");
    print_offers("cuda");
    print_offers("opencl");
    martlet_status status = command_save(call, record);
    json_decref(record);
    return status;
}

static martlet_status run_devices(const invocation *call, void *settings)
{
    (void)settings;
    compute_node node;
    lu_engine engine;
    martlet_status status = rank_measure(call, &node, &engine);
    rank_summary own = rank_summarise(&engine);
    engine_close(&node, &engine);
    MARTLET_TRY(status);
    if (call->is_root)
        return report(call, &own);
    MPI_Ssend(&own, sizeof own, MPI_BYTE, 0, 0, call->world);
    return MARTLET_OK;
}

const command devices_command = {
    .name = "devices",
    .examples = "  martlet devices\n  mpirun -np 8 martlet devices --devices all --json ranks.json\n",
    .options = (const command_option[]){{0}},
    .uses_accelerators = true,
    .run = run_devices,
};
