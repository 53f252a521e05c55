#include "pic/plan.h"

#include "base/memory.h"
#include "base/units.h"
#include "node/message.h"
#include "pic/gauss.h"

#include <math.h>
#include <stdlib.h>

/* The work of a cell, in particles. */
enum { CELL_COST = 3 };

static martlet_status check_memory(const pic_plan *plan, const compute_node *node, double own_bytes,
                                   const char *qualifier)
{
    if (!node)
        return MARTLET_OK;
    memory_estimate memory = memory_fit(node, plan->comm, own_bytes, (memory_budget){.share = 1});
    if (memory_fits(memory))
        return MARTLET_OK;
    return SCRIPT_REFUSE(plan->deck->script, plan->deck->grid.line, "cells",
                         "the run will not fit in memory: it needs %s%s on %s, which has %s %s; use fewer cells, fewer "
                         "particles or more nodes",
                         qualifier, units_format_bytes(memory.needed).text, memory.host,
                         units_format_bytes(memory.available).text, memory.source);
}

/* Without visiting a tile, so that an absurd grid is refused at once. Densities that vary count as empty. */
static double least_bytes(const pic_plan *plan)
{
    const pic_deck *deck = plan->deck;
    int ranks = comm_size(plan->comm);
    pic_census even = {.tiles = plan->tiling.tile_count / ranks};
    for (int i = 0; i < deck->species_count; i++)
        if (deck->species[i].density.values[0] > 0)
            even.species[i].particles = deck_cell_count(deck) * (double)deck->species[i].per_cell / ranks;
    return plan->backend.kernels->state_bytes(plan->backend.device, deck, &plan->tiling, &even);
}

/* Keeps a census to a few million samples on each rank. */
static int census_stride(const pic_plan *plan)
{
    return (int)fmin(ceil(deck_cell_count(plan->deck) / comm_size(plan->comm) / 2e6), 1e6);
}

static double census_particles(const pic_deck *deck, const pic_census *census)
{
    double particles = 0;
    for (int i = 0; i < deck->species_count; i++)
        particles += census->species[i].particles;
    return particles;
}

/* costs[i] is the work of the tiles before the i-th of these. */
static martlet_status add_up_costs(const pic_plan *plan, range tiles, double *costs)
{
    pic_census census = {0};
    for (int64_t i = 0; i < range_size(tiles); i++) {
        tile_shape shape = tiling_shape(&plan->tiling, tiles.begin + i);
        MARTLET_TRY(census_add_tile(plan->deck, &shape, census_stride(plan), &census));
        costs[i + 1] = round(census_particles(plan->deck, &census)) + CELL_COST * (double)census.cells;
    }
    return MARTLET_OK;
}

/* A tile goes to the rank in whose equal share of the total its middle lies. Counting those gives the partition. */
static void cut_by_cost(pic_plan *plan, range tiles, const double *costs)
{
    int ranks = plan->partition.ranks;
    int64_t *first_tile = plan->partition.first_tile;
    double own = costs[range_size(tiles)];
    double up_to_own = 0;
    double total = 0;
    MPI_Scan(&own, &up_to_own, 1, MPI_DOUBLE, MPI_SUM, plan->comm);
    MPI_Allreduce(&own, &total, 1, MPI_DOUBLE, MPI_SUM, plan->comm);
    for (int64_t i = 0; i < range_size(tiles); i++) {
        double middle = up_to_own - own + (costs[i] + costs[i + 1]) / 2;
        first_tile[1 + min64((int64_t)(middle / total * ranks), ranks - 1)]++;
    }
    MPI_Allreduce(MPI_IN_PLACE, first_tile, ranks + 1, MPI_INT64_T, MPI_SUM, plan->comm);
    for (int rank = 0; rank < ranks; rank++)
        first_tile[rank + 1] += first_tile[rank];
}

static martlet_status partition_tiles(pic_plan *plan)
{
    int ranks = plan->partition.ranks = comm_size(plan->comm);
    range tiles = range_part((range){0, plan->tiling.tile_count}, comm_rank(plan->comm), ranks);
    double *costs = memory_allocate(range_size(tiles) + 1, sizeof *costs);
    martlet_status status = costs ? MEMORY_NEW(plan->partition.first_tile, ranks + 1) : MARTLET_FAILED;
    if (status == MARTLET_OK)
        status = add_up_costs(plan, tiles, costs);
    status = message_agree(plan->comm, status);
    if (status == MARTLET_OK)
        cut_by_cost(plan, tiles, costs);
    free(costs);
    return status;
}

static martlet_status survey_domain(pic_plan *plan, pic_census *census)
{
    const pic_deck *deck = plan->deck;
    MARTLET_TRY(sampler_create(deck, &plan->tiling, &plan->sampler));
    MARTLET_TRY(
        domain_create(&plan->tiling, &plan->partition, comm_rank(plan->comm), deck->species_count, &plan->domain));
    double leaving_share[DECK_MOST_SPECIES] = {0};
    bool sampled[DECK_MOST_SPECIES] = {0};
    for (int64_t t = 0; t < range_size(plan->domain.numbers); t++) {
        const tile_shape *shape = &plan->domain.tiles[t].shape;
        MARTLET_TRY(census_add_tile(deck, shape, census_stride(plan), census));
        for (int i = 0; i < deck->species_count; i++) {
            if (!sampled[i] && census->species[i].particles > 0)
                MARTLET_TRY(census_leaving_share(deck, plan->sampler, i, shape, &leaving_share[i]));
            sampled[i] = census->species[i].particles > 0;
            census->species[i].leaving = leaving_share[i] * census->species[i].particles;
        }
    }
    return MARTLET_OK;
}

static double most_bytes(const pic_plan *plan, const pic_census *census)
{
    return plan->backend.kernels->state_bytes(plan->backend.device, plan->deck, &plan->tiling, census) +
           (double)census->tiles * sizeof(domain_tile) + domain_message_bytes(&plan->domain) +
           (plan->peaks.charged > 0 ? gauss_bytes(&plan->domain, plan->comm) : 0);
}

martlet_status pic_plan_create(pic_plan *plan, const compute_node *node)
{
    plan->tiling = tiling_create(plan->deck, plan->guard);
    MARTLET_TRY(check_memory(plan, node, least_bytes(plan), "at least "));
    MARTLET_TRY(partition_tiles(plan));
    pic_census census = {0};
    MARTLET_TRY(message_agree(plan->comm, survey_domain(plan, &census)));
    double particles = census_particles(plan->deck, &census);
    MPI_Allreduce(&particles, &plan->particles, 1, MPI_DOUBLE, MPI_SUM, plan->comm);
    MPI_Allreduce(&census.peaks, &plan->peaks, sizeof census.peaks / sizeof(double), MPI_DOUBLE, MPI_MAX, plan->comm);
    MARTLET_TRY(deck_check_frequency(plan->deck, sqrt(plan->peaks.plasma_frequency_squared)));
    plan->own_bytes = most_bytes(plan, &census);
    return check_memory(plan, node, plan->own_bytes, "");
}

void pic_plan_destroy(pic_plan *plan)
{
    domain_destroy(&plan->domain);
    free(plan->partition.first_tile);
    sampler_destroy(plan->sampler);
}
