/* The binomial filter. It is linear, so each tile filters its own currents and charge, and Gauss's law still holds. */
#ifndef MARTLET_PIC_RULES_SMOOTHING_H
#define MARTLET_PIC_RULES_SMOOTHING_H

#include "pic/rules/scope.h"

RULE void smooth_along(const rule_scope *scope, int axis, TEAM_DATA const float *from, TEAM_DATA float *to)
{
    node_span box = whole_span(scope);
    int64_t stride = 4 * (int64_t)scope->run->stride[axis];
    FOR_EACH_NODE (box, at) {
        TEAM_DATA const float *here = from + 4 * node_at(scope, at);
        TEAM_DATA const float *below = at[axis] > 0 ? here - stride : here;
        TEAM_DATA const float *above = at[axis] + 1 < box.end[axis] ? here + stride : here;
        float to_below = at[axis] > 0 ? 0.25F : 0;
        float to_above = at[axis] + 1 < box.end[axis] ? 0.25F : 0;
        for (int lane = 0; lane < 4; lane++)
            to[here - from + lane] = 0.5F * here[lane] + (to_below * below[lane] + to_above * above[lane]);
    }
    TEAM_WAIT();
}

/* `spare` is as large as the flows. */
RULE void smooth_flows(const rule_scope *scope, TEAM_DATA float *spare)
{
    int sweeps = scope->run->smoothing * scope->run->dims;
    for (int i = 0; i < sweeps; i++)
        smooth_along(scope, i % scope->run->dims, i % 2 ? spare : scope->flows, i % 2 ? scope->flows : spare);
    node_span box = whole_span(scope);
    box.end[2] *= sweeps % 2; /* there is nothing to copy back after an even number */
    FOR_EACH_NODE (box, at)
        for (int64_t i = 4 * node_at(scope, at), end = i + 4; i < end; i++)
            scope->flows[i] = spare[i];
    TEAM_WAIT();
}

#endif
