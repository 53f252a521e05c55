#include "pic/rulebook.h"

#include "pic/particle.h"

#include <math.h>
#include <stdlib.h>

/* The conductivity rises as the cube of the depth, to the usual optimum for that power. */
static wall_rules wall_for(const pic_deck *deck, int face)
{
    const deck_boundary *boundary = &deck->walls[face];
    wall_rules wall = {boundary->fields, boundary->particles, (int)boundary->layer};
    /* A window's back drops particles whose clouds reach into the box. */
    wall.margin = face == 0 && deck->window.line ? deck_guard(deck) - 1 : wall.layer;
    double deepest = 3.2 / deck->spacing[face / 2];
    for (int depth = 0; wall.layer > 0 && depth <= 2 * wall.layer; depth++)
        wall.decay[depth] = (float)exp(-deepest * pow(depth / (2.0 * wall.layer), 3) * deck->time.dt);
    return wall;
}

static flux_rules flux_for(const pic_deck *deck, const deck_flux *flux)
{
    int64_t plane = llround(flux->at / deck->spacing[flux->axis]);
    return (flux_rules){flux->axis,
                        (int)(deck_is_periodic(deck, flux->axis) ? plane % deck->cells[flux->axis] : plane)};
}

martlet_status rulebook_create(const pic_deck *deck, const pic_tiling *tiling, pic_rulebook *book)
{
    run_rules *run = &book->run;
    *book = (pic_rulebook){{.dims = deck->dims,
                            .pitch = (int)field_pitch(tiling),
                            .shape_nodes = deck_shape_nodes(deck),
                            .smoothing = (int)deck->numerics.smoothing,
                            .dt = deck->time.dt}};
    for (int axis = 0; axis < 3; axis++) {
        run->cells[axis] = (int)deck->cells[axis];
        run->guard[axis] = tiling->guard[axis];
        run->box[axis] = tiling->box[axis];
        run->stride[axis] = tiling->stride[axis];
        run->spacing[axis] = deck->spacing[axis];
    }
    for (int face = 0; face < FACES; face++)
        run->walls[face] = wall_for(deck, face);
    for (; run->flux_count < deck->flux_count; run->flux_count++)
        run->fluxes[run->flux_count] = flux_for(deck, &deck->fluxes[run->flux_count]);
    for (int i = 0; i < deck->laser_count; i++)
        MARTLET_TRY(rulebook_add_laser(deck, tiling, &deck->lasers[i], book));
    return MARTLET_OK;
}

void rulebook_destroy(pic_rulebook *book)
{
    free(book->envelopes);
}

static bool is_near(const tile_frame *frame, int axis, int plane)
{
    return plane >= frame->origin[axis] && plane <= frame->origin[axis] + frame->size[axis];
}

tile_frame rulebook_frame(const pic_rulebook *book, const pic_tiling *tiling, const tile_shape *shape)
{
    const run_rules *run = &book->run;
    tile_frame frame = {0};
    for (int axis = 0; axis < 3; axis++) {
        frame.origin[axis] = (int)shape->origin[axis];
        frame.size[axis] = shape->size[axis];
    }
    for (int face = 0; face < FACES; face++) {
        int axis = face / 2;
        int gap = face % 2 ? run->cells[axis] - frame.origin[axis] - frame.size[axis] : frame.origin[axis];
        int layer = run->walls[face].layer;
        frame.walls |= tiling_touches_wall(tiling, shape, face) << face;
        frame.layers |= (layer > 0 && gap - run->guard[axis] < layer) << face;
    }
    for (int i = 0; i < run->laser_count; i++)
        frame.is_crossed |= is_near(&frame, run->lasers[i].face / 2, run->lasers[i].plane);
    for (int i = 0; i < run->flux_count; i++)
        frame.is_crossed |= is_near(&frame, run->fluxes[i].axis, run->fluxes[i].plane);
    return frame;
}

/* At the start the momenta are at E's time, so they get only the second half of a Boris push. */
species_rules rulebook_species(const pic_deck *deck, int index, int64_t step)
{
    const double fastest = 1 - 1e-6; /* in cells a step; rounding must not carry a particle past the guard */
    const deck_species *species = &deck->species[index];
    float half_kick = (float)(species->charge * deck->time.dt / (2 * species->mass));
    species_rules rules = {
        .weighted = species_is_weighted(species),
        .turns_by_mean = deck->numerics.pusher == PUSHER_HIGUERA_CARY,
        .first_kick = step == 0 ? 0 : half_kick,
        .rotation = step == 0 ? half_kick / 2 : half_kick,
        .second_kick = half_kick,
        .charge = (float)(species->charge * species_weight(species)),
    };
    for (int axis = 0; axis < 3; axis++) {
        double cells = deck->time.dt / deck_cell_length(deck, axis);
        rules.reach[axis] = (float)(POSITION_ONE * (axis < deck->dims && cells > fastest ? fastest : cells));
    }
    return rules;
}

thermal_rules rulebook_thermal(const deck_species *species)
{
    const double *spread = species->thermal.values;
    return (thermal_rules){{spread[0], spread[1], spread[2]}, species->temperature / species->mass};
}
