/*
 * The perfectly matched layer, in its convolutional form. Each difference across the layer has a fading memory, which
 * is added to the plain update. Both functions return the energy that this takes from the tile's own nodes.
 */
#ifndef MARTLET_PIC_RULES_PML_H
#define MARTLET_PIC_RULES_PML_H

#include "pic/rules/scope.h"

/* The layer's part of a span, and its depth in half cells as start + slope * coordinate. */
typedef struct {
    node_span span;
    int start, slope;
} layer_part;

RULE layer_part layer_in(const rule_scope *scope, int face, node_span span, int staggered)
{
    int axis = face / 2;
    int layer = scope->run->walls[face].layer;
    int edge = plane_in_box(scope, axis, face % 2 ? scope->run->cells[axis] - layer : layer);
    layer_part part;
    part.span = face % 2 ? span_within(span, axis, edge, edge + layer) : span_within(span, axis, edge - layer, edge);
    part.slope = face % 2 ? 2 : -2;
    part.start = part.slope / 2 * staggered - part.slope * edge;
    return part;
}

RULE double damp_b_component(const rule_scope *scope, int face, int turn, float before, int steps)
{
    int axis = face / 2;
    int across = (axis + turn) % 3;
    int64_t stride = scope->run->stride[axis];
    float factor = (turn == 1 ? 1.0F : -1.0F) * step_over_spacing(scope, axis);
    TEAM_DATA const float *e = component_in(scope, scope->e, (axis + 3 - turn) % 3);
    TEAM_DATA float *b = component_in(scope, scope->b, across);
    TEAM_DATA float *lagging = component_in(scope, scope->lagging_b, across);
    TEAM_DATA float *memory = component_in(scope, scope->memories, 2 * axis + turn - 1);
    layer_part part = layer_in(scope, face, span_within(whole_span(scope), axis, 0, scope->run->box[axis] - 1), 1);
    double taken = 0;
    FOR_EACH_NODE (part.span, at) {
        int64_t node = node_at(scope, at);
        float decay = scope->run->walls[face].decay[part.start + part.slope * at[axis]];
        float change = decay * memory[node] + (decay - 1) * factor * (e[node + stride] - e[node]);
        b[node] += before * change;
        if (!steps)
            continue;
        lagging[node] += (before + 0.5F) * change;
        memory[node] = change;
        double volume = own_volume(scope, 3 + across, at);
        taken -= volume > 0 ? volume * b[node] * change : 0;
    }
    return taken;
}

/* Follows the plain advance of B, with the same arguments. */
RULE double damp_b_in_layers(const rule_scope *scope, float before, int steps)
{
    double taken = 0;
    for (int face = 0; face < FACES; face++) {
        if (scope->tile.layers >> face & 1)
            taken += damp_b_component(scope, face, 1, before, steps) + damp_b_component(scope, face, 2, before, steps);
        TEAM_WAIT();
    }
    return taken;
}

RULE double damp_e_component(const rule_scope *scope, int face, int turn)
{
    int axis = face / 2;
    int across = (axis + turn) % 3;
    int64_t stride = scope->run->stride[axis];
    float factor = (turn == 1 ? -1.0F : 1.0F) * step_over_spacing(scope, axis);
    TEAM_DATA const float *e = component_in(scope, scope->e, across);
    TEAM_DATA const float *b = component_in(scope, scope->lagging_b, (axis + 3 - turn) % 3);
    TEAM_DATA float *memory = component_in(scope, scope->memories, PML_MEMORIES / 2 + 2 * axis + turn - 1);
    layer_part part = layer_in(scope, face, own_span(scope), 0);
    double taken = 0;
    FOR_EACH_NODE (part.span, at) {
        int64_t node = node_at(scope, at);
        float decay = scope->run->walls[face].decay[part.start + part.slope * at[axis]];
        float change = decay * memory[node] + (decay - 1) * factor * (b[node] - b[node - stride]);
        taken -= own_volume(scope, across, at) * e[node] * (memory[node] + change) / 2;
        memory[node] = change;
        scope->flows[4 * node + across] += change;
    }
    return taken;
}

RULE double damp_e_in_layers(const rule_scope *scope)
{
    double taken = 0;
    for (int face = 0; face < FACES; face++) {
        if (scope->tile.layers >> face & 1)
            taken += damp_e_component(scope, face, 1) + damp_e_component(scope, face, 2);
        TEAM_WAIT();
    }
    return taken;
}

#endif
