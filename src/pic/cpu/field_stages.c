/*
 * A tile's fields, before its particles and after them. Most tiles need only the vector kernels. Those near a wall or a
 * laser, or whose currents are smoothed, also go through the rules.
 */
#include "pic/cpu/state.h"
#include "pic/rules/tile_step.h"

#include <string.h>

void measure_fluxes(const tile_visit *visit)
{
    const pic_deck *deck = visit->state->deck;
    double *tallies = visit->tile->tallies + TALLY_FLUXES;
    double *powers = visit->tile->sums + sums_of(deck).powers;
    for (int64_t i = 0; i < deck->flux_count; i++) {
        plane_power power = visit->tile->frame.is_crossed ? flux_power(&visit->scope, (int)i) : (plane_power){0};
        double duration = visit->pass->kind == PASS_STEP ? deck->time.dt : 0;
        powers[i] = power.forward - power.backward;
        tallies[2 * i] += power.forward * duration;
        tallies[2 * i + 1] += power.backward * duration;
    }
}

void advance_fields(const tile_visit *visit)
{
    const tile_frame *frame = &visit->tile->frame;
    float before = visit->pass->step == 0 ? 0 : 0.5F;
    bool steps = visit->pass->kind == PASS_STEP;
    gather_field(visit);
    if (frame->walls)
        mirror_field(&visit->scope, visit->scope.e, FIELD_EX);
    visit->state->on_fields->advance_b(&visit->box, before, steps);
    if (frame->walls | frame->layers)
        visit->tile->tallies[TALLY_RADIATED] += finish_b(&visit->scope, before, steps);
    if (visit->state->deck->flux_count > 0)
        measure_fluxes(visit);
}

void make_interpolators(const tile_visit *visit)
{
    const pic_state *state = visit->state;
    field_box felt = visit->box;
    if (state->deck->external.line) {
        int64_t floats = 3 * field_pitch(felt.tiling);
        float *sum = visit->space->felt;
        for (int64_t i = 0; i < floats; i++) {
            sum[i] = visit->scope.e[i] + visit->tile->external[i];
            sum[floats + i] = visit->scope.b[i] + visit->tile->external[floats + i];
        }
        felt.e = field_arrays_at(sum, felt.tiling);
        felt.b = field_arrays_at(sum + floats, felt.tiling);
    }
    bool by_rows = state->deck->numerics.shape == SHAPE_QUADRATIC;
    (by_rows ? state->on_fields->make_rows : state->on_fields->make_interpolators)(&felt, visit->space->cells);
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

static void add_box(const tile_visit *visit, const node_values *from, node_values *to)
{
    const pic_tiling *tiling = visit->box.tiling;
    box_region flat = {0, {tiling->box_nodes, 1, 1}};
    visit->state->on_fields->add_region(tiling, from, tiling->stride, flat, to);
}

/* The particles' part is published apart, so that the rules can work on it. */
static void publish_by_rules(const tile_visit *visit, const field_sources *sources)
{
    const pic_state *state = visit->state;
    tile_workspace *space = visit->space;
    field_box box = visit->box;
    if (sources->cells || sources->density) {
        box.own = (box_region){0};
        state->on_fields->publish(&box, sources, space->sums);
        add_box(visit, space->sums, space->flows);
    }
    finish_flows(&visit->scope, (float *)space->sums);
    if (sources->steps)
        visit->tile->tallies[TALLY_RADIATED] +=
            add_sources(&visit->scope, state->rulebook->envelopes, visit->pass->step);
    box.own = tiling_advanced_region(box.tiling, &visit->place->shape);
    state->on_fields->publish(&box, &(field_sources){.steps = sources->steps}, visit->output->field);
    add_box(visit, space->flows, visit->output->field);
    memset(space->flows, 0, box.tiling->box_nodes * sizeof *space->flows);
    if (sources->steps)
        damp_at_walls(&visit->scope, (float *)visit->output->field);
}

void publish_field(const tile_visit *visit, particles_done done)
{
    const pic_deck *deck = visit->state->deck;
    const tile_frame *frame = &visit->tile->frame;
    field_sources sources = {
        .steps = visit->pass->kind == PASS_STEP,
        .by_rows = deck->numerics.shape == SHAPE_QUADRATIC,
        .cells = done.moved ? visit->space->cells : NULL,
        .edges = visit->space->edges,
        .density = done.weighed ? visit->space->density : NULL,
    };
    for (int axis = 0; axis < 3; axis++)
        sources.current_scale[axis] = (float)deck_cell_length(deck, axis);
    if (visit->pass->correction.host)
        add_correction(visit);
    if (frame->walls || frame->layers || frame->is_crossed || deck->numerics.smoothing > 0)
        publish_by_rules(visit, &sources);
    else
        visit->state->on_fields->publish(&visit->box, &sources, visit->output->field);
    if (visit->pass->share == SHARE_DIV_B)
        share_div_b(visit);
}
