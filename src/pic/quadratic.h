/*
 * Quadratic shapes, in the dialect of physics.h. Seen from half a cell lower, a particle in a cell touches three nodes
 * and two edges along each axis. It works on them a row along x at a time.
 */
#ifndef MARTLET_PIC_QUADRATIC_H
#define MARTLET_PIC_QUADRATIC_H

#include "pic/cell.h"

typedef struct {
    real node[3], edge[3];
    real change[3]; /* of the nodes' weights during a move */
} axis_weights;

PHYSICS int rows_along(int dims, int axis)
{
    return axis < dims ? 3 : 1;
}

/* The means of the weights at the two ends of a move. An axis that is left out has one node and one edge. */
PHYSICS axis_weights weights_along(int is_used, real middle, real move)
{
    real zero = {0};
    real bend = move * move * 0.125F;
    real low = 1 - middle;
    axis_weights flat = {{zero + 1, zero, zero}, {zero + 1, zero, zero}, {zero, zero, zero}};
    axis_weights curved = {{0.5F * low * low + bend, 0.5F + low * middle - 2 * bend, 0.5F * middle * middle + bend},
                           {low, middle, zero},
                           {-low * move, (low - middle) * move, middle * move}};
    return is_used ? curved : flat;
}

PHYSICS real over_nodes(const axis_weights *x, const real *values)
{
    return x->node[0] * values[0] + x->node[1] * values[1] + x->node[2] * values[2];
}

PHYSICS real over_edges(const axis_weights *x, const real *values)
{
    return x->edge[0] * values[0] + x->edge[1] * values[1];
}

/* Adds the row that is j nodes along y and k along z. A staggered component takes the edges' weights. */
PHYSICS void add_row_fields(const axis_weights *w, int j, int k, const real *row, real *e, real *b)
{
    real nodes = w[1].node[j] * w[2].node[k];
    real y_edge = w[1].edge[j] * w[2].node[k];
    real z_edge = w[1].node[j] * w[2].edge[k];
    e[0] += nodes * over_edges(w, row + ROW_EX);
    if (j < 2) {
        e[1] += y_edge * over_nodes(w, row + ROW_EY);
        b[2] += y_edge * over_edges(w, row + ROW_BZ);
    }
    if (k < 2) {
        e[2] += z_edge * over_nodes(w, row + ROW_EZ);
        b[1] += z_edge * over_edges(w, row + ROW_BY);
    }
    if (j < 2 && k < 2)
        b[0] += w[1].edge[j] * w[2].edge[k] * over_nodes(w, row + ROW_BX);
}

PHYSICS real mean_across(const axis_weights *first, int i, const axis_weights *second, int j)
{
    return first->node[i] * second->node[j] + first->change[i] * second->change[j] * (1.0F / 12);
}

/* Esirkepov's currents, in the order of a row's E. `along` is the charge times the move. */
PHYSICS void row_currents(const axis_weights *w, int j, int k, const real *along, real *out)
{
    for (int i = 0; i < 2; i++)
        out[ROW_EX + i] = along[0] * w[0].edge[i] * mean_across(&w[1], j, &w[2], k);
    for (int i = 0; i < 3; i++) {
        out[ROW_EY + i] = along[1] * w[1].edge[j] * mean_across(&w[0], i, &w[2], k);
        out[ROW_EZ + i] = along[2] * w[2].edge[k] * mean_across(&w[0], i, &w[1], j);
    }
}

#endif
