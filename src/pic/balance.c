/*
 * Moving tiles between ranks. A tile's cost is the time that it has taken where it is, so a slow node's tiles cost
 * more. That misjudges what they will cost elsewhere, but a few rounds settle it.
 */
#include "base/memory.h"
#include "node/message.h"
#include "pic/simulation.h"

#include <stdlib.h>
#include <string.h>

static const double tolerated_excess = 1.04;

enum { TAG_MIGRANTS = 2 };

/* The images of the tiles that leave a rank, or of those that come. */
typedef struct {
    range numbers;              /* all its tiles, before or after */
    const pic_partition *peers; /* their owners, after or before */
    int64_t *bytes;             /* of each; 0 for one that stays */
    char *images;
} migrants;

typedef struct {
    MPI_Comm comm;
    migrants ways[WAYS];
    MPI_Request *requests;
} migration;

static int64_t bytes_before(const migrants *group, int64_t number)
{
    int64_t sum = 0;
    for (int64_t i = 0; i < number - group->numbers.begin; i++)
        sum += group->bytes[i];
    return sum;
}

/* Starts a message for each run of tiles with one peer: their sizes, or else their images. Returns how many. */
static int post_runs(const migration *move, parcel_way way, bool images, MPI_Request *requests)
{
    const migrants *group = &move->ways[way];
    int count = 0;
    for (range run = {group->numbers.begin}; run.begin < group->numbers.end; run.begin = run.end) {
        int peer = partition_owner(group->peers, run.begin);
        run.end = min64(partition_tiles(group->peers, peer).end, group->numbers.end);
        if (peer == comm_rank(move->comm))
            continue;
        int64_t offset = images ? bytes_before(group, run.begin) : 0;
        void *data = images ? group->images + offset : (void *)&group->bytes[run.begin - group->numbers.begin];
        int64_t bytes = images ? bytes_before(group, run.end) - offset : range_size(run) * (int64_t)sizeof(int64_t);
        if (way == OUTGOING)
            message_send(data, bytes, peer, TAG_MIGRANTS, move->comm, &requests[count++]);
        else
            message_receive(data, bytes, peer, TAG_MIGRANTS, move->comm, &requests[count++]);
    }
    return count;
}

static void swap_runs(const migration *move, bool images)
{
    int count = post_runs(move, INCOMING, images, move->requests);
    count += post_runs(move, OUTGOING, images, move->requests + count);
    MPI_Waitall(count, move->requests, MPI_STATUSES_IGNORE);
}

static martlet_status save_leavers(const pic_simulation *simulation, migration *move)
{
    const pic_kernels *kernels = simulation->plan->backend.kernels;
    migrants *out = &move->ways[OUTGOING];
    migrants *in = &move->ways[INCOMING];
    MARTLET_TRY(MEMORY_NEW(out->bytes, range_size(out->numbers)));
    MARTLET_TRY(MEMORY_NEW(in->bytes, range_size(in->numbers)));
    MARTLET_TRY(MEMORY_NEW(move->requests, range_size(out->numbers) + range_size(in->numbers)));
    for (int t = 0; t < range_size(out->numbers); t++)
        if (out->numbers.begin + t < in->numbers.begin || out->numbers.begin + t >= in->numbers.end)
            out->bytes[t] = kernels->save_tile(simulation->exchange.state, t, NULL);
    MARTLET_TRY(MEMORY_NEW(out->images, bytes_before(out, out->numbers.end)));
    char *image = out->images;
    for (int t = 0; t < range_size(out->numbers); image += out->bytes[t++])
        if (out->bytes[t] > 0)
            kernels->save_tile(simulation->exchange.state, t, image);
    return MARTLET_OK;
}

static martlet_status settle_arrivals(pic_simulation *simulation, const migrants *in)
{
    MARTLET_TRY(simulation_follow_plan(simulation));
    const char *image = in->images;
    for (int t = 0; t < range_size(in->numbers); image += in->bytes[t++])
        if (in->bytes[t] > 0)
            MARTLET_TRY(
                simulation->plan->backend.kernels->restore_tile(simulation->exchange.state, t, image, in->bytes[t]));
    return MARTLET_OK;
}

static martlet_status migrate(pic_simulation *simulation, migration *move, pic_partition *next)
{
    migrants *in = &move->ways[INCOMING];
    MARTLET_TRY(message_agree(move->comm, save_leavers(simulation, move)));
    swap_runs(move, false);
    MARTLET_TRY(message_agree(move->comm, MEMORY_NEW(in->images, bytes_before(in, in->numbers.end))));
    swap_runs(move, true);
    pic_partition before = simulation->plan->partition;
    simulation->plan->partition = *next;
    *next = before;
    MARTLET_TRY(message_agree(move->comm, settle_arrivals(simulation, in)));
    return simulation_pass(simulation, (pic_pass){PASS_RESUME});
}

martlet_status simulation_share_by_cost(pic_simulation *simulation, const double *costs)
{
    const pic_plan *plan = simulation->plan;
    pic_partition next = {0};
    martlet_status status = partition_by_cost(plan->comm, costs, range_size(plan->domain.numbers), &next);
    if (status == MARTLET_OK &&
        memcmp(next.first_tile, plan->partition.first_tile, next.ranks * sizeof(int64_t)) != 0) {
        migration move = {
            plan->comm,
            {{plan->domain.numbers, &next}, {partition_tiles(&next, comm_rank(plan->comm)), &plan->partition}}};
        status = simulation_settle(simulation);
        status = status == MARTLET_OK ? migrate(simulation, &move, &next) : status;
        simulation->migrations++;
        for (parcel_way way = 0; way < WAYS; way++) {
            free(move.ways[way].bytes);
            free(move.ways[way].images);
        }
        free(move.requests);
    }
    free(next.first_tile);
    return status;
}

static martlet_status balance_by(pic_simulation *simulation, double *seconds)
{
    const pic_plan *plan = simulation->plan;
    plan->backend.kernels->take_seconds(simulation->exchange.state, seconds);
    double own = 0;
    for (int64_t t = 0; t < range_size(plan->domain.numbers); t++)
        own += seconds[t];
    double slowest = 0;
    double total = 0;
    MPI_Allreduce(&own, &slowest, 1, MPI_DOUBLE, MPI_MAX, plan->comm);
    MPI_Allreduce(&own, &total, 1, MPI_DOUBLE, MPI_SUM, plan->comm);
    bool is_uneven = slowest * plan->partition.ranks > tolerated_excess * total;
    return is_uneven ? simulation_share_by_cost(simulation, seconds) : MARTLET_OK;
}

martlet_status simulation_balance(pic_simulation *simulation)
{
    double *seconds = NULL;
    martlet_status status =
        message_agree(simulation->plan->comm, MEMORY_NEW(seconds, range_size(simulation->plan->domain.numbers)));
    if (status == MARTLET_OK)
        status = balance_by(simulation, seconds);
    free(seconds);
    return status;
}
