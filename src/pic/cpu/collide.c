/*
 * Binary collisions between random pairs in each cell. A pair meets as though both had the greater weight, and each
 * takes the change with the chance of its partner's weight over that. So every particle scatters at the right rate;
 * energy and momentum are kept exactly where weights are equal, and on average where they are not.
 */
#include "pic/cpu/state.h"
#include "pic/rules/scatter.h"
#include "pic/si.h"

#include <string.h>

/* One species in a tile, sorted by cell. */
typedef struct {
    int species;
    const particle_list *list;
    int32_t *order, *ends;
} cell_index;

static int32_t cell_in_tile(const tile_visit *visit, const particle_word *stored)
{
    const pic_tiling *tiling = visit->box.tiling;
    int32_t cell = 0;
    for (int64_t axis = tiling->dims - 1; axis >= 0; axis--)
        cell = cell * visit->place->shape.size[axis] + (int32_t)(stored[axis * CHUNK].position / POSITION_ONE) -
               tiling->guard[axis];
    return cell;
}

/* A counting sort, and then Fisher and Yates's shuffle of each cell. */
static void sort_by_cell(const tile_visit *visit, const cell_index *index, chance *stream)
{
    int cells = tile_cells(&visit->place->shape);
    int32_t *next = index->ends;
    memset(next, 0, (cells + 1) * sizeof *next);
    for (int32_t i = 0; i < index->list->count; i++)
        next[cell_in_tile(visit, list_at(index->list, i)) + 1]++;
    for (int cell = 1; cell < cells; cell++)
        next[cell] += next[cell - 1];
    for (int32_t i = 0; i < index->list->count; i++)
        index->order[next[cell_in_tile(visit, list_at(index->list, i))]++] = i;
    for (int32_t cell = 0, first = 0; cell < cells; first = index->ends[cell++]) {
        for (int32_t i = first + 1; i < index->ends[cell]; i++) {
            int32_t other = first + (int32_t)((chance_bits(stream) >> 32) * (uint64_t)(i - first + 1) >> 32);
            int32_t kept = index->order[i];
            index->order[i] = index->order[other];
            index->order[other] = kept;
        }
    }
}

typedef struct {
    particle_word *momentum;
    double u[3], mass, weight;
    bool moves;
} partner;

static partner partner_at(const pic_deck *deck, const cell_index *index, int64_t place)
{
    const deck_species *species = &deck->species[index->species];
    particle_word *stored = list_at(index->list, index->order[place]);
    partner found = {stored + (int64_t)deck->dims * CHUNK, .mass = species->mass,
                     .weight = stored_weight(deck, index->species, stored), .moves = !species->frozen};
    for (int64_t axis = 0; axis < 3; axis++)
        found.u[axis] = found.momentum[axis * CHUNK].value;
    return found;
}

static void collide_pair(const partner pair[2], double strength, chance *stream)
{
    double greater = pair[0].weight > pair[1].weight ? pair[0].weight : pair[1].weight;
    double gain[3];
    scatter(four_momentum_of(pair[0].mass, pair[0].u), four_momentum_of(pair[1].mass, pair[1].u),
            pair[0].mass * pair[1].mass, strength * greater, stream, gain);
    double needed = chance_uniform(stream) * greater;
    for (int i = 0; i < 2; i++) {
        double scale = (i ? -1 : 1) / pair[i].mass;
        for (int64_t axis = 0; pair[i].moves && pair[1 - i].weight > needed && axis < 3; axis++)
            pair[i].momentum[axis * CHUNK].value = (float)(pair[i].u[axis] + scale * gain[axis]);
    }
}

/* Each pair that is tried stands for its share of all the pairs that there are. */
static void collide_cell(const pic_deck *deck, const cell_index indices[2], int cell, double strength, chance *stream)
{
    range in[2];
    for (int i = 0; i < 2; i++)
        in[i] = (range){cell > 0 ? indices[i].ends[cell - 1] : 0, indices[i].ends[cell]};
    int64_t counts[] = {range_size(in[0]), range_size(in[1])};
    bool alike = indices[0].species == indices[1].species;
    int64_t possible = alike ? counts[0] * (counts[0] - 1) / 2 : counts[0] * counts[1];
    int64_t tried = alike ? (counts[0] + 1) / 2 : max64(counts[0], counts[1]);
    for (int32_t i = 0; possible > 0 && i < tried; i++) {
        partner pair[] = {
            partner_at(deck, &indices[0], in[0].begin + i % (int32_t)counts[0]),
            partner_at(deck, &indices[1], in[1].begin + (alike ? i + (int32_t)tried : i) % (int32_t)counts[1])};
        collide_pair(pair, strength * (double)possible / (double)tried, stream);
    }
}

static martlet_status collide_species(const tile_visit *visit, const deck_collisions *collisions, chance stream)
{
    const pic_deck *deck = visit->state->deck;
    tile_workspace *space = visit->space;
    int cells = tile_cells(&visit->place->shape);
    cell_index indices[2];
    double strength = collisions->coulomb_log * SI_ELECTRON_RADIUS * deck->units.frequency / SI_LIGHT * deck->time.dt *
                      (double)collisions->every;
    for (int i = 0; i < 2; i++) {
        indices[i] = (cell_index){collisions->pair[i].index, &visit->tile->species[collisions->pair[i].index]};
        strength *= pow(deck->species[indices[i].species].charge, 2);
    }
    if (indices[0].list->count == 0 || indices[1].list->count == 0)
        return MARTLET_OK;
    int64_t room = max64(indices[0].list->count, indices[1].list->count) + cells + 1;
    MARTLET_TRY(MEMORY_GROW(space->indices, &space->index_room, 2 * room));
    for (int i = 0; i < 2; i++) {
        bool is_repeat = i == 1 && indices[0].species == indices[1].species;
        indices[i].ends = space->indices + (is_repeat ? 0 : i * room);
        indices[i].order = indices[i].ends + cells + 1;
        if (!is_repeat)
            sort_by_cell(visit, &indices[i], &stream);
    }
    for (int cell = 0; cell < cells; cell++)
        collide_cell(deck, indices, cell, strength, &stream);
    return MARTLET_OK;
}

martlet_status collide_particles(const tile_visit *visit)
{
    const pic_deck *deck = visit->state->deck;
    for (int i = 0; i < deck->collisions_count; i++)
        if (visit->pass->step % deck->collisions[i].every == 0)
            MARTLET_TRY(collide_species(visit, &deck->collisions[i], visit_chance(visit, DECK_MOST_SPECIES + i)));
    return MARTLET_OK;
}
