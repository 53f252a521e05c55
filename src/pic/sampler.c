#include "pic/sampler.h"

#include "base/memory.h"
#include "pic/quiet_start.h"

#include <Random123/philox.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    momentum_law law;
    quiet_particle *quiet; /* one cell's worth, or NULL for a random load */
    uint64_t first_id;     /* within a cell */
} species_sampler;

struct pic_sampler {
    const pic_deck *deck;
    const pic_tiling *tiling;
    species_sampler *species;
    uint64_t ids_per_cell;
};

martlet_status sampler_create(const pic_deck *deck, const pic_tiling *tiling, pic_sampler **sampler)
{
    MARTLET_TRY(MEMORY_NEW(*sampler, 1));
    **sampler = (pic_sampler){deck, tiling};
    MARTLET_TRY(MEMORY_NEW((*sampler)->species, deck->species_count));
    for (int i = 0; i < deck->species_count; i++) {
        species_sampler *species = &(*sampler)->species[i];
        species->first_id = (*sampler)->ids_per_cell;
        (*sampler)->ids_per_cell += deck->species[i].per_cell;
        momentum_law_init(&species->law, &deck->species[i]);
        if (deck->species[i].load == LOAD_QUIET)
            MARTLET_TRY(quiet_cell_create(&species->law, deck->species[i].per_cell, &species->quiet));
    }
    return MARTLET_OK;
}

void sampler_destroy(pic_sampler *sampler)
{
    if (!sampler)
        return;
    for (int i = 0; sampler->species && i < sampler->deck->species_count; i++)
        free(sampler->species[i].quiet);
    free(sampler->species);
    free(sampler);
}

typedef enum { DRAW_POSITION, DRAW_MOMENTUM } draw_purpose;

static void draw_uniform(const pic_sampler *sampler, int species, particle_place place, draw_purpose purpose,
                         double out[4])
{
    philox4x32_ctr_t counter = {{(uint32_t)place.cell, (uint32_t)(place.cell >> 32), place.number, purpose}};
    philox4x32_key_t key = {{species, (uint32_t)sampler->deck->species[species].seed}};
    philox4x32_ctr_t bits = philox4x32(counter, key);
    for (int i = 0; i < 4; i++)
        out[i] = (bits.v[i] + 0.5) * 0x1p-32;
}

/* A quiet load has particles at round coordinates, which a function might pick out with ==. */
double sampler_level(const pic_sampler *sampler, int species, const tile_shape *shape)
{
    const pic_deck *deck = sampler->deck;
    const deck_species *kind = &deck->species[species];
    if (species_is_weighted(kind) && sampler->species[kind->leader].quiet)
        return NAN;
    double low[3];
    double high[3];
    for (int axis = 0; axis < 3; axis++) {
        int64_t first = shape->origin[axis] + (axis == 0 ? sampler->tiling->shift : 0);
        low[axis] = deck_coordinate(deck, axis, (double)first);
        high[axis] = deck_coordinate(deck, axis, (double)(first + shape->size[axis]));
    }
    double level = script_level(deck->script, &kind->density, low, high);
    return level >= 0 ? level : NAN;
}

static void place_particle(const pic_sampler *sampler, int leader, const tile_shape *shape, const int at[3],
                           uint32_t number, place_batch *where)
{
    const pic_tiling *tiling = sampler->tiling;
    int64_t cell[] = {shape->origin[0] + at[0] + tiling->shift, shape->origin[1] + at[1], shape->origin[2] + at[2]};
    int64_t laps = tiling->shift ? cell[0] / tiling->cells[0] : 0;
    int i = where->count++;
    where->places[i] = (particle_place){
        ((laps * tiling->cells[2] + cell[2]) * tiling->cells[1] + cell[1] - laps) * tiling->cells[0] + cell[0], number};
    double random[4];
    const quiet_particle *quiet = sampler->species[leader].quiet;
    if (!quiet)
        draw_uniform(sampler, leader, where->places[i], DRAW_POSITION, random);
    const double *within = quiet ? quiet[number].position : random;
    for (int axis = 0; axis < 3; axis++) {
        where->points[i][axis] = deck_coordinate(sampler->deck, axis, (double)cell[axis] + within[axis]);
        where->positions[i][axis] =
            (uint32_t)(at[axis] + tiling->guard[axis]) * POSITION_ONE + (uint32_t)(within[axis] * POSITION_ONE);
    }
}

void sampler_place(const pic_sampler *sampler, int leader, const tile_shape *shape, int64_t first, place_batch *where)
{
    int at[3];
    tile_locate(shape, (int)(first % tile_cells(shape)), at);
    where->count = where->function = 0;
    int64_t number = first / tile_cells(shape);
    while (where->count < SAMPLER_BATCH && number < sampler->deck->species[leader].per_cell) {
        place_particle(sampler, leader, shape, at, (uint32_t)number, where);
        int axis = 0;
        while (axis < 3 && ++at[axis] == shape->size[axis])
            at[axis++] = 0;
        number += axis == 3;
    }
}

static void set_momentum(const pic_sampler *sampler, int species, particle_place place, const double drift[3],
                         particle_word *momentum)
{
    const species_sampler *own = &sampler->species[species];
    double random[4];
    if (!own->quiet)
        draw_uniform(sampler, species, place, DRAW_MOMENTUM, random);
    thermal_draw draw = own->quiet ? own->quiet[place.number].thermal : momentum_random(&own->law, random);
    double u[3];
    momentum_add_drift(&own->law, &draw, drift, u);
    for (int axis = 0; axis < 3; axis++)
        momentum[axis].value = (float)u[axis];
}

/* Species on the same places often have the same function too. */
static martlet_status find_densities(const pic_deck *deck, const deck_species *species, double level,
                                     place_batch *where)
{
    if (isnan(level) && where->function != 0 && where->function == species->density.function)
        return MARTLET_OK;
    where->function = species->density.function;
    if (isnan(level))
        return deck_sample_density(deck, species, where->count, where->points, where->densities);
    for (int i = 0; i < where->count; i++)
        where->densities[i] = level;
    return MARTLET_OK;
}

/* Of the particles that are made. */
typedef struct {
    particle_place places[SAMPLER_BATCH];
    double points[SAMPLER_BATCH][3], drifts[SAMPLER_BATCH][3];
} batch_notes;

/* The weight column is filled for every species; those that have none ignore it. */
static void keep_where_dense(const pic_deck *deck, const deck_species *species, const place_batch *where,
                             batch_notes *notes, particle_batch *batch)
{
    batch->count = 0;
    batch->peak_density = 0;
    for (int i = 0; i < where->count; i++) {
        float weight = weight_for_density(species, where->densities[i]);
        if (weight == 0)
            continue;
        int kept = batch->count++;
        notes->places[kept] = where->places[i];
        for (int axis = 0; axis < 3; axis++) {
            batch->rows[kept][axis].position = where->positions[i][axis];
            notes->points[kept][axis] = where->points[i][axis];
        }
        batch->rows[kept][deck->dims + 3].value = weight;
        batch->peak_density = where->densities[i] > batch->peak_density ? where->densities[i] : batch->peak_density;
    }
}

static void set_id(const pic_sampler *sampler, int species, particle_place place, particle_word *halves)
{
    uint64_t id = (uint64_t)place.cell * sampler->ids_per_cell + sampler->species[species].first_id + place.number;
    halves[0].position = (uint32_t)id;
    halves[1].position = (uint32_t)(id >> 32);
}

martlet_status sampler_draw(const pic_sampler *sampler, int species, double level, place_batch *where,
                            particle_batch *batch)
{
    const pic_deck *deck = sampler->deck;
    const deck_species *kind = &deck->species[species];
    batch_notes notes;
    MARTLET_TRY(find_densities(deck, kind, level, where));
    keep_where_dense(deck, kind, where, &notes, batch);
    MARTLET_TRY(script_sample(deck->script, &kind->drift, "the drift", 3, batch->count, notes.points, notes.drifts[0]));
    for (int i = 0; i < batch->count; i++)
        set_momentum(sampler, species, notes.places[i], notes.drifts[i], &batch->rows[i][deck->dims]);
    for (int i = 0; kind->has_ids && i < batch->count; i++)
        set_id(sampler, species, notes.places[i], &batch->rows[i][particle_id_column(deck, species)]);
    return MARTLET_OK;
}

/*
 * A guard node takes the very coordinates of the node that it copies, so that every tile gets the same value there.
 * Beyond a wall it takes the wall's, since a profile need not be defined outside the box.
 */
static void locate_node(const pic_sampler *sampler, int component, const tile_shape *shape, int node, double point[3])
{
    const pic_tiling *tiling = sampler->tiling;
    for (int axis = 0; axis < 3; axis++) {
        int64_t cells = tiling->cells[axis];
        int64_t cell = shape->origin[axis] + node % tiling->box[axis] - tiling->guard[axis];
        double place =
            (double)(tiling->periodic[axis] ? (cell % cells + cells) % cells : cell) + field_stagger(component, axis);
        point[axis] = deck_coordinate(sampler->deck, axis,
                                      fmin(fmax(place, 0), (double)cells) + (axis == 0 ? (double)tiling->shift : 0));
        node /= tiling->box[axis];
    }
}

martlet_status sampler_field(const pic_sampler *sampler, const deck_fields *fields, int component,
                             const tile_shape *shape, box_region region, float *box)
{
    const script_profile *profile = component < FIELD_BX ? &fields->e : &fields->b;
    double points[SAMPLER_BATCH][3] = {0}; /* longer than any box's row */
    double values[SAMPLER_BATCH][3] = {0};
    FOR_EACH_ROW (sampler->tiling, region, first) {
        for (int i = 0; profile->function && i < region.extent[0]; i++)
            locate_node(sampler, component, shape, first + i, points[i]);
        MARTLET_TRY(script_sample(sampler->deck->script, profile, component < FIELD_BX ? "E" : "B", 3, region.extent[0],
                                  points, values[0]));
        for (int i = 0; i < region.extent[0]; i++)
            box[first + i] = (float)values[i][component % 3];
    }
    return MARTLET_OK;
}
