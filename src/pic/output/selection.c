#include "pic/output/selection.h"

#include "base/memory.h"
#include "pic/rules/host.h"

#include "pic/rules/chance.h"

#include <stdlib.h>

static chosen_particle decode(const pic_plan *plan, int index, const tile_shape *shape, const particle_word *row)
{
    const pic_deck *deck = plan->deck;
    const deck_species *species = &deck->species[index];
    const particle_word *id = row + particle_id_column(deck, index);
    chosen_particle particle = {
        .number = (species_is_weighted(species) ? row[deck->dims + 3].value : species_weight(species)) *
                  deck_cell_volume(deck),
        .id = species->has_ids ? id[0].position | (uint64_t)id[1].position << 32 : 0,
    };
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        double u = row[deck->dims + axis].value;
        double cells =
            (double)(shape->origin[axis] - plan->tiling.guard[axis]) + (double)row[axis].position / POSITION_ONE;
        particle.values[QUANTITY_X + axis] = deck_coordinate(deck, axis, cells);
        particle.values[QUANTITY_UX + axis] = u;
        squared += u * u;
    }
    particle.values[QUANTITY_ENERGY] = species->mass * squared / (1 + sqrt(1 + squared));
    return particle;
}

static bool is_chosen(const pic_deck *deck, const deck_selection *selection, const chosen_particle *particle)
{
    for (int axis = 0; axis < deck->dims; axis++)
        if ((axis < selection->from.count && particle->values[axis] < selection->from.values[axis]) ||
            (axis < selection->to.count && particle->values[axis] >= selection->to.values[axis]))
            return false;
    return particle->values[QUANTITY_ENERGY] >= selection->min_energy &&
           chance_uniform(&(chance){particle->id}) < selection->fraction;
}

martlet_status basket_fill(particle_basket *basket, const pic_simulation *simulation, const deck_selection *selection,
                           int tile)
{
    const pic_plan *plan = simulation->plan;
    int species = selection->species.index;
    int columns = particle_columns(plan->deck, species);
    int64_t count = plan->backend.kernels->read_particles(simulation->exchange.state, tile, species, NULL);
    MARTLET_TRY(MEMORY_GROW(basket->rows, &basket->row_room, count * columns));
    MARTLET_TRY(MEMORY_GROW(basket->particles, &basket->room, basket->count + count));
    plan->backend.kernels->read_particles(simulation->exchange.state, tile, species, basket->rows);
    for (int64_t i = 0; i < count; i++) {
        chosen_particle particle = decode(plan, species, &plan->domain.tiles[tile].shape, basket->rows + i * columns);
        particle.number /= selection->fraction;
        if (is_chosen(plan->deck, selection, &particle))
            basket->particles[basket->count++] = particle;
    }
    return MARTLET_OK;
}

void basket_destroy(particle_basket *basket)
{
    free(basket->particles);
    free(basket->rows);
}
