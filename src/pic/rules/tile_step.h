/* The order in which the rules apply to a tile's fields during a pass. */
#ifndef MARTLET_PIC_RULES_TILE_STEP_H
#define MARTLET_PIC_RULES_TILE_STEP_H

#include "pic/rules/antenna.h"
#include "pic/rules/pml.h"
#include "pic/rules/smoothing.h"
#include "pic/rules/walls.h"

/* After the plain advance of B. Returns the energy that leaves the box in the step. */
RULE double finish_b(const rule_scope *scope, float before, int steps)
{
    double lost = damp_b_in_layers(scope, before, steps);
    mirror_field(scope, scope->b, 3);
    mirror_field(scope, scope->lagging_b, 3);
    return steps ? lost + energy_through_walls(scope) : 0;
}

/* After the particles have deposited, in any pass. */
RULE void finish_flows(const rule_scope *scope, TEAM_DATA float *spare)
{
    smooth_flows(scope, spare);
    fold_flows(scope);
}

/* And then in a step. Like finish_b, it returns the energy that leaves the box. */
RULE double add_sources(const rule_scope *scope, TEAM_DATA const float *envelopes, int64_t step)
{
    double lost = damp_e_in_layers(scope);
    return lost - shine_lasers(scope, envelopes, step);
}

RULE plane_power flux_power(const rule_scope *scope, int flux)
{
    int axis = scope->run->fluxes[flux].axis;
    return power_through(scope, axis, plane_in_box(scope, axis, scope->run->fluxes[flux].plane));
}

/* Where Gauss's law is the plain one: off the walls, which hold surface charge, and out of the layers. */
RULE node_span lawful_span(const rule_scope *scope, node_span span)
{
    for (int face = 0; face < FACES; face++) {
        int axis = face / 2;
        int margin = scope->run->walls[face].margin;
        if (!((scope->tile.walls | scope->tile.layers) >> face & 1))
            continue;
        span = face % 2 ? span_within(span, axis, 0, plane_in_box(scope, axis, scope->run->cells[axis] - margin))
                        : span_within(span, axis, plane_in_box(scope, axis, margin) + 1, scope->run->box[axis]);
    }
    return span;
}

#endif
