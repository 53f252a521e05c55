/* The deck's sections and keys. */
#include "pic/deck.h"

#include "base/memory.h"

#include <stdlib.h>

/* Keeps every product of a few inputs within single precision. */
#define TINY 1e-12
#define HUGE_INPUT 1e12

const char *const field_names[FIELD_COMPONENTS + 1] = {"ex", "ey", "ez", "bx", "by", "bz", NULL};

static const script_field grid_fields[] = {
    {"cells", SCRIPT_INTEGERS, offsetof(deck_grid, cells), .required = true, 1, 1e9},
    {"size", SCRIPT_NUMBERS, offsetof(deck_grid, size), .required = true, TINY, HUGE_INPUT},
    {"tile", SCRIPT_INTEGERS, offsetof(deck_grid, tile), .least = 1, 64},
    {0},
};

static const script_field time_fields[] = {
    {"courant", SCRIPT_NUMBER, offsetof(deck_time, courant), .least = TINY, HUGE_INPUT},
    {"dt", SCRIPT_NUMBER, offsetof(deck_time, dt), .least = TINY, HUGE_INPUT},
    {"steps", SCRIPT_INTEGER, offsetof(deck_time, steps), .least = 0, HUGE_INPUT},
    {"stop", SCRIPT_NUMBER, offsetof(deck_time, stop), .least = 0, HUGE_INPUT},
    {0},
};

static const script_field species_fields[] = {
    {"name", SCRIPT_NAME, offsetof(deck_species, name), .required = true},
    {"charge", SCRIPT_NUMBER, offsetof(deck_species, charge), .required = true, -HUGE_INPUT, HUGE_INPUT},
    {"mass", SCRIPT_NUMBER, offsetof(deck_species, mass), .required = true, TINY, HUGE_INPUT},
    {"density", SCRIPT_SCALAR_PROFILE, offsetof(deck_species, density), .required = true, 0, HUGE_INPUT},
    {"per_cell", SCRIPT_INTEGER, offsetof(deck_species, per_cell), .least = 1, 1e6},
    {"thermal", SCRIPT_NUMBERS, offsetof(deck_species, thermal), .least = 0, HUGE_INPUT},
    {"temperature", SCRIPT_NUMBER, offsetof(deck_species, temperature), .least = 0, HUGE_INPUT},
    {"drift", SCRIPT_VECTOR_PROFILE, offsetof(deck_species, drift)},
    {"load", SCRIPT_CHOICE, offsetof(deck_species, load), .choices = (const char *const[]){"random", "quiet", NULL}},
    {"positions", SCRIPT_NAME, offsetof(deck_species, positions)},
    {"seed", SCRIPT_INTEGER, offsetof(deck_species, seed), .least = 0, UINT32_MAX},
    {0},
};

static const script_field fields_fields[] = {
    {"E", SCRIPT_VECTOR_PROFILE, offsetof(deck_fields, e)},
    {"B", SCRIPT_VECTOR_PROFILE, offsetof(deck_fields, b)},
    {0},
};

static const script_field mode_fields[] = {
    {"field", SCRIPT_CHOICE, offsetof(deck_mode, component), .required = true, .choices = field_names},
    {"waves along x", SCRIPT_INTEGER, offsetof(deck_mode, waves[0]), .required = true, -1e9, 1e9},
    {"waves along y", SCRIPT_INTEGER, offsetof(deck_mode, waves[1]), .least = -1e9, 1e9},
    {"waves along z", SCRIPT_INTEGER, offsetof(deck_mode, waves[2]), .least = -1e9, 1e9},
    {0},
};

static const script_rows mode_rows = {mode_fields, sizeof(deck_mode), DECK_MOST_MODES,
                                      offsetof(deck_history, mode_count)};

static const script_field history_fields[] = {
    {"every", SCRIPT_INTEGER, offsetof(deck_history, every), .least = 1, HUGE_INPUT},
    {"modes", SCRIPT_ROWS, offsetof(deck_history, modes), .rows = &mode_rows},
    {0},
};

/* Every section's struct starts with its line. */
static martlet_status begin_at(int *section, int line, void **target)
{
    *section = line;
    *target = section;
    return MARTLET_OK;
}

static martlet_status begin_grid(void *deck, int line, void **target)
{
    return begin_at(&((pic_deck *)deck)->grid.line, line, target);
}

static martlet_status begin_time(void *deck, int line, void **target)
{
    return begin_at(&((pic_deck *)deck)->time.line, line, target);
}

static martlet_status begin_fields(void *deck, int line, void **target)
{
    return begin_at(&((pic_deck *)deck)->fields.line, line, target);
}

static martlet_status begin_history(void *deck, int line, void **target)
{
    return begin_at(&((pic_deck *)deck)->history.line, line, target);
}

static martlet_status begin_species(void *context, int line, void **target)
{
    pic_deck *deck = context;
    if (deck->species_count == DECK_MOST_SPECIES)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "more than the limit of %d species", DECK_MOST_SPECIES);
    deck_species *species = &deck->species[deck->species_count++];
    species->temperature = -1;
    return begin_at(&species->line, line, target);
}

static martlet_status refuse_output(void *deck, int line, void **target)
{
    (void)deck, (void)line, (void)target;
    return MARTLET_FAIL(MARTLET_BAD_INPUT,
                        "this version writes neither openPMD files nor checkpoints; remove the section");
}

martlet_status deck_open(const script_source *source, pic_deck **deck)
{
    static const script_section sections[] = {
        {"grid", grid_fields, sizeof(deck_grid), .begin = begin_grid},
        {"time", time_fields, sizeof(deck_time), .begin = begin_time},
        {"species", species_fields, sizeof(deck_species), .repeats = true, begin_species},
        {"fields", fields_fields, sizeof(deck_fields), .begin = begin_fields},
        {"history", history_fields, sizeof(deck_history), .begin = begin_history},
        {"openpmd", .begin = refuse_output},
        {"checkpoint", .begin = refuse_output},
        {0},
    };
    MARTLET_TRY(MEMORY_NEW(*deck, 1));
    (*deck)->time = (deck_time){.stop = -1, .steps = -1};
    (*deck)->history.every = 20;
    MARTLET_TRY(script_open(source, sections, *deck, &(*deck)->script));
    return deck_complete(*deck);
}

void deck_close(pic_deck *deck)
{
    if (deck)
        script_close(deck->script);
    free(deck);
}

martlet_status deck_sample_density(const pic_deck *deck, const deck_species *species, int64_t count,
                                   const double (*points)[3], double *densities)
{
    MARTLET_TRY(script_sample(deck->script, &species->density, "the density", 1, count, points, densities));
    for (int64_t i = 0; i < count; i++)
        if (densities[i] < 0)
            return SCRIPT_REFUSE(deck->script, species->density.line, NULL,
                                 "the density of %s is negative, %g, at (%g, %g, %g); it must be 0 or more",
                                 species->name, densities[i], points[i][0], points[i][1], points[i][2]);
    return MARTLET_OK;
}
