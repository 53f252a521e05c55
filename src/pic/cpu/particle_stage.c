/* A tile's particles during a pass: they arrive, collide, are pushed and weighed, and leave. */
#include "pic/cpu/state.h"

#include <stdlib.h>

static push_request request_for(const tile_visit *visit, int index)
{
    const pic_deck *deck = visit->state->deck;
    const pic_pass *pass = visit->pass;
    return (push_request){
        .tiling = visit->box.tiling,
        .shape = &visit->place->shape,
        .cells = visit->space->cells,
        .species = rulebook_species(deck, index, pass->step),
        .moves = pass->kind == PASS_STEP,
        .measures = pass->measure,
        .moment = pass->share == SHARE_MOMENT ? pass->moment : (pic_moment){EVERY_SPECIES, MOMENT_NONE, MOMENT_NONE},
    };
}

static martlet_status push_species(const tile_visit *visit, const push_request *request, const particle_list *list,
                                   push_outcome *outcome)
{
    tile_workspace *space = visit->space;
    int64_t room = list->count + MOST_LANES;
    MARTLET_TRY(MEMORY_GROW(space->indices, &space->index_room, LEAVER_COLUMNS * room));
    int32_t *first = space->indices;
    outcome->leavers = (leaver_columns){first, first + room, {first + 2 * room, first + 3 * room, first + 4 * room}};
    visit->state->on_particles->push(request, list, &space->wanted, outcome);
    return MARTLET_OK;
}

/* Returns whether the species has a part in what the pass shares. */
static bool weigh_species(const tile_visit *visit, const push_request *request, int index)
{
    const pic_state *state = visit->state;
    const deck_species *species = &state->deck->species[index];
    bool is_charge = request->moment.species == EVERY_SPECIES;
    if ((visit->pass->share != SHARE_CHARGE && visit->pass->share != SHARE_MOMENT) ||
        (!is_charge && request->moment.species != index))
        return false;
    double each = is_charge ? species->charge : request->moment.momentum == MOMENT_NONE ? 1 : species->mass;
    state->on_particles->deposit_weights(request, &visit->tile->species[index], visit->space->corners);
    state->on_fields->collect_weights(request->tiling, state->deck->numerics.shape == SHAPE_QUADRATIC,
                                      visit->space->corners, (float)(each * species_weight(species)),
                                      visit->space->density);
    return true;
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

static void pass_species(const tile_visit *visit, int index, bool *has_interpolators, particles_done *done)
{
    const pic_deck *deck = visit->state->deck;
    const deck_species *species = &deck->species[index];
    const particle_list *list = &visit->tile->species[index];
    push_request request = request_for(visit, index);
    push_outcome outcome = {0};
    visit->tile->sums[SUM_PARTICLES] += (double)list->count;
    if (list->count > 0 && !species->frozen && (request.moves || request.measures)) {
        if (!*has_interpolators)
            make_interpolators(visit);
        *has_interpolators = true;
        note_failure(visit->state, push_species(visit, &request, list, &outcome));
        done->moved = request.moves;
        visit->tile->tallies[TALLY_ADVANCES] += request.moves ? (double)list->count : 0;
    }
    if (list->count > 0)
        done->weighed |= weigh_species(visit, &request, index);
    if (visit->tile->frame.walls)
        turn_strays(visit, index, &outcome);
    note_failure(visit->state, send_leavers(visit, index, &outcome));
    visit->tile->sums[SUM_KINETIC + index] =
        outcome.kinetic * species->mass * species_weight(species) * deck_cell_volume(deck);
}

particles_done pass_particles(const tile_visit *visit)
{
    const pic_deck *deck = visit->state->deck;
    pass_kind kind = visit->pass->kind;
    bool collides = kind == PASS_STEP && deck->collisions_count > 0;
    bool has_interpolators = false;
    particles_done done = {0};
    shrink_idle_rows(visit->output, deck->species_count);
    visit->tile->sums[SUM_PARTICLES] = 0;
    for (int i = 0; collides && i < deck->species_count; i++)
        note_failure(visit->state, take_arrivals(visit, i));
    if (collides)
        note_failure(visit->state, collide_particles(visit));
    for (int i = 0; i < deck->species_count; i++) {
        if (!collides && (kind == PASS_STEP || kind == PASS_HOLD)) /* as late as may be, to find its tail in cache */
            note_failure(visit->state, take_arrivals(visit, i));
        pass_species(visit, i, &has_interpolators, &done);
    }
    note_first_chunk(visit);
    return done;
}
