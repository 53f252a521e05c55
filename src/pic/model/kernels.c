/* The plasma's kernels on a model device: each costs simulated time, and touches no data. */
#include "pic/model/model_kernels.h"

#include "base/memory.h"
#include "node/model_device.h"

#include <math.h>
#include <stdlib.h>

/* It has no use for some of a kernel's arguments. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

struct pic_state {
    compute_device *device;
    const pic_domain *domain;
    const pic_costs *costs;
    int64_t (*particle_bytes)[WAYS]; /* for each peer, in every step */
};

static martlet_status create_state(compute_device *device, pic_problem problem, pic_state **state)
{
    MARTLET_TRY(MEMORY_NEW(*state, 1));
    **state = (pic_state){device, problem.domain};
    return MEMORY_NEW((*state)->particle_bytes, problem.domain->peer_count);
}

static void destroy_state(pic_state *state)
{
    free(state->particle_bytes);
    free(state);
}

/* Sharing the charge and measuring each make half of what a row of the history adds. A tile is one thread's work. */
static device_event run_pass(pic_state *state, const pic_pass *pass, range tiles, device_order order)
{
    const pic_costs *costs = state->costs;
    double extras = ((pass->share == SHARE_CHARGE) + pass->measure) / 2.0;
    double sum = 0;
    double longest = 0;
    for (int64_t i = tiles.begin; i < tiles.end; i++) {
        const tile_load *load = &costs->loads[state->domain->numbers.begin + state->domain->work_order[i]];
        double seconds = pass->kind == PASS_STEP ? pic_step_seconds(costs, load) : costs->core.cell * load->cells;
        seconds += extras * tile_measuring_seconds(&costs->core, load);
        sum += seconds;
        longest = fmax(longest, seconds);
    }
    model_job job = {pass->step, fmax(sum / costs->threads, longest), .piece_seconds = longest};
    return model_submit(state->device, job, order);
}

/* Particles leave through faces alone. Both ends work it out from the sender's tile. */
static int64_t particle_bytes(const pic_state *state, int peer, parcel_way way)
{
    const pic_domain *domain = state->domain;
    range parcels = domain->peers[peer].parcels;
    int64_t bytes = 0;
    for (const pic_parcel *parcel = domain->parcels[way] + parcels.begin; parcel < domain->parcels[way] + parcels.end;
         parcel++) {
        int crossed = 0;
        int across = 0;
        for (int axis = 0; axis < 3; axis++) {
            crossed += direction_along(parcel->direction, axis) != 0;
            across = direction_along(parcel->direction, axis) ? axis : across;
        }
        if (crossed == 1)
            bytes += (int64_t)(state->costs->loads[parcel->sender].leaving_bytes *
                               (double)domain->tiling->tiles[across] / (double)domain->tiling->cells[across]);
    }
    return bytes;
}

void pic_model_attach(pic_state *state, const pic_costs *costs)
{
    state->costs = costs;
    for (int peer = 0; peer < state->domain->peer_count; peer++)
        for (parcel_way way = 0; way < WAYS; way++)
            state->particle_bytes[peer][way] = particle_bytes(state, peer, way);
}

static int64_t outgoing_bytes(pic_state *state, const pic_pass *pass, int peer)
{
    return state->particle_bytes[peer][OUTGOING];
}

static int64_t incoming_bytes(pic_state *state, int peer, device_buffer fields)
{
    return state->particle_bytes[peer][INCOMING];
}

static device_event pack(pic_state *state, const pic_pass *pass, int peer, peer_messages messages, device_order order)
{
    double bytes = (double)(state->domain->peers[peer].field_bytes[OUTGOING] + state->particle_bytes[peer][OUTGOING]);
    return model_submit(state->device, (model_job){pass->step, 2 * bytes / state->costs->bandwidth}, order);
}

static void accept(pic_state *state, int peer, peer_messages messages)
{
}

static martlet_status read_measures(pic_state *state, pic_measures *measures)
{
    *measures = (pic_measures){0};
    return MARTLET_OK;
}
// NOLINTEND(misc-unused-parameters)

const pic_kernels pic_model_kernels = {
    .create_state = create_state,
    .destroy_state = destroy_state,
    .run_pass = run_pass,
    .pack = pack,
    .outgoing_bytes = outgoing_bytes,
    .incoming_bytes = incoming_bytes,
    .accept = accept,
    .read_measures = read_measures,
};
