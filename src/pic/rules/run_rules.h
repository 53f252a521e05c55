/* What a deck lays down for every tile, as plain data that any device can hold a copy of. */
#ifndef MARTLET_PIC_RULES_RUN_RULES_H
#define MARTLET_PIC_RULES_RUN_RULES_H

/* A face is 2 * axis for the lower one, and one more for the upper. */
enum { FACES = 6, MOST_LAYER_CELLS = 64, MOST_LASERS = 32, MOST_FLUXES = 32 };

enum field_wall { WALL_CONDUCTING, WALL_MAGNETIC, WALL_ABSORBING, WALL_PML };
enum particle_wall { PARTICLES_REFLECTED, PARTICLES_ABSORBED, PARTICLES_THERMAL };

typedef struct {
    int fields, particles, layer;
    int margin;                            /* the nodes within it where Gauss's law is not the plain one */
    float decay[2 * MOST_LAYER_CELLS + 1]; /* of a PML's memory in a step, by depth in half cells */
} wall_rules;

typedef struct {
    int face, plane; /* the latter in cells from the origin */
    int is_delayed;  /* whether the envelope reaches each node when the wave's front does */
    int first_sample, samples;
    double sample_step; /* these three place its envelope in the run's table */
    double frequency, phase, inverse_waist_squared;
    double focus[3], direction[3];
    double first_reached;      /* how far along the ray from the focus the nearest corner of the plane lies */
    double sine[3], cosine[3]; /* what a step adds to E in the plane, for each part of the carrier */
} laser_rules;

typedef struct {
    int axis, plane;
} flux_rules;

typedef struct {
    int dims, cells[3], guard[3], box[3], stride[3];
    int pitch; /* from one component of a tile's field to the next */
    int shape_nodes, smoothing;
    double dt, spacing[3];
    wall_rules walls[FACES];
    int laser_count, flux_count;
    laser_rules lasers[MOST_LASERS];
    flux_rules fluxes[MOST_FLUXES];
} run_rules;

/* And for one tile. */
typedef struct {
    int origin[3], size[3];
    int walls, layers; /* a bit for each face that it touches, and for each PML that its box reaches */
    int is_crossed;    /* by a laser's plane or a flux's */
} tile_frame;

/* What a push needs to know of a species. */
typedef struct {
    int weighted, turns_by_mean;
    float first_kick, rotation, second_kick;
    float reach[3]; /* the position units that light goes in a step */
    float charge;   /* of a particle, apart from any weight of its own */
} species_rules;

/* What a thermal wall needs to know of a species. */
typedef struct {
    double spread[3], theta; /* the latter is negative for a Gaussian */
} thermal_rules;

#endif
