/*
 * The formulas of a particle's step. Whoever includes this defines `real` (a float, or a vector of them), `truth` (what
 * comparing two gives), real_sqrt, real_abs, real_select and PHYSICS (how to declare a function), so every kind of
 * processor runs the same physics. `dims` is a constant.
 */
#ifndef MARTLET_PIC_PHYSICS_H
#define MARTLET_PIC_PHYSICS_H

#include "pic/cell.h"

/* The fields at a place in a cell, from 0 to 1 on each axis. */
PHYSICS void interpolate_fields(int dims, const real *c, const real *at, real *e, real *b)
{
    e[0] = c[EX];
    e[1] = c[EY] + at[0] * c[EY_X];
    e[2] = c[EZ] + at[0] * c[EZ_X];
    b[0] = c[BX];
    b[1] = c[BY];
    b[2] = c[BZ];
    if (dims > 1) {
        e[0] += at[1] * c[EX_Y];
        e[2] += at[1] * (c[EZ_Y] + at[0] * c[EZ_XY]);
        b[0] += at[0] * c[BX_X];
        b[1] += at[1] * c[BY_Y];
    }
    if (dims > 2) {
        e[0] += at[2] * (c[EX_Z] + at[1] * c[EX_YZ]);
        e[1] += at[2] * (c[EY_Z] + at[0] * c[EY_ZX]);
        b[2] += at[2] * c[BZ_Z];
    }
}

PHYSICS real dot(const real *a, const real *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

PHYSICS real lorentz_factor(const real *u)
{
    return real_sqrt(1 + dot(u, u));
}

/* gamma - 1, without the cancellation. */
PHYSICS real kinetic_energy(const real *u)
{
    return dot(u, u) / (1 + lorentz_factor(u));
}

/* Half of Boris's electric kick, if `factor` is q dt / 2m. */
PHYSICS void kick(real *u, const real *e, float factor)
{
    u[0] += factor * e[0];
    u[1] += factor * e[1];
    u[2] += factor * e[2];
}

/* Higuera and Cary turn u with the gamma of the mean of its ends, which gets the E x B drift right at any speed. */
PHYSICS real mean_gamma_squared(const real *u, const real *t)
{
    real middle = 0.5F * (1 + dot(u, u) - dot(t, t));
    return middle + real_sqrt(middle * middle + dot(t, t) + dot(u, t) * dot(u, t));
}

/* Boris's rotation, multiplied through by gamma so that it takes one division. */
PHYSICS void rotate(real *u, const real *b, float factor, int by_mean)
{
    real t[3] = {factor * b[0], factor * b[1], factor * b[2]};
    real gamma_squared = by_mean ? mean_gamma_squared(u, t) : 1 + dot(u, u);
    real gamma = real_sqrt(gamma_squared);
    real scale = 2 / (gamma_squared + dot(t, t));
    real w[3] = {gamma * u[0] + (u[1] * t[2] - u[2] * t[1]), gamma * u[1] + (u[2] * t[0] - u[0] * t[2]),
                 gamma * u[2] + (u[0] * t[1] - u[1] * t[0])};
    u[0] += scale * (w[1] * t[2] - w[2] * t[1]);
    u[1] += scale * (w[2] * t[0] - w[0] * t[2]);
    u[2] += scale * (w[0] * t[1] - w[1] * t[0]);
}

/*
 * What is left of a move after its relay point, which lies on each face that the particle has crossed. Along the other
 * axes it is as far as the particle had come by then, so a move across one face keeps its straight line; across more,
 * it is a zigzag (Umeda's). `rest` starts as how far beyond its cell the move ends, on each axis in use.
 */
PHYSICS void rest_after_relay(int dims, const truth *crossed, const real *move, real *rest)
{
    real none = {0};
    real beyond_faces = real_abs(rest[0]);
    real across_faces = 1e-3F + real_select(crossed[0], real_abs(move[0]), none); /* one that stays has no rest */
    if (dims > 1) {
        beyond_faces += real_abs(rest[1]);
        across_faces += real_select(crossed[1], real_abs(move[1]), none);
    }
    if (dims > 2) {
        beyond_faces += real_abs(rest[2]);
        across_faces += real_select(crossed[2], real_abs(move[2]), none);
    }
    real late = beyond_faces / across_faces;
    rest[0] = real_select(crossed[0], rest[0], late * move[0]);
    rest[1] = dims > 1 ? real_select(crossed[1], rest[1], late * move[1]) : late * move[1];
    rest[2] = dims > 2 ? real_select(crossed[2], rest[2], late * move[2]) : late * move[2];
}

/* Shares `whole` between the low and the high side. */
PHYSICS void share_in_two(real whole, real at, real *out)
{
    out[1] = whole * at;
    out[0] = whole - out[1];
}

/* The same over two axes, the first varying fastest. `skew` corrects for moving along both at once. */
PHYSICS void share_in_four(real whole, real first, real second, real skew, real *out)
{
    real high = whole * first;
    out[3] = high * second + skew;
    out[1] = high - out[3];
    out[2] = whole * second - out[3];
    out[0] = whole - high - out[2];
}

/* The charge that a straight move within one cell carries along each edge (Villasenor and Buneman). */
PHYSICS void segment_currents(int dims, const real *middle, const real *move, real charge, real *out)
{
    real along[3] = {charge * move[0], charge * move[1], charge * move[2]};
    real skew = along[0] * move[1] * move[2] * (dims > 1 ? 1.0F / 12 : 0);
    if (dims == 3) {
        share_in_four(along[0], middle[1], middle[2], skew, out);
        share_in_four(along[1], middle[2], middle[0], skew, out + 4);
    } else {
        share_in_two(along[0], middle[1], out);
        share_in_two(along[1], middle[0], out + 2);
    }
    share_in_four(along[2], middle[0], middle[1], skew, out + cell_currents(dims) - 4);
}

/* A particle's weight on the eight corners of its cell, with x varying fastest. */
PHYSICS void corner_weights(const real *at, real weight, real *out)
{
    real layers[2];
    real no_skew = {0};
    share_in_two(weight, at[2], layers);
    share_in_four(layers[0], at[0], at[1], no_skew, out);
    share_in_four(layers[1], at[0], at[1], no_skew, out + 4);
}

#endif
