/*
 * One binary Coulomb collision, at any speed: the pair turns in its centre-of-momentum frame (Perez and others, Phys.
 * Plasmas 19, 083104) through Nanbu's cumulative angle (Phys. Rev. E 55, 4642).
 */
#ifndef MARTLET_PIC_RULES_SCATTER_H
#define MARTLET_PIC_RULES_SCATTER_H

#include "pic/rules/chance.h"

typedef struct {
    double p[3], energy;
} four_momentum;

RULE double inner_product(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

RULE four_momentum four_momentum_of(double mass, const double *u)
{
    four_momentum of = {{mass * u[0], mass * u[1], mass * u[2]}, mass * sqrt(1 + inner_product(u, u))};
    return of;
}

/* 1 - cos(angle), whose mean is 1 - exp(-s). Its sharpness is the inverse of Langevin's function, as a Pade fit. */
RULE double draw_versine(double s, chance *stream)
{
    double uniform = chance_uniform(stream);
    if (s < 0.02)
        return -s * (1 - s / 2) * log(uniform);
    double mean = exp(-fmin(s, 12.0));
    double sharpness = mean * (3 - 2.6 * mean + 0.7 * mean * mean) / ((1 - mean) * (1 + 0.1 * mean));
    return -log(uniform + (1 - uniform) * exp(-2 * sharpness)) / sharpness;
}

/* The change that turns `p`, of length `size`, by an angle about a random axis across it. */
RULE void draw_turn(const double *p, double size, double versine, chance *stream, double *change)
{
    double angle = chance_angle(stream);
    double sine = sqrt(fmax(versine * (2 - versine), 0.0));
    double first = sine * cos(angle);
    double second = sine * sin(angle);
    double across = sqrt(p[0] * p[0] + p[1] * p[1]);
    double x = across > 0 ? p[0] / across : 1;
    double y = across > 0 ? p[1] / across : 0;
    change[0] = first * x * p[2] - second * y * size - versine * p[0];
    change[1] = first * y * p[2] + second * x * size - versine * p[1];
    change[2] = -first * across - versine * p[2];
}

/*
 * The momentum that the first gains and the second loses. `strength` is n dt (q1 q2)^2 ln(Lambda) / (4 pi eps0^2), in
 * the deck's units.
 */
RULE void scatter(four_momentum a, four_momentum b, double masses, double strength, chance *stream, double *gain)
{
    double energy = a.energy + b.energy;
    double velocity[3];
    for (int axis = 0; axis < 3; axis++)
        velocity[axis] = (a.p[axis] + b.p[axis]) / energy;
    double gamma = 1 / sqrt(fmax(1 - inner_product(velocity, velocity), 1e-30));
    double stretch = gamma * gamma / (gamma + 1);
    double along = inner_product(velocity, a.p);
    double p[3];
    for (int axis = 0; axis < 3; axis++)
        p[axis] = a.p[axis] + (stretch * along - gamma * a.energy) * velocity[axis];
    double squared = fmax(inner_product(p, p), 1e-60 * masses);
    double size = sqrt(squared);
    double energies = gamma * gamma * (a.energy - along) * (b.energy - inner_product(velocity, b.p));
    double closeness = energies / squared + 1;
    double s = strength * gamma * size * closeness * closeness / (energy * a.energy * b.energy);
    draw_turn(p, size, draw_versine(s, stream), stream, gain);
    double boosted = stretch * inner_product(velocity, gain);
    for (int axis = 0; axis < 3; axis++)
        gain[axis] += boosted * velocity[axis];
}

#endif
