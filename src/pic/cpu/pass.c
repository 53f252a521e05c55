/* One pass over one tile, from its neighbours' publications to its own, while all of it is in cache. */
#include "node/denormals.h"
#include "pic/cpu/state.h"

#include <math.h>
#include <stdlib.h>

static void note_failure(pic_state *state, martlet_status status)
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

static bool has_failed(pic_state *state)
{
    pthread_mutex_lock(&state->failure_lock);
    bool failed = state->failure != MARTLET_OK;
    pthread_mutex_unlock(&state->failure_lock);
    return failed;
}

/* A cell's length along an axis. The current along one that is left out is counted in plain lengths. */
static double cell_length(const pic_deck *deck, int axis)
{
    return axis < deck->dims ? deck->spacing[axis] : deck->time.dt;
}

/* At the start the momenta are at E's time, so they get only the second half of a Boris push. */
static push_request request_for(const tile_visit *visit, int index)
{
    const double fastest = 1 - 1e-6; /* in cells a step; rounding must not carry a particle past the guard */
    const pic_deck *deck = visit->state->deck;
    const deck_species *species = &deck->species[index];
    float half_kick = (float)(species->charge * deck->time.dt / (2 * species->mass));
    push_request request = {
        .tiling = visit->box.tiling,
        .shape = &visit->place->shape,
        .cells = visit->space->cells,
        .weighted = species_is_weighted(species),
        .moves = visit->pass->kind == PASS_STEP,
        .measures = visit->pass->measure,
        .first_kick = visit->pass->at_start ? 0 : half_kick,
        .rotation = visit->pass->at_start ? half_kick / 2 : half_kick,
        .second_kick = half_kick,
        .charge = (float)(species->charge * species_weight(species)),
    };
    for (int axis = 0; axis < 3; axis++) {
        double cells = deck->time.dt / cell_length(deck, axis);
        request.reach[axis] = (float)(POSITION_ONE * (axis < deck->dims ? fmin(cells, fastest) : cells));
    }
    return request;
}

static martlet_status push_species(const tile_visit *visit, int index, push_outcome *outcome)
{
    const pic_state *state = visit->state;
    const particle_list *list = &visit->tile->species[index];
    tile_workspace *space = visit->space;
    push_request request = request_for(visit, index);
    int64_t room = list->count + MOST_LANES;
    MARTLET_TRY(MEMORY_GROW(space->leavers, &space->leaver_room, LEAVER_COLUMNS * room));
    int32_t *first = space->leavers;
    outcome->leavers = (leaver_columns){first, first + room, {first + 2 * room, first + 3 * room, first + 4 * room}};
    if (request.moves || request.measures)
        state->on_particles->push(&request, list, &space->wanted, outcome);
    if (visit->pass->charge) {
        state->on_particles->deposit_weights(&request, list, space->corners);
        state->on_fields->collect_weights(request.tiling, space->corners, request.charge, space->density);
    }
    return MARTLET_OK;
}

static void note_first_chunk(const tile_visit *visit)
{
    visit->output->chunk_bytes = 0;
    for (int i = visit->state->deck->species_count - 1; i >= 0; i--) {
        if (visit->tile->species[i].count > 0) {
            visit->output->first_chunk = visit->tile->species[i].chunks[0];
            visit->output->chunk_bytes = pool_of(visit->state, i)->columns * (int64_t)sizeof(particle_word[CHUNK]);
        }
    }
}

/* Or a moving plasma would leave a trail of large buffers behind it. */
static void shrink_idle_rows(publication *output, int species)
{
    enum { SMALL_WORDS = 256 };
    if (output->row_room > SMALL_WORDS && output->starts[(int64_t)species * DIRECTIONS] < output->row_room / 4) {
        free(output->rows);
        output->rows = NULL;
        output->row_room = 0;
    }
}

/* Returns whether the tile had any particles. */
static bool pass_particles(const tile_visit *visit)
{
    pic_state *state = visit->state;
    const pic_deck *deck = state->deck;
    double *sums = visit->tile->sums;
    int64_t particles = 0;
    shrink_idle_rows(visit->output, deck->species_count);
    for (int i = 0; i < deck->species_count; i++) {
        if (visit->pass->kind != PASS_LOAD)
            note_failure(state, take_arrivals(visit, i));
        int64_t count = visit->tile->species[i].count;
        if (count > 0 && particles == 0)
            state->on_fields->make_interpolators(&visit->box, visit->space->cells);
        particles += count;
        push_outcome outcome = {0};
        if (count > 0)
            note_failure(state, push_species(visit, i, &outcome));
        note_failure(state, send_leavers(visit, i, &outcome));
        sums[SUM_KINETIC + i] =
            outcome.kinetic * deck->species[i].mass * species_weight(&deck->species[i]) * deck_cell_volume(deck);
    }
    sums[SUM_PARTICLES] = (double)particles;
    note_first_chunk(visit);
    return particles > 0;
}

static void add_correction(const tile_visit *visit)
{
    const field_box *box = &visit->box;
    const float *correction = (const float *)visit->pass->correction.host + 3 * visit->place->first_cell;
    FOR_EACH_ROW (box->tiling, box->own, first)
        for (int node = first; node < first + box->own.extent[0]; node++)
            for (int axis = 0; axis < 3; axis++)
                box->e.along[axis][node] += *correction++;
}

static void publish_field(const tile_visit *visit, bool has_particles)
{
    const tile_workspace *space = visit->space;
    bool steps = visit->pass->kind == PASS_STEP;
    field_sources sources = {
        .steps = steps,
        .cells = steps && has_particles ? space->cells : NULL,
        .edges = space->edges,
        .density = visit->pass->charge && has_particles ? space->density : NULL,
    };
    for (int axis = 0; axis < 3; axis++)
        sources.current_scale[axis] = (float)cell_length(visit->state->deck, axis);
    if (visit->pass->correction.host)
        add_correction(visit);
    visit->state->on_fields->publish(&visit->box, &sources, visit->output->field);
}

static void visit_tile(const tile_visit *visit)
{
    const pic_pass *pass = visit->pass;
    if (pass->kind != PASS_LOAD) {
        gather_field(visit);
        visit->state->on_fields->advance_b(&visit->box, pass->at_start ? 0 : 0.5F, pass->kind == PASS_STEP);
    } else if (!has_failed(visit->state)) { /* a profile that loops for ever is tried only once */
        note_failure(visit->state, load_tile(visit));
    }
    if (pass->measure)
        measure_fields(visit);
    if (pass->samples.host)
        sample_fields(visit);
    bool has_particles = pass_particles(visit);
    visit->tile->checksum = pass->checksum ? tile_checksum(visit) : 0;
    publish_field(visit, has_particles);
}

typedef struct {
    pic_state *state;
    pic_pass pass;
    range tiles;
} pass_job;

static void pass_piece(const void *arguments, const cpu_piece *piece)
{
    const pass_job *job = arguments;
    pic_state *state = job->state;
    const pic_tiling *tiling = state->domain->tiling;
    int32_t index = state->domain->work_order[job->tiles.begin + piece->index];
    cpu_tile *tile = &state->tiles[index];
    tile_workspace *space = &state->workspaces[piece->thread];
    tile_visit visit = {state, &job->pass, &state->domain->tiles[index], tile, &tile->published[job->pass.number % 2],
                        space};
    visit.box = (field_box){tiling,
                            tiling_own_region(tiling, &visit.place->shape),
                            .e = space->e,
                            space->b,
                            field_arrays_at(tile->lagging_b, tiling),
                            {space->coordinates[0], space->coordinates[1], space->coordinates[2]}};
    for (int axis = 0; axis < 3; axis++)
        visit.box.step_over_spacing[axis] = (float)(state->deck->time.dt / state->deck->spacing[axis]);
    list_prefetches(&visit, state->domain->work_order[job->tiles.begin + min64(piece->index + 1, piece->count - 1)]);
    unsigned floating_point_mode = denormals_flush();
    visit_tile(&visit);
    denormals_restore(floating_point_mode);
}

device_event cpu_run_pass(pic_state *state, const pic_pass *pass, range tiles, device_order order)
{
    pass_job job = {state, *pass, tiles};
    return cpu_submit(state->device, (cpu_job){pass_piece, CPU_ARGUMENTS(job), .pieces = range_size(tiles)}, order);
}
