/* What becomes of a particle that has crossed a wall. Its whole move has been deposited by then. */
#ifndef MARTLET_PIC_RULES_ESCAPE_H
#define MARTLET_PIC_RULES_ESCAPE_H

#include "pic/rules/chance.h"
#include "pic/rules/position.h"
#include "pic/rules/scope.h"

typedef struct {
    uint32_t position[3];
    float u[3];
    float charge;      /* the density of it that the particle adds to a cell */
    int counts_charge; /* whether the flows hold that density in this pass */
} stray_particle;

/* A particle's weights on the nodes along one axis. */
typedef struct {
    int first, count;
    float weights[3];
} cloud_profile;

RULE cloud_profile cloud_along(const rule_scope *scope, const stray_particle *particle, int axis)
{
    cloud_profile cloud = {0, 1, {1, 0, 0}};
    if (axis >= scope->run->dims)
        return cloud;
    cloud.count = scope->run->shape_nodes;
    uint32_t position = particle->position[axis] - (cloud.count == 3 ? POSITION_ONE / 2 : 0);
    float at = (float)(position % POSITION_ONE) / POSITION_ONE;
    cloud.first = (int)(position / POSITION_ONE);
    cloud.weights[0] = cloud.count == 3 ? (1 - at) * (1 - at) / 2 : 1 - at;
    cloud.weights[2] = cloud.count == 3 ? at * at / 2 : 0;
    cloud.weights[1] = 1 - cloud.weights[0] - cloud.weights[2];
    return cloud;
}

typedef struct {
    cloud_profile along[3];
    int nodes;
} particle_cloud;

RULE particle_cloud cloud_of(const rule_scope *scope, const stray_particle *particle)
{
    particle_cloud cloud;
    cloud.nodes = 1;
    for (int axis = 0; axis < 3; axis++) {
        cloud.along[axis] = cloud_along(scope, particle, axis);
        cloud.nodes *= cloud.along[axis].count;
    }
    return cloud;
}

/* The weight on its i-th node, which it also locates. */
RULE float cloud_share(const particle_cloud *cloud, int i, int *at)
{
    float share = 1;
    for (int axis = 0; axis < 3; i /= cloud->along[axis++].count) {
        at[axis] = cloud->along[axis].first + i % cloud->along[axis].count;
        share *= cloud->along[axis].weights[i % cloud->along[axis].count];
    }
    return share;
}

/*
 * Part of a particle's cloud may still lie within the wall. A current carries it out to the edge of the box, or with
 * `sense` -1 brings it in from there, so that Gauss's law holds when the particle goes or comes.
 */
RULE void sweep_cloud(const rule_scope *scope, const stray_particle *particle, int face, float sense)
{
    int normal = face / 2;
    particle_cloud cloud = cloud_of(scope, particle);
    for (int i = 0, at[3]; i < cloud.nodes; i++) {
        float charge = sense * particle->charge * cloud_share(&cloud, i, at);
        if (particle->counts_charge)
            TEAM_ADD(scope->flows + 4 * node_at(scope, at) + 3, -charge);
        float change = (face % 2 ? -charge : charge) * (float)scope->run->spacing[normal];
        int end = face % 2 ? wall_in_box(scope, face) + scope->run->guard[normal] : at[normal];
        for (at[normal] = face % 2 ? at[normal] : 0; at[normal] < end; at[normal]++)
            TEAM_ADD(scope->flows + 4 * node_at(scope, at) + normal, change);
    }
}

RULE double squared_momentum(const float *u)
{
    return (double)u[0] * u[0] + (double)u[1] * u[1] + (double)u[2] * u[2];
}

RULE double stray_energy(const float *u)
{
    return squared_momentum(u) / (1 + sqrt(1 + squared_momentum(u)));
}

/* The flux of a Maxwell-Juttner gas goes as k (k + 2) exp(-k / theta) in kinetic energy k, and as Lambert's law. */
RULE void draw_juttner_flux(double theta, int normal, chance *stream, float *u)
{
    double product = chance_uniform(stream);
    for (int more = chance_uniform(stream) * (1 + theta) < theta ? 2 : 1; more > 0; more--)
        product *= chance_uniform(stream);
    double kinetic = -theta * log(product);
    double size = sqrt(kinetic * (kinetic + 2));
    double cosine_squared = chance_uniform(stream);
    double angle = chance_angle(stream);
    u[normal] = (float)(size * sqrt(cosine_squared));
    u[(normal + 1) % 3] = (float)(size * sqrt(1 - cosine_squared) * cos(angle));
    u[(normal + 2) % 3] = (float)(size * sqrt(1 - cosine_squared) * sin(angle));
}

/* Drawn in proportion to the normal momentum, and kept in proportion to 1 / gamma. */
RULE void draw_gaussian_flux(const thermal_rules *law, int normal, chance *stream, float *u)
{
    for (int tries = 0; tries < 1000; tries++) {
        double radius = chance_radius(stream);
        double angle = chance_angle(stream);
        u[normal] = (float)(law->spread[normal] * chance_radius(stream));
        u[(normal + 1) % 3] = (float)(law->spread[(normal + 1) % 3] * radius * cos(angle));
        u[(normal + 2) % 3] = (float)(law->spread[(normal + 2) % 3] * radius * sin(angle));
        if (chance_uniform(stream) * (1 + stray_energy(u)) < 1)
            return;
    }
}

RULE int is_beyond(const rule_scope *scope, const stray_particle *particle, int face)
{
    return touches_wall(scope, face) &&
           (particle->position[face / 2] < (uint32_t)wall_in_box(scope, face) * POSITION_ONE) != face % 2;
}

/* `depth` is in position units. */
RULE void place_inside(const rule_scope *scope, stray_particle *particle, int face, uint32_t depth)
{
    uint32_t wall = (uint32_t)wall_in_box(scope, face) * POSITION_ONE;
    particle->position[face / 2] = face % 2 ? wall - (depth > 0 ? depth : 1) : wall + depth;
}

RULE void reflect(const rule_scope *scope, stray_particle *particle, int face)
{
    uint32_t beyond = particle->position[face / 2] - (uint32_t)wall_in_box(scope, face) * POSITION_ONE;
    place_inside(scope, particle, face, face % 2 ? beyond : -beyond);
    particle->u[face / 2] = -particle->u[face / 2];
}

/* It left the wall at a random moment of the step. */
RULE void emit(const rule_scope *scope, const thermal_rules *law, stray_particle *particle, int face, chance *stream)
{
    int normal = face / 2;
    if (law->theta >= 0)
        draw_juttner_flux(law->theta, normal, stream, particle->u);
    else
        draw_gaussian_flux(law, normal, stream, particle->u);
    double cells = particle->u[normal] / (1 + stray_energy(particle->u)) * step_over_spacing(scope, normal);
    place_inside(scope, particle, face, (uint32_t)(chance_uniform(stream) * cells * POSITION_ONE));
    particle->u[normal] *= face % 2 ? -1.0F : 1.0F;
}

/* Returns whether it is back in the box. `stream` need only differ from step to step, and from tile to tile. */
RULE int meet_walls(const rule_scope *scope, const thermal_rules *law, stray_particle *particle, chance stream)
{
    int exit = -1;
    int is_absorbed = 0;
    for (int face = 0; face < FACES; face++) {
        if (!is_beyond(scope, particle, face))
            continue;
        int kind = scope->run->walls[face].particles;
        if (kind == PARTICLES_REFLECTED)
            reflect(scope, particle, face);
        exit = kind == PARTICLES_REFLECTED ? exit : face;
        is_absorbed |= kind == PARTICLES_ABSORBED;
    }
    if (exit < 0)
        return 1;
    sweep_cloud(scope, particle, exit, 1);
    if (is_absorbed)
        return 0;
    for (int axis = 0; axis < scope->run->dims; axis++)
        stream = chance_for(stream, particle->position[axis]);
    for (int face = 0; face < FACES; face++)
        if (is_beyond(scope, particle, face))
            emit(scope, law, particle, face, &stream);
    sweep_cloud(scope, particle, exit, -1);
    return 1;
}

#endif
