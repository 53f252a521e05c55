/* Particles that have left a tile through a wall. */
#include "pic/cpu/state.h"
#include "pic/rules/escape.h"

chance visit_chance(const tile_visit *visit, int purpose)
{
    const pic_state *state = visit->state;
    int64_t number = state->numbers.begin + (visit->tile - state->tiles);
    return chance_in_tile(visit->pass->step, number, purpose);
}

static bool heads_for_wall(const tile_visit *visit, int direction)
{
    bool heads = false;
    for (int axis = 0; direction >= 0 && axis < 3; axis++) {
        int along = direction_along(direction, axis);
        heads |= along != 0 && touches_wall(&visit->scope, 2 * axis + (along > 0));
    }
    return heads;
}

/* It still travels as a leaver, though perhaps only to its own tile. */
static void put_back(const tile_visit *visit, const stray_particle *particle, leaver_columns leavers, int64_t i)
{
    const pic_tiling *tiling = visit->box.tiling;
    for (int axis = 0, unit = 1; axis < tiling->dims; axis++, unit *= 3) {
        int along = direction_along(leavers.direction[i], axis);
        if (along == 0 || !touches_wall(&visit->scope, 2 * axis + (along > 0)))
            continue;
        leavers.direction[i] -= along * unit;
        leavers.position[axis][i] = (int32_t)particle->position[axis];
    }
}

void turn_strays(const tile_visit *visit, int index, const push_outcome *outcome)
{
    const pic_deck *deck = visit->state->deck;
    const deck_species *species = &deck->species[index];
    thermal_rules law = rulebook_thermal(species);
    chance stream = visit_chance(visit, index);
    for (int64_t i = 0; i < outcome->leaver_count; i++) {
        if (!heads_for_wall(visit, outcome->leavers.direction[i]))
            continue;
        particle_word *stored = list_at(&visit->tile->species[index], outcome->leavers.index[i]);
        particle_word *momentum = stored + (int64_t)deck->dims * CHUNK;
        double weight = stored_weight(deck, index, stored);
        stray_particle particle = {.charge = (float)(species->charge * weight),
                                   .counts_charge = visit->pass->share == SHARE_CHARGE};
        for (int64_t axis = 0; axis < 3; axis++) {
            particle.position[axis] = axis < deck->dims ? stored[axis * CHUNK].position : 0;
            particle.u[axis] = momentum[axis * CHUNK].value;
        }
        double taken = stray_energy(particle.u);
        if (meet_walls(&visit->scope, &law, &particle, stream)) {
            put_back(visit, &particle, outcome->leavers, i);
            taken -= stray_energy(particle.u);
        } else {
            outcome->leavers.direction[i] = DIRECTION_GONE;
        }
        for (int64_t axis = 0; axis < 3; axis++)
            momentum[axis * CHUNK].value = particle.u[axis];
        visit->tile->tallies[tally_of_escaped(deck, index)] += taken * weight * species->mass * deck_cell_volume(deck);
    }
}
