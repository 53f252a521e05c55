/* The sections of a deck, as they are read. In each, `line` is where the deck calls it, or 0. See docs/deck.md. */
#ifndef MARTLET_PIC_DECK_SECTIONS_H
#define MARTLET_PIC_DECK_SECTIONS_H

#include "base/script.h"
#include "pic/rules/run_rules.h"

enum { DECK_MOST_SPECIES = 256, DECK_MOST_MODES = 256, DECK_MOST_OF_A_KIND = 32 };

typedef struct {
    int line;
    script_numbers cells, size, tile;
} deck_grid;

typedef struct {
    int line;
    double courant, dt, stop;
    int64_t steps;
} deck_time;

typedef enum { LOAD_RANDOM, LOAD_QUIET } load_method;

typedef struct {
    int line;
    char name[SCRIPT_NAME_BYTES], positions[SCRIPT_NAME_BYTES];
    double charge, mass;
    script_profile density, drift;
    int64_t per_cell, seed;
    script_numbers thermal; /* always three, once read */
    double temperature;     /* of a Maxwell-Juttner distribution; negative for a Gaussian one */
    int load;               /* a load_method */
    int leader;             /* the species whose positions it takes: itself, or an earlier one */
    bool frozen, has_ids;
} deck_species;

/* Both the initial fields and the external ones. */
typedef struct {
    int line;
    script_profile e, b;
} deck_fields;

typedef struct {
    int line;
    int face;      /* one of the FACES, or FACES + an axis for both of its own */
    int fields;    /* a field_wall */
    int particles; /* a particle_wall */
    int64_t layer; /* the cells of a PML, once read; otherwise 0 */
} deck_boundary;

typedef struct {
    int line, face;
    double a0, frequency, waist, ellipticity, phase;
    script_numbers focus, direction, polarisation; /* the last two are perpendicular unit vectors, once read */
    script_profile envelope;
} deck_laser;

typedef struct {
    int line;
    double speed, start;
} deck_window;

typedef enum { SHAPE_LINEAR, SHAPE_QUADRATIC } particle_shape;
typedef enum { PUSHER_BORIS, PUSHER_HIGUERA_CARY } particle_pusher;

typedef struct {
    int line;
    int shape, pusher;
    int64_t smoothing, clean_every, balance_every;
} deck_numerics;

typedef struct {
    int line;
    double wavelength, density, frequency; /* SI; the last is always set, once read */
} deck_units;

/* A species as a section names it, and once read, its number. */
typedef struct {
    char name[SCRIPT_NAME_BYTES];
    int index;
} species_choice;

typedef struct {
    int line;
    species_choice pair[2];
    double coulomb_log;
    int64_t every;
} deck_collisions;

typedef struct {
    int component; /* a field_component */
    int64_t waves[3];
} deck_mode;

typedef struct {
    int line;
    int64_t every;
    int mode_count;
    deck_mode modes[DECK_MOST_MODES];
} deck_history;

typedef struct {
    int line;
    char name[SCRIPT_NAME_BYTES];
    script_numbers at;
} deck_probe;

typedef struct {
    int line;
    char name[SCRIPT_NAME_BYTES];
    int axis;
    double at;
} deck_flux;

/* Some of a species' particles. */
typedef struct {
    species_choice species;
    double fraction, min_energy;
    script_numbers from, to;
} deck_selection;

typedef enum { QUANTITY_X, QUANTITY_UX = 3, QUANTITY_ENERGY = 6 } particle_quantity;

typedef struct {
    int quantity;
    double least, most;
    int64_t bins;
} histogram_axis;

typedef struct {
    int line;
    char name[SCRIPT_NAME_BYTES];
    deck_selection selection;
    int64_t every;
    int axis_count;
    histogram_axis axes[2];
} deck_histogram;

typedef struct {
    int line;
    int64_t every;
    bool fields, currents, densities, moments;
    int selection_count;
    deck_selection selections[DECK_MOST_OF_A_KIND];
} deck_openpmd;

typedef struct {
    int line;
    int64_t every;
    int component; /* -1 for the one with the most energy */
} deck_figures;

typedef struct {
    int line;
    int64_t every, keep;
    double interval;
} deck_checkpoint;

#endif
