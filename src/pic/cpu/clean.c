/* Divergence cleaning by Marder's method: each error diffuses, at half the fastest stable rate. */
#include "pic/cpu/state.h"
#include "pic/rules/tile_step.h"

/* The change of a component for a unit difference of the error along its axis. */
static double diffusion(const pic_deck *deck, int axis)
{
    return pow(deck->courant_step, 2) / 4 / deck->spacing[axis];
}

/* The errors go into the flows' fourth lane for the while. */
static void clean_e(const tile_visit *visit)
{
    const rule_scope *scope = &visit->scope;
    const pic_deck *deck = visit->state->deck;
    node_values *errors = visit->space->flows;
    node_span own = own_span(scope);
    node_span reach = own;
    for (int axis = 0; axis < deck->dims; axis++)
        reach.end[axis] = reach.first[axis] + scope->tile.size[axis] + 1;
    reach = lawful_span(scope, reach);
    FOR_EACH_NODE (reach, at)
        errors[node_at(scope, at)][3] = (float)(residual_at(visit, node_at(scope, at)) - visit->pass->background);
    for (int axis = 0; axis < deck->dims; axis++) {
        node_span edges = span_within(own, axis, 0, own.first[axis] + scope->tile.size[axis]);
        FOR_EACH_NODE (edges, at) {
            int64_t node = node_at(scope, at);
            float difference = errors[node + scope->run->stride[axis]][3] - errors[node][3];
            visit->box.e.along[axis][node] += (float)diffusion(deck, axis) * difference;
        }
    }
    FOR_EACH_NODE (reach, at)
        errors[node_at(scope, at)][3] = 0;
}

/* Every copy of B gets the same change, since the divergence is known over the whole box. */
static void clean_b(const tile_visit *visit)
{
    const rule_scope *scope = &visit->scope;
    const pic_deck *deck = visit->state->deck;
    const node_values *errors = visit->space->sums;
    for (int axis = 0; axis < deck->dims; axis++) {
        node_span faces = span_within(whole_span(scope), axis, 1, scope->run->box[axis]);
        FOR_EACH_NODE (faces, at) {
            int64_t node = node_at(scope, at);
            float difference = errors[node][3] - errors[node - scope->run->stride[axis]][3];
            visit->box.lagging_b.along[axis][node] += (float)diffusion(deck, axis) * difference;
        }
    }
}

void clean_field(const tile_visit *visit)
{
    if (visit->pass->cleans == SHARE_CHARGE)
        clean_e(visit);
    else
        clean_b(visit);
}

void share_div_b(const tile_visit *visit)
{
    const rule_scope *scope = &visit->scope;
    node_span cells = own_span(scope);
    for (int face = 0; face < FACES; face++) {
        int axis = face / 2;
        int layer = scope->run->walls[face].layer;
        cells = span_within(cells, axis, face % 2 ? 0 : plane_in_box(scope, axis, layer),
                            plane_in_box(scope, axis, scope->run->cells[axis] - face % 2 * layer));
    }
    FOR_EACH_NODE (cells, at) {
        int64_t node = node_at(scope, at);
        double divergence = 0;
        for (int axis = 0; axis < scope->run->dims; axis++) {
            const float *b = visit->box.lagging_b.along[axis] + node;
            divergence += ((double)b[scope->run->stride[axis]] - b[0]) / scope->run->spacing[axis];
        }
        visit->output->field[node][3] = (float)divergence;
    }
}
