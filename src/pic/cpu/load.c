/* A tile's first pass. */
#include "pic/cpu/state.h"

#include <math.h>

static martlet_status load_species(const tile_visit *visit, int index)
{
    const deck_species *species = &visit->state->deck->species[index];
    const tile_shape *shape = &visit->place->shape;
    double *peaks = visit->tile->peaks;
    particle_list *list = &visit->tile->species[index];
    chunk_pool *pool = pool_of(visit->state, index);
    int64_t draws = species->per_cell * tile_cells(shape);
    /* If two threads' chunks alternate in memory, each core's prefetcher takes the other's cache lines. */
    if (!species_is_weighted(species) && weight_for_density(species, species->density.values[0]) > 0)
        MARTLET_TRY(list_reserve(list, pool, draws));
    particle_batch batch;
    for (int64_t first = 0; first < draws; first += SAMPLER_BATCH) {
        MARTLET_TRY(sampler_draw(visit->state->sampler, index, shape, first, &batch));
        MARTLET_TRY(list_append(list, pool, batch.rows[0], batch.count, PARTICLE_MOST_COLUMNS, (uint32_t[3]){0}));
        peaks[PEAK_CHARGE_DENSITY] = fmax(peaks[PEAK_CHARGE_DENSITY], fabs(species->charge) * batch.peak_density);
        peaks[PEAK_FREQUENCY_SQUARED] =
            fmax(peaks[PEAK_FREQUENCY_SQUARED], species_frequency_squared(species, batch.peak_density));
    }
    return MARTLET_OK;
}

martlet_status load_tile(const tile_visit *visit)
{
    const pic_sampler *sampler = visit->state->sampler;
    const tile_shape *shape = &visit->place->shape;
    const field_box *box = &visit->box;
    for (int axis = 0; axis < 3; axis++) {
        MARTLET_TRY(sampler_field(sampler, FIELD_EX + axis, shape, box->own, box->e.along[axis]));
        MARTLET_TRY(
            sampler_field(sampler, FIELD_BX + axis, shape, tiling_whole_box(box->tiling), box->lagging_b.along[axis]));
    }
    for (int i = 0; i < visit->state->deck->species_count; i++)
        MARTLET_TRY(load_species(visit, i));
    return MARTLET_OK;
}
