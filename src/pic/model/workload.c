#include "pic/model/workload.h"

#include <math.h>

/* Keeps the census to a few million samples. */
static const double most_samples = 4e6;

/* The faces that a particle crosses in a step, from the share that leaves a tile. */
static martlet_status sample_speed(const pic_deck *deck, const pic_sampler *sampler, int species,
                                   const tile_shape *shape, double *crossings)
{
    double share = 0;
    double thinness = 0;
    MARTLET_TRY(census_leaving_share(deck, sampler, species, shape, &share));
    for (int axis = 0; axis < deck->dims; axis++)
        thinness += 1.0 / shape->size[axis] / deck->dims;
    *crossings = share / thinness;
    return MARTLET_OK;
}

/* Like particles pair off. Of two species, each particle of the more numerous one gets a partner. */
static double pairs_in_a_step(const pic_deck *deck, const pic_census *census)
{
    double pairs = 0;
    for (const deck_collisions *one = deck->collisions; one < deck->collisions + deck->collisions_count; one++) {
        double first = census->species[one->pair[0].index].particles;
        double second = census->species[one->pair[1].index].particles;
        if (first > 0 && second > 0)
            pairs += (one->pair[0].index == one->pair[1].index ? first / 2 : fmax(first, second)) / (double)one->every;
    }
    return pairs;
}

/* Each species' speed is sampled in the first few tiles that hold it. */
static martlet_status survey_tiles(const pic_deck *deck, const pic_tiling *tiling, const pic_sampler *sampler,
                                   tile_load *loads)
{
    enum { SAMPLED_TILES = 8 };
    int stride = (int)clamp64((int64_t)(deck_cell_count(deck) / most_samples), 1, INT32_MAX);
    double crossings[DECK_MOST_SPECIES] = {0};
    int sampled[DECK_MOST_SPECIES] = {0};
    census_peaks peaks = {0};
    for (int64_t number = 0; number < tiling->tile_count; number++) {
        tile_shape shape = tiling_shape(tiling, number);
        pic_census census = {.peaks = peaks};
        MARTLET_TRY(census_add_tile(deck, &shape, stride, &census));
        peaks = census.peaks;
        tile_load *load = &loads[number];
        *load = (tile_load){tile_cells(&shape), .pairs = pairs_in_a_step(deck, &census)};
        for (int i = 0; i < deck->species_count; i++) {
            double particles = deck->species[i].frozen ? 0 : census.species[i].particles;
            double here = 0;
            if (particles > 0 && sampled[i] < SAMPLED_TILES) {
                MARTLET_TRY(sample_speed(deck, sampler, i, &shape, &here));
                crossings[i] += (here - crossings[i]) / ++sampled[i];
            }
            load->particles += particles;
            load->crossings += particles * crossings[i];
            load->leaving_bytes +=
                particles * crossings[i] / (2 * deck->dims) * particle_columns(deck, i) * sizeof(particle_word);
        }
    }
    return deck_check_frequency(deck, sqrt(peaks.plasma_frequency_squared));
}

martlet_status workload_survey(const pic_deck *deck, const pic_tiling *tiling, tile_load *loads)
{
    pic_sampler *sampler = NULL;
    martlet_status status = sampler_create(deck, tiling, &sampler);
    if (status == MARTLET_OK)
        status = survey_tiles(deck, tiling, sampler, loads);
    sampler_destroy(sampler);
    return status;
}
