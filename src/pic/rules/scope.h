/* A tile as the rules see it. A dialect comes first: see host.h. */
#ifndef MARTLET_PIC_RULES_SCOPE_H
#define MARTLET_PIC_RULES_SCOPE_H

#include "pic/rules/run_rules.h"

enum { PML_MEMORIES = 12 }; /* for each axis, of the two components of B across it; then likewise of E */

typedef struct {
    TEAM_DATA const run_rules *run;
    tile_frame tile;
    TEAM_DATA float *e, *b;     /* at the same time; three components each, `pitch` apart */
    TEAM_DATA float *lagging_b; /* half a step behind them, or once B has been advanced, ahead */
    TEAM_DATA float *memories;  /* of a PML */
    TEAM_DATA float *flows;     /* for each node, what currents add to Ex, Ey and Ez, and the charge density */
} rule_scope;

/* Part of a box, in the box's own coordinates. */
typedef struct {
    int first[3], end[3];
} node_span;

RULE int64_t node_at(const rule_scope *scope, const int *at)
{
    return at[0] + at[1] * scope->run->stride[1] + at[2] * scope->run->stride[2];
}

RULE TEAM_DATA float *component_in(const rule_scope *scope, TEAM_DATA float *field, int component)
{
    return field + (int64_t)component * scope->run->pitch;
}

RULE int touches_wall(const rule_scope *scope, int face)
{
    return scope->tile.walls >> face & 1;
}

/* Where a plane of nodes, counted from the origin, lies in the box. */
RULE int plane_in_box(const rule_scope *scope, int axis, int plane)
{
    return plane - scope->tile.origin[axis] + scope->run->guard[axis];
}

RULE int wall_in_box(const rule_scope *scope, int face)
{
    return scope->run->guard[face / 2] + face % 2 * scope->tile.size[face / 2];
}

RULE node_span whole_span(const rule_scope *scope)
{
    node_span span;
    for (int axis = 0; axis < 3; axis++) {
        span.first[axis] = 0;
        span.end[axis] = scope->run->box[axis];
    }
    return span;
}

/* The nodes whose E the tile advances: those of its cells, and those on an upper wall. */
RULE node_span own_span(const rule_scope *scope)
{
    node_span span;
    for (int axis = 0; axis < 3; axis++) {
        span.first[axis] = scope->run->guard[axis];
        span.end[axis] = span.first[axis] + scope->tile.size[axis] + touches_wall(scope, 2 * axis + 1);
    }
    return span;
}

RULE node_span span_within(node_span span, int axis, int first, int end)
{
    span.first[axis] = first > span.first[axis] ? first : span.first[axis];
    span.end[axis] = end < span.end[axis] ? end : span.end[axis];
    return span;
}

RULE node_span span_plane(node_span span, int axis, int plane)
{
    return span_within(span, axis, plane, plane + 1);
}

/* Components count from Ex to Bz. */
RULE int is_staggered(int component, int axis)
{
    return (component % 3 == axis) == (component < 3);
}

/* The volume that the tile answers for at a component's node. Half of a wall's lies outside. */
RULE double own_volume(const rule_scope *scope, int component, const int *at)
{
    double volume = 1;
    for (int axis = 0; axis < 3; axis++) {
        int place = at[axis] - scope->run->guard[axis];
        int staggered = is_staggered(component, axis);
        int on_wall = !staggered && ((place == 0 && touches_wall(scope, 2 * axis)) ||
                                     (place == scope->tile.size[axis] && touches_wall(scope, 2 * axis + 1)));
        volume *= scope->run->spacing[axis] * (on_wall ? 0.5 : place >= 0 && place < scope->tile.size[axis]);
    }
    return volume;
}

RULE float step_over_spacing(const rule_scope *scope, int axis)
{
    return (float)(scope->run->dt / scope->run->spacing[axis]);
}

#endif
