/* The grid, the time and the plasma. */
#include "base/suggest.h"
#include "pic/deck_private.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const double default_courant = 0.95, most_cells = 1e15, most_steps = 1e12;

static martlet_status complete_grid(pic_deck *deck)
{
    const deck_grid *grid = &deck->grid;
    if (!grid->line)
        return SCRIPT_REFUSE(deck->script, 1, NULL, "the deck needs grid { cells = {...}, size = {...} }");
    if (grid->size.count != grid->cells.count)
        return REFUSE(*grid, "size", "grid: cells has %d entries but size has %d", grid->cells.count, grid->size.count);
    if (grid->tile.count && grid->tile.count != grid->cells.count)
        return REFUSE(*grid, "tile", "grid: cells has %d entries but tile has %d", grid->cells.count, grid->tile.count);
    for (int axis = 0; axis < 3; axis++) {
        bool given = axis < grid->cells.count;
        deck->cells[axis] = given ? (int64_t)grid->cells.values[axis] : 1;
        deck->spacing[axis] = given ? grid->size.values[axis] / grid->cells.values[axis] : 1;
        deck->dims = axis == 0 || deck->cells[axis] > 1 ? axis + 1 : deck->dims;
    }
    if (deck_cell_count(deck) > most_cells)
        return REFUSE(*grid, "cells", "grid: %g cells will not fit in memory; the limit is %g", deck_cell_count(deck),
                      most_cells);
    double sum = 0;
    for (int axis = 0; axis < deck->dims; axis++)
        sum += pow(deck->spacing[axis], -2);
    deck->courant_step = 1 / sqrt(sum);
    return MARTLET_OK;
}

static martlet_status complete_time(pic_deck *deck)
{
    deck_time *time = &deck->time;
    if (!time->line)
        return SCRIPT_REFUSE(deck->script, 1, NULL, "the deck needs time { steps = ... } or time { stop = ... }");
    if (time->courant > 0 && time->dt > 0)
        return REFUSE(*time, "dt", "time: give courant or dt, not both");
    if ((time->steps < 0) == (time->stop < 0))
        return REFUSE(*time, "stop", "time: give either steps or stop");
    const char *key = time->dt > 0 ? "dt" : "courant";
    if (time->dt == 0)
        time->dt = (time->courant > 0 ? time->courant : default_courant) * deck->courant_step;
    time->courant = time->dt / deck->courant_step;
    if (time->courant > 1 + 1e-12)
        return REFUSE(*time, key,
                      "time: the step is %.6g times the Courant limit; dt must be at most %.9g, or courant at most 1",
                      time->courant, deck->courant_step);
    if (time->stop / time->dt > most_steps)
        return REFUSE(*time, "stop", "time: stop is more than the limit of %g steps away", most_steps);
    if (time->steps < 0)
        time->steps = (int64_t)ceil(time->stop / time->dt * (1 - 1e-12));
    return MARTLET_OK;
}

static martlet_status complete_momenta(pic_deck *deck, deck_species *species)
{
    script_numbers *thermal = &species->thermal;
    if (species->frozen && (thermal->count > 0 || species->temperature >= 0 || species->drift.line))
        return REFUSE(*species, "frozen", "species: a frozen one has no thermal, temperature or drift");
    if (thermal->count == 2)
        return REFUSE(*species, "thermal", "species: thermal must be one number or three");
    if (thermal->count > 0 && species->temperature >= 0)
        return REFUSE(*species, "temperature",
                      "species: give thermal (Gaussian) or temperature (Maxwell-Juttner), not both");
    if (thermal->count == 1)
        thermal->values[1] = thermal->values[2] = thermal->values[0];
    thermal->count = 3;
    return MARTLET_OK;
}

static martlet_status find_leader(pic_deck *deck, int index)
{
    deck_species *species = &deck->species[index];
    suggestion search = {.typed = species->positions};
    species->leader = index;
    for (const deck_species *earlier = deck->species; earlier < species; earlier++) {
        if (strcmp(earlier->name, species->name) == 0)
            return REFUSE(*species, "name", "species: the name \"%s\" was already used at line %d", species->name,
                          earlier->line);
        if (strcmp(earlier->name, species->positions) == 0)
            species->leader = earlier->leader;
        suggestion_offer(&search, earlier->name);
    }
    if (*species->positions && species->leader == index)
        return REFUSE(*species, "positions", "species: positions names \"%s\", which is not an earlier species%s",
                      species->positions, suggestion_phrase(&search, "those are").text);
    return MARTLET_OK;
}

static martlet_status complete_species(pic_deck *deck, int index)
{
    deck_species *species = &deck->species[index];
    MARTLET_TRY(complete_momenta(deck, species));
    MARTLET_TRY(find_leader(deck, index));
    const deck_species *leader = &deck->species[species->leader];
    if (leader->per_cell == 0)
        return REFUSE(*species, NULL, "species needs the key \"per_cell\"");
    if (species->per_cell != 0 && species->per_cell != leader->per_cell)
        return REFUSE(*species, "per_cell", "species: to start on top of %s, per_cell must be %" PRId64 " as there",
                      leader->name, leader->per_cell);
    species->per_cell = leader->per_cell;
    int warm_axes = 0;
    for (int axis = 0; axis < 3; axis++)
        warm_axes += species->temperature > 0 || species->thermal.values[axis] > 0;
    if (species->load == LOAD_QUIET && species->per_cell <= warm_axes)
        return REFUSE(*species, "per_cell", "species: a quiet load needs at least %d a cell to have this temperature",
                      warm_axes + 1);
    return MARTLET_OK;
}

martlet_status deck_find_species(const pic_deck *deck, const char *section, int line, const char *key,
                                 species_choice *choice)
{
    suggestion search = {.typed = choice->name};
    for (choice->index = 0; choice->index < deck->species_count; choice->index++) {
        if (strcmp(deck->species[choice->index].name, choice->name) == 0)
            return MARTLET_OK;
        suggestion_offer(&search, deck->species[choice->index].name);
    }
    return SCRIPT_REFUSE(deck->script, line, key, "%s: there is no species \"%s\"%s", section, choice->name,
                         suggestion_phrase(&search, "the species are").text);
}

static martlet_status complete_collisions(pic_deck *deck, deck_collisions *collisions)
{
    species_choice *pair = collisions->pair;
    if (!deck->units.line)
        return REFUSE(*collisions, NULL,
                      "collisions: their rate depends on the real density; add units { density = ... }, in 1/m^3");
    if (!*pair[1].name)
        pair[1] = pair[0];
    for (int i = 0; i < 2; i++) {
        const char *key = i ? "with" : "species";
        MARTLET_TRY(deck_find_species(deck, "collisions", collisions->line, key, &pair[i]));
        if (deck->species[pair[i].index].charge == 0)
            return REFUSE(*collisions, key, "collisions: %s has no charge, so it has no Coulomb collisions",
                          pair[i].name);
    }
    for (const deck_collisions *earlier = deck->collisions; earlier < collisions; earlier++)
        for (int i = 0; i < 2; i++)
            if (earlier->pair[i].index == pair[0].index && earlier->pair[1 - i].index == pair[1].index)
                return REFUSE(*collisions, NULL, "collisions: this pair already collides at line %d", earlier->line);
    return MARTLET_OK;
}

/*
 * A plasma raises light's frequency, so the shortest wave on the mesh is stable only if C^2 + S (omega_p dt / 2)^2
 * <= 1. Linear shapes pass a third of that wave's current for each axis across it. Growth by less than e is let
 * through.
 */
static martlet_status check_light_in_plasma(const pic_deck *deck, double plasma_frequency)
{
    double smoothing = deck->dims == 3 ? 1.0 / 9 : 1.0 / 3;
    double stable_step = 1 / sqrt(pow(deck->courant_step, -2) + smoothing * pow(plasma_frequency / 2, 2));
    if (2 * acosh(fmax(deck->time.dt / stable_step, 1)) * (double)deck->time.steps < 1)
        return MARTLET_OK;
    return REFUSE(deck->time, NULL,
                  "time: the step is unstable: with omega_p dt at %.4g, the plasma lowers the Courant limit; "
                  "dt must be below %.6g, or courant below %.6g",
                  plasma_frequency * deck->time.dt, stable_step, stable_step / deck->courant_step);
}

martlet_status deck_check_frequency(const pic_deck *deck, double plasma_frequency)
{
    if (plasma_frequency * deck->time.dt < 2)
        return check_light_in_plasma(deck, plasma_frequency);
    return REFUSE(deck->time, NULL,
                  "time: the step is unstable: omega_p dt is %.4g where the plasma is densest, and must be below 2; "
                  "dt must be below %.4g, and is accurate below a tenth of that",
                  plasma_frequency * deck->time.dt, 2 / plasma_frequency);
}

martlet_status deck_complete_plasma(pic_deck *deck)
{
    MARTLET_TRY(complete_grid(deck));
    MARTLET_TRY(complete_time(deck));
    for (int i = 0; i < deck->species_count; i++)
        MARTLET_TRY(complete_species(deck, i));
    MARTLET_TRY(deck_complete_units(deck));
    for (int i = 0; i < deck->collisions_count; i++)
        MARTLET_TRY(complete_collisions(deck, &deck->collisions[i]));
    return MARTLET_OK;
}
