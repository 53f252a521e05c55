/* One pass over one tile, from its neighbours' publications to its own, while all of it is in cache. */
#include "base/host_clock.h"
#include "node/denormals.h"
#include "pic/cpu/state.h"

#include <string.h>

void note_failure(pic_state *state, martlet_status status)
{
    if (status == MARTLET_OK)
        return;
    pthread_mutex_lock(&state->failure_lock);
    if (state->failure == MARTLET_OK) {
        snprintf(state->failure_message, sizeof state->failure_message, "%s", martlet_message());
        state->failure = status;
    }
    pthread_mutex_unlock(&state->failure_lock);
}

bool has_failed(pic_state *state)
{
    pthread_mutex_lock(&state->failure_lock);
    bool failed = state->failure != MARTLET_OK;
    pthread_mutex_unlock(&state->failure_lock);
    return failed;
}

/* What the steps before this one have added. */
void hand_over_tallies(const pic_deck *deck, const cpu_tile *tile)
{
    memcpy(tile->sums + sums_of(deck).tallies, tile->tallies, tally_count(deck) * sizeof(double));
    memset(tile->tallies, 0, tally_count(deck) * sizeof(double));
}

static void begin_fields(const tile_visit *visit)
{
    const pic_pass *pass = visit->pass;
    pic_state *state = visit->state;
    if (pass->kind == PASS_HOLD || pass->kind == PASS_STEP)
        advance_fields(visit);
    if (pass->kind == PASS_RESUME)
        state->on_fields->split_components(
            &visit->box, last_publication(visit->state, (int32_t)(visit->tile - state->tiles))->field);
    if ((pass->kind == PASS_LOAD || pass->renews_front) && !has_failed(state)) /* a profile may loop for ever */
        note_failure(state, pass->renews_front ? renew_front(visit) : load_tile(visit));
}

static void visit_tile(const tile_visit *visit)
{
    const pic_pass *pass = visit->pass;
    if (pass->measure)
        hand_over_tallies(visit->state->deck, visit->tile);
    begin_fields(visit);
    if (pass->cleans != SHARE_NOTHING)
        clean_field(visit);
    if (pass->measure)
        measure_fields(visit);
    if (pass->samples.host)
        sample_fields(visit);
    particles_done done = pass_particles(visit);
    visit->tile->checksum = pass->checksum ? tile_checksum(visit) : 0;
    publish_field(visit, done);
}

typedef struct {
    pic_state *state;
    pic_pass pass;
    range tiles;
} pass_job;

tile_visit begin_visit(pic_state *state, const pic_pass *pass, int32_t index, int thread)
{
    const pic_tiling *tiling = state->domain->tiling;
    cpu_tile *tile = &state->tiles[index];
    tile_workspace *space = &state->workspaces[thread];
    tile_visit visit = {state, pass, &state->domain->tiles[index], tile, &tile->published[pass->number % 2], space};
    visit.box = (field_box){tiling,
                            tiling_own_region(tiling, &visit.place->shape),
                            .e = field_arrays_at(space->e, tiling),
                            field_arrays_at(space->b, tiling),
                            field_arrays_at(tile->lagging_b, tiling),
                            {space->coordinates[0], space->coordinates[1], space->coordinates[2]}};
    for (int axis = 0; axis < 3; axis++)
        visit.box.step_over_spacing[axis] = (float)(state->deck->time.dt / state->deck->spacing[axis]);
    visit.scope = (rule_scope){&state->rulebook->run, tile->frame,          space->e, space->b, tile->lagging_b,
                               tile->memories,        (float *)space->flows};
    return visit;
}

static void pass_piece(const void *arguments, const cpu_piece *piece)
{
    const pass_job *job = arguments;
    const int32_t *order = job->state->domain->work_order + job->tiles.begin;
    if (order[piece->index] < job->state->tiles_away)
        return;
    double started = job->pass.is_timed ? host_seconds() : 0;
    tile_visit visit = begin_visit(job->state, &job->pass, order[piece->index], piece->thread);
    list_prefetches(&visit, order[min64(piece->index + 1, piece->count - 1)]);
    unsigned floating_point_mode = denormals_flush();
    visit_tile(&visit);
    denormals_restore(floating_point_mode);
    double seconds = job->pass.is_timed ? host_seconds() - started : 0;
    visit.tile->seconds += seconds;
    visit.space->seconds += seconds;
}

device_event cpu_run_pass(pic_state *state, const pic_pass *pass, range tiles, device_order order)
{
    if (state->pass_number != pass->number) /* by a pass's second call, threads are reading it */
        state->pass_number = pass->number;
    pass_job job = {state, *pass, tiles};
    return cpu_submit(state->device, (cpu_job){pass_piece, CPU_ARGUMENTS(job), .pieces = range_size(tiles)}, order);
}

/* That many tiles are worked on at once. */
void cpu_take_seconds(pic_state *state, double *seconds, int workers)
{
    for (int64_t t = 0; t < range_size(state->numbers); t++) {
        seconds[t] = state->tiles[t].seconds / workers;
        state->tiles[t].seconds = 0;
    }
}
