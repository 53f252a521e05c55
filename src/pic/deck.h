/* A run as its deck describes it. See docs/deck.md. */
#ifndef MARTLET_PIC_DECK_H
#define MARTLET_PIC_DECK_H

#include "base/script.h"

enum { DECK_LARGEST_FILE = 16 << 20, DECK_MOST_SPECIES = 256, DECK_MOST_MODES = 256 };

typedef enum { FIELD_EX, FIELD_EY, FIELD_EZ, FIELD_BX, FIELD_BY, FIELD_BZ, FIELD_COMPONENTS } field_component;

/* "ex" to "bz", then NULL. */
extern const char *const field_names[FIELD_COMPONENTS + 1];

/* In each section, `line` is where the deck calls it, or 0. */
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
} deck_species;

typedef struct {
    int line;
    script_profile e, b;
} deck_fields;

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
    lua_script *script;
    deck_grid grid;
    deck_time time; /* dt and steps are always set, once read */
    deck_fields fields;
    deck_history history;
    int species_count;
    deck_species species[DECK_MOST_SPECIES];

    /* Trailing axes of one cell are left out of `dims`. An axis that the deck omits has one cell of unit length. */
    int dims;
    int64_t cells[3];
    double spacing[3];
    double courant_step; /* the longest stable one */
} pic_deck;

/* The source must outlive the deck, which must be closed even on failure. */
martlet_status deck_open(const script_source *source, pic_deck **deck);
void deck_close(pic_deck *deck);

/* deck_rules.c: checks what the sections say together, and fills in what follows from it. */
martlet_status deck_complete(pic_deck *deck);

static inline double deck_cell_volume(const pic_deck *deck)
{
    return deck->spacing[0] * deck->spacing[1] * deck->spacing[2];
}

static inline double deck_cell_count(const pic_deck *deck)
{
    return (double)deck->cells[0] * (double)deck->cells[1] * (double)deck->cells[2];
}

/* The coordinate that profiles see for a position in cells: 0 on an axis that is left out. */
static inline double deck_coordinate(const pic_deck *deck, int axis, double in_cells)
{
    return axis < deck->dims ? in_cells * deck->spacing[axis] : 0;
}

/* How far a component of the Yee mesh lies from its node along an axis, in cells. */
static inline double field_stagger(int component, int axis)
{
    return (component % 3 == axis) == (component < FIELD_BX) ? 0.5 : 0;
}

/* With a density that is a function, each particle has its own weight. */
static inline bool species_is_weighted(const deck_species *species)
{
    return species->density.function != 0;
}

static inline double species_frequency_squared(const deck_species *species, double density)
{
    return species->charge * species->charge * density / species->mass;
}

/* Refuses a step that is unstable in a plasma of this frequency. */
martlet_status deck_check_frequency(const pic_deck *deck, double plasma_frequency);

/* Refuses a negative density. */
martlet_status deck_sample_density(const pic_deck *deck, const deck_species *species, int64_t count,
                                   const double (*points)[3], double *densities);

#endif
