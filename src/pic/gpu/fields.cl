/* A tile's fields, before its particles and after them. Sums are taken in the same order as on the CPU. */

/* Every kernel takes the same buffers. */
#define BUFFERS                                                                                                        \
    GLOBAL const run_rules *run, GLOBAL const float *envelopes, GLOBAL const slot_place *places, GLOBAL float *fields, \
        GLOBAL slot_list *lists, GLOBAL uint32_t *rows, GLOBAL const uint32_t *mail, GLOBAL double *tallies

FUNCTION GLOBAL float *slot_part(GLOBAL const run_rules *run, GLOBAL float *fields, const step_parameters *p,
                                 int64_t slot, int part)
{
    return fields + (slot * p->slot_components + part) * run->pitch;
}

FUNCTION rule_scope scope_of(GLOBAL const run_rules *run, GLOBAL const slot_place *places, GLOBAL float *fields,
                             const step_parameters *p)
{
    rule_scope scope = {run,
                        places[SLOT].frame,
                        slot_part(run, fields, p, SLOT, SLOT_E),
                        slot_part(run, fields, p, SLOT, SLOT_B),
                        slot_part(run, fields, p, SLOT, SLOT_LAGGING_B),
                        slot_part(run, fields, p, SLOT, SLOT_EXTERNAL + p->external_components),
                        slot_part(run, fields, p, SLOT, SLOT_FLOWS)};
    return scope;
}

FUNCTION void add_to_tally(GLOBAL double *tallies, const step_parameters *p, int tally, double value)
{
    if (value != 0)
        tallies[(SLOT * p->tallies + tally) * TEAM_MEMBERS + MEMBER] += value;
}

/* NULL if the source gives nothing to this node. */
FUNCTION GLOBAL const float *contribution_at(GLOBAL const run_rules *run, GLOBAL const slot_source *source,
                                             GLOBAL float *fields, GLOBAL const uint32_t *mail,
                                             const step_parameters *p, const int *at)
{
    int dense = 0;
    int in_box = 0;
    for (int axis = 2; axis >= 0; axis--) {
        int within = at[axis] - source->corner[axis];
        if (within < 0 || within >= source->extent[axis])
            return 0;
        dense = dense * source->extent[axis] + within;
        in_box += within * run->stride[axis];
    }
    if (source->slot < 0)
        return (GLOBAL const float *)mail + source->first + 4 * dense;
    return slot_part(run, fields, p, source->slot, SLOT_PUBLISHED + 4 * (1 - p->parity)) + 4 * (source->first + in_box);
}

/* A member takes a whole line across the axis. */
FUNCTION void wrap_onto_itself(const rule_scope *scope, int axis, GLOBAL float *sums)
{
    int guard = scope->run->guard[axis];
    int size = scope->tile.size[axis];
    int stride = 4 * scope->run->stride[axis];
    node_span starts = span_plane(whole_span(scope), axis, 0);
    FOR_EACH_NODE (starts, at) {
        for (int lane = 0; lane < 4; lane++) {
            GLOBAL float *line = sums + 4 * node_at(scope, at) + lane;
            for (int copying = 0; copying < 2; copying++) {
                for (int i = 0; i < scope->run->box[axis]; i++) {
                    int home = guard + ((i - guard) % size + size) % size;
                    if (copying)
                        line[i * stride] = line[home * stride];
                    else if (home != i)
                        line[home * stride] += line[i * stride];
                }
            }
        }
    }
}

/* By forward differences if `sense` is 1, and by backward ones if it is -1. */
FUNCTION float curl_at(const rule_scope *scope, GLOBAL float *field, int axis, int sense, int64_t node)
{
    float terms[2];
    for (int i = 0; i < 2; i++) {
        int along = (axis + 1 + i) % 3;
        GLOBAL const float *value = component_in(scope, field, (axis + 2 - i) % 3) + node;
        terms[i] =
            ROUNDED_PRODUCT(sense * step_over_spacing(scope, along), value[sense * scope->run->stride[along]] - *value);
    }
    return terms[0] - terms[1];
}

KERNEL gather_e(BUFFERS, step_parameters p)
{
    rule_scope scope = scope_of(run, places, fields, &p);
    GLOBAL float *sums = slot_part(run, fields, &p, SLOT, SLOT_SUMS);
    node_span box = whole_span(&scope);
    FOR_EACH_NODE (box, at) {
        float sum[4] = {0, 0, 0, 0};
        for (int direction = 0; direction < NEIGHBOURS; direction++) {
            GLOBAL const float *given = contribution_at(run, &places[SLOT].sources[direction], fields, mail, &p, at);
            for (int lane = 0; given && lane < 4; lane++)
                sum[lane] += given[lane];
        }
        for (int lane = 0; lane < 4; lane++) {
            sums[4 * node_at(&scope, at) + lane] = sum[lane];
            scope.flows[4 * node_at(&scope, at) + lane] = 0;
        }
    }
    TEAM_WAIT();
    for (int axis = 0; axis < 3; axis++) {
        if (places[SLOT].wraps >> axis & 1)
            wrap_onto_itself(&scope, axis, sums);
        TEAM_WAIT();
    }
    FOR_EACH_NODE (box, at)
        for (int axis = 0; axis < 3; axis++)
            component_in(&scope, scope.e, axis)[node_at(&scope, at)] = sums[4 * node_at(&scope, at) + axis];
    TEAM_WAIT();
    mirror_field(&scope, scope.e, 0);
}

KERNEL advance_b(BUFFERS, step_parameters p)
{
    rule_scope scope = scope_of(run, places, fields, &p);
    float before = p.step == 0 ? 0 : 0.5F;
    node_span reach = whole_span(&scope);
    for (int axis = 0; axis < run->dims; axis++)
        reach.end[axis]--;
    FOR_EACH_NODE (reach, at) {
        int64_t node = node_at(&scope, at);
        for (int axis = 0; axis < 3; axis++) {
            float curl = curl_at(&scope, scope.e, axis, 1, node);
            GLOBAL float *lagging = component_in(&scope, scope.lagging_b, axis) + node;
            component_in(&scope, scope.b, axis)[node] = *lagging - before * curl;
            *lagging -= (before + 0.5F) * curl;
        }
    }
    TEAM_WAIT();
    add_to_tally(tallies, &p, p.radiated_tally, finish_b(&scope, before, 1));
    for (int i = 0; scope.tile.is_crossed && i < run->flux_count; i++) {
        plane_power power = flux_power(&scope, i);
        add_to_tally(tallies, &p, p.flux_tallies + 2 * i, power.forward * run->dt);
        add_to_tally(tallies, &p, p.flux_tallies + 2 * i + 1, power.backward * run->dt);
    }
}

KERNEL publish(BUFFERS, step_parameters p)
{
    rule_scope scope = scope_of(run, places, fields, &p);
    GLOBAL float *out = slot_part(run, fields, &p, SLOT, SLOT_PUBLISHED + 4 * p.parity);
    GLOBAL float *spare = slot_part(run, fields, &p, SLOT, SLOT_SPARE);
    finish_flows(&scope, spare);
    add_to_tally(tallies, &p, p.radiated_tally, add_sources(&scope, envelopes, p.step));
    node_span box = whole_span(&scope);
    node_span own = own_span(&scope);
    FOR_EACH_NODE (box, at) {
        int64_t node = node_at(&scope, at);
        for (int lane = 0; lane < 4; lane++) {
            float change = scope.flows[4 * node + lane];
            if (lane < 3 && span_holds(own, at))
                change = component_in(&scope, scope.e, lane)[node] +
                         (curl_at(&scope, scope.lagging_b, lane, -1, node) + change);
            out[4 * node + lane] = change;
        }
    }
    TEAM_WAIT();
    damp_at_walls(&scope, out);
}
