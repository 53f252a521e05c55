/* The deck's sections and their keys. */
#include "base/arith.h"
#include "node/machine.h"
#include "pic/deck_private.h"

/* Keeps every product of a few inputs within single precision. */
#define TINY 1e-12
#define HUGE_INPUT 1e12
#define CHOICES(...)                 \
    .choices = (const char *const[]) \
    {                                \
        __VA_ARGS__, NULL            \
    }

const char *const field_names[FIELD_COMPONENTS + 1] = {"ex", "ey", "ez", "bx", "by", "bz", NULL};
const char *const face_names[FACES + 1] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax", NULL};
const char *const field_wall_names[] = {"conducting", "magnetic", "absorbing", "pml", NULL};
const char *const particle_wall_names[] = {"reflecting", "absorbing", "thermal", NULL};
const char *const quantity_names[] = {"x", "y", "z", "ux", "uy", "uz", "energy", NULL};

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
    {"load", SCRIPT_CHOICE, offsetof(deck_species, load), CHOICES("random", "quiet")},
    {"positions", SCRIPT_NAME, offsetof(deck_species, positions)},
    {"seed", SCRIPT_INTEGER, offsetof(deck_species, seed), .least = 0, UINT32_MAX},
    {"frozen", SCRIPT_BOOLEAN, offsetof(deck_species, frozen)},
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

static const script_field boundary_fields[] = {
    {"face", SCRIPT_CHOICE, offsetof(deck_boundary, face), .required = true,
     CHOICES("xmin", "xmax", "ymin", "ymax", "zmin", "zmax", "x", "y", "z")},
    {"fields", SCRIPT_CHOICE, offsetof(deck_boundary, fields), .required = true, .choices = field_wall_names},
    {"particles", SCRIPT_CHOICE, offsetof(deck_boundary, particles), .choices = particle_wall_names},
    {"layer", SCRIPT_INTEGER, offsetof(deck_boundary, layer), .least = 4, MOST_LAYER_CELLS},
    {0},
};

static const script_field laser_fields[] = {
    {"face", SCRIPT_CHOICE, offsetof(deck_laser, face), .choices = face_names},
    {"a0", SCRIPT_NUMBER, offsetof(deck_laser, a0), .required = true, 0, 1e6},
    {"frequency", SCRIPT_NUMBER, offsetof(deck_laser, frequency), .least = TINY, HUGE_INPUT},
    {"waist", SCRIPT_NUMBER, offsetof(deck_laser, waist), .least = TINY, HUGE_INPUT},
    {"focus", SCRIPT_NUMBERS, offsetof(deck_laser, focus), .least = -HUGE_INPUT, HUGE_INPUT},
    {"direction", SCRIPT_NUMBERS, offsetof(deck_laser, direction), .least = -HUGE_INPUT, HUGE_INPUT},
    {"polarisation", SCRIPT_NUMBERS, offsetof(deck_laser, polarisation), .least = -HUGE_INPUT, HUGE_INPUT},
    {"ellipticity", SCRIPT_NUMBER, offsetof(deck_laser, ellipticity), .least = -1, 1},
    {"phase", SCRIPT_NUMBER, offsetof(deck_laser, phase), .least = -HUGE_INPUT, HUGE_INPUT},
    {"envelope", SCRIPT_SCALAR_PROFILE, offsetof(deck_laser, envelope), .least = -HUGE_INPUT, HUGE_INPUT},
    {0},
};

static const script_field window_fields[] = {
    {"speed", SCRIPT_NUMBER, offsetof(deck_window, speed), .least = TINY, 1},
    {"start", SCRIPT_NUMBER, offsetof(deck_window, start), .least = 0, HUGE_INPUT},
    {0},
};

static const script_field numerics_fields[] = {
    {"shape", SCRIPT_CHOICE, offsetof(deck_numerics, shape), .choices = shape_names},
    {"pusher", SCRIPT_CHOICE, offsetof(deck_numerics, pusher), CHOICES("boris", "higuera-cary")},
    {"smoothing", SCRIPT_INTEGER, offsetof(deck_numerics, smoothing), .least = 0, 4},
    {"clean_every", SCRIPT_INTEGER, offsetof(deck_numerics, clean_every), .least = 0, HUGE_INPUT},
    {"balance_every", SCRIPT_INTEGER, offsetof(deck_numerics, balance_every), .least = 0, HUGE_INPUT},
    {0},
};

static const script_field units_fields[] = {
    {"wavelength", SCRIPT_QUANTITY, offsetof(deck_units, wavelength), .least = 1e-15, 1e15,
     .quantity = QUANTITY_METRES},
    {"density", SCRIPT_NUMBER, offsetof(deck_units, density), .least = 1e-15, 1e45},
    {"frequency", SCRIPT_NUMBER, offsetof(deck_units, frequency), .least = 1e-6, 1e24},
    {0},
};

static const script_field collisions_fields[] = {
    {"species", SCRIPT_NAME, offsetof(deck_collisions, pair[0].name), .required = true},
    {"with", SCRIPT_NAME, offsetof(deck_collisions, pair[1].name)},
    {"coulomb_log", SCRIPT_NUMBER, offsetof(deck_collisions, coulomb_log), .required = true, TINY, 1e30},
    {"every", SCRIPT_INTEGER, offsetof(deck_collisions, every), .least = 1, HUGE_INPUT},
    {0},
};

static const script_field probe_fields[] = {
    {"name", SCRIPT_NAME, offsetof(deck_probe, name), .required = true},
    {"at", SCRIPT_NUMBERS, offsetof(deck_probe, at), .required = true},
    {0},
};

static const script_field flux_fields[] = {
    {"name", SCRIPT_NAME, offsetof(deck_flux, name), .required = true},
    {"axis", SCRIPT_CHOICE, offsetof(deck_flux, axis), CHOICES("x", "y", "z")},
    {"at", SCRIPT_NUMBER, offsetof(deck_flux, at), .required = true},
    {0},
};

#define SELECTION_FIELDS(base)                                                                                \
    {"species", SCRIPT_NAME, (base) + offsetof(deck_selection, species.name), .required = true},              \
        {"fraction", SCRIPT_NUMBER, (base) + offsetof(deck_selection, fraction), .least = TINY, 1},           \
        {"min_energy", SCRIPT_NUMBER, (base) + offsetof(deck_selection, min_energy), .least = 0, HUGE_INPUT}, \
        {"from", SCRIPT_NUMBERS, (base) + offsetof(deck_selection, from)},                                    \
    {                                                                                                         \
        "to", SCRIPT_NUMBERS, (base) + offsetof(deck_selection, to)                                           \
    }

static const script_field axis_fields[] = {
    {"quantity", SCRIPT_CHOICE, offsetof(histogram_axis, quantity), .required = true, .choices = quantity_names},
    {"least value", SCRIPT_NUMBER, offsetof(histogram_axis, least), .required = true, -HUGE_INPUT, HUGE_INPUT},
    {"greatest value", SCRIPT_NUMBER, offsetof(histogram_axis, most), .required = true, -HUGE_INPUT, HUGE_INPUT},
    {"bins", SCRIPT_INTEGER, offsetof(histogram_axis, bins), .required = true, 1, 4096},
    {0},
};

static const script_rows axis_rows = {axis_fields, sizeof(histogram_axis), 2, offsetof(deck_histogram, axis_count)};

static const script_field histogram_fields[] = {
    {"name", SCRIPT_NAME, offsetof(deck_histogram, name), .required = true},
    {"every", SCRIPT_INTEGER, offsetof(deck_histogram, every), .required = true, 1, HUGE_INPUT},
    {"axes", SCRIPT_ROWS, offsetof(deck_histogram, axes), .required = true, .rows = &axis_rows},
    SELECTION_FIELDS(offsetof(deck_histogram, selection)),
    {0},
};

static const script_field selection_fields[] = {SELECTION_FIELDS(0), {0}};
static const script_rows selection_rows = {selection_fields, sizeof(deck_selection), DECK_MOST_OF_A_KIND,
                                           offsetof(deck_openpmd, selection_count)};

static const script_field openpmd_fields[] = {
    {"every", SCRIPT_INTEGER, offsetof(deck_openpmd, every), .required = true, 1, HUGE_INPUT},
    {"fields", SCRIPT_BOOLEAN, offsetof(deck_openpmd, fields)},
    {"currents", SCRIPT_BOOLEAN, offsetof(deck_openpmd, currents)},
    {"densities", SCRIPT_BOOLEAN, offsetof(deck_openpmd, densities)},
    {"moments", SCRIPT_BOOLEAN, offsetof(deck_openpmd, moments)},
    {"particles", SCRIPT_TABLES, offsetof(deck_openpmd, selections), .rows = &selection_rows},
    {0},
};

static const script_field figures_fields[] = {
    {"every", SCRIPT_INTEGER, offsetof(deck_figures, every), .least = 1, HUGE_INPUT},
    {"field", SCRIPT_CHOICE, offsetof(deck_figures, component), .choices = field_names},
    {0},
};

static const script_field checkpoint_fields[] = {
    {"every", SCRIPT_INTEGER, offsetof(deck_checkpoint, every), .least = 1, HUGE_INPUT},
    {"interval", SCRIPT_QUANTITY, offsetof(deck_checkpoint, interval), .least = 1e-3, 1e9,
     .quantity = QUANTITY_SECONDS},
    {"keep", SCRIPT_INTEGER, offsetof(deck_checkpoint, keep), .least = 2, HUGE_INPUT},
    {0},
};

/* Every section's struct starts with its line. */
static martlet_status begin_at(int *section, int line, void **target)
{
    *section = line;
    *target = section;
    return MARTLET_OK;
}

/* Defines begin_NAME for a section that a deck has once. Its defaults are set before the deck runs. */
#define SINGLE(name)                                                        \
    static martlet_status begin_##name(void *deck, int line, void **target) \
    {                                                                       \
        return begin_at(&((pic_deck *)deck)->name.line, line, target);      \
    }

/* And for one that repeats, with its defaults. */
#define REPEATED(name, list, ...)                                                                             \
    static martlet_status begin_##name(void *context, int line, void **target)                                \
    {                                                                                                         \
        pic_deck *deck = context;                                                                             \
        if (deck->name##_count == COUNT_OF(deck->list))                                                       \
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "more than the limit of %d " #list, COUNT_OF(deck->list)); \
        deck->list[deck->name##_count] = (deck_##name){__VA_ARGS__};                                          \
        return begin_at(&deck->list[deck->name##_count++].line, line, target);                                \
    }

SINGLE(grid)
SINGLE(time)
SINGLE(fields)
SINGLE(external)
SINGLE(window)
SINGLE(numerics)
SINGLE(units)
SINGLE(history)
SINGLE(openpmd)
SINGLE(figures)
SINGLE(checkpoint)
REPEATED(species, species, .temperature = -1)
REPEATED(boundary, boundaries, .particles = -1)
REPEATED(laser, lasers, .frequency = 1)
REPEATED(collisions, collisions, .every = 1)
REPEATED(probe, probes, 0)
REPEATED(flux, fluxes, 0)
REPEATED(histogram, histograms, 0)

#define SECTION(name, repeats)                                           \
    {                                                                    \
#name, name##_fields, sizeof(deck_##name), repeats, begin_##name \
    }

const script_section deck_section_list[] = {
    SECTION(grid, false),
    SECTION(time, false),
    SECTION(species, true),
    SECTION(fields, false),
    {"external", fields_fields, sizeof(deck_fields), false, begin_external},
    SECTION(boundary, true),
    SECTION(laser, true),
    SECTION(window, false),
    SECTION(numerics, false),
    {"units", units_fields, sizeof(deck_units), false, begin_units, deck_si_factors},
    SECTION(collisions, true),
    SECTION(history, false),
    SECTION(probe, true),
    SECTION(flux, true),
    SECTION(histogram, true),
    SECTION(openpmd, false),
    SECTION(figures, false),
    SECTION(checkpoint, false),
    {0},
};
