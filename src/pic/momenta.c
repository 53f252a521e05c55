#include "pic/momenta.h"

#include <math.h>

/* The table ends at a kinetic energy of 32 temperatures, past which lies under 1e-11 of the particles. */
static const double root_step = 5.66 / (JUTTNER_POINTS - 1);

static double momentum_at(double theta, double root)
{
    double kinetic = theta * root * root;
    return sqrt(kinetic * (kinetic + 2));
}

/* u^2 exp(-gamma / theta) du, in terms of s with gamma = 1 + theta s^2, up to a constant. */
static double juttner_density(double theta, double s)
{
    double kinetic = theta * s * s;
    return s * s * sqrt(kinetic + 2) * (kinetic + 1) * exp(-s * s);
}

void momentum_law_init(momentum_law *law, const deck_species *species)
{
    for (int axis = 0; axis < 3; axis++)
        law->spread[axis] = species->thermal.values[axis];
    law->theta = species->temperature / species->mass;
    law->cumulative[0] = 0;
    for (int i = 1; law->theta >= 0 && i < JUTTNER_POINTS; i++)
        law->cumulative[i] = law->cumulative[i - 1] + juttner_density(law->theta, (i - 0.5) * root_step);
}

static thermal_draw juttner_draw(const momentum_law *law, const double uniform[4])
{
    double target = uniform[0] * law->cumulative[JUTTNER_POINTS - 1];
    int below = 0;
    for (int step = JUTTNER_POINTS / 2; step > 0; step /= 2)
        below += law->cumulative[below + step] <= target ? step : 0;
    const double *at = &law->cumulative[below];
    double size = momentum_at(law->theta, (below + (target - at[0]) / (at[1] - at[0])) * root_step);
    double along = 2 * uniform[1] - 1;
    double across = size * sqrt(1 - along * along);
    double angle = 2 * M_PI * uniform[2];
    return (thermal_draw){{size * along, across * cos(angle), across * sin(angle)}, uniform[3]};
}

/* Box and Muller's method. Single precision is all that a particle keeps. */
thermal_draw momentum_random(const momentum_law *law, const double uniform[4])
{
    if (law->theta >= 0)
        return juttner_draw(law, uniform);
    float radius[] = {sqrtf(-2 * logf((float)uniform[0])), sqrtf(-2 * logf((float)uniform[2]))};
    float angle[] = {(float)(2 * M_PI * uniform[1]), (float)(2 * M_PI * uniform[3])};
    return (thermal_draw){{law->spread[0] * radius[0] * cosf(angle[0]), law->spread[1] * radius[0] * sinf(angle[0]),
                           law->spread[2] * radius[1] * cosf(angle[1])}};
}

/* Newton's method on the logarithm of the lower tail, which is concave, so that it converges from anywhere. */
static double normal_quantile(double probability)
{
    double tail = fmin(probability, 1 - probability);
    double x = -sqrt(-2 * log(2 * tail));
    for (int i = 0; i < 6; i++) {
        double reached = erfc(-x / M_SQRT2) / 2;
        x -= log(reached / tail) * reached * sqrt(2 * M_PI) * exp(x * x / 2);
    }
    return probability < 0.5 ? x : -x;
}

thermal_draw momentum_quantile(const momentum_law *law, const double uniform[4])
{
    if (law->theta >= 0)
        return juttner_draw(law, uniform);
    thermal_draw draw = {0};
    for (int axis = 0; axis < 3; axis++)
        draw.u[axis] = law->spread[axis] * normal_quantile(uniform[axis]);
    return draw;
}

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/*
 * A Lorentz boost by the bulk momentum. A moving observer meets particles in proportion to 1 + V.v, so some that move
 * against the drift are first turned round (Zenitani, Phys. Plasmas 22, 042116).
 */
static void boost(const thermal_draw *draw, const double drift[3], double u[3])
{
    double bulk_gamma = sqrt(1 + dot(drift, drift));
    double gamma = sqrt(1 + dot(draw->u, draw->u));
    double along = dot(drift, draw->u);
    double shift = 0;
    if (-along / (bulk_gamma * gamma) > draw->flip) {
        shift = -2 * along / dot(drift, drift);
        along = -along;
    }
    shift += along / (bulk_gamma + 1) + gamma;
    for (int axis = 0; axis < 3; axis++)
        u[axis] = draw->u[axis] + shift * drift[axis];
}

void momentum_add_drift(const momentum_law *law, const thermal_draw *draw, const double drift[3], double u[3])
{
    if (law->theta >= 0) {
        boost(draw, drift, u);
        return;
    }
    for (int axis = 0; axis < 3; axis++)
        u[axis] = draw->u[axis] + drift[axis];
}
