/* From an accelerator, home. Both kinds of list are read as the last step left them. */
#include "pic/gpu/batch.h"

#include <string.h>

static martlet_status fetch_rows(tile_batch *batch, int64_t slot, int species, range rows)
{
    const slot_list *list = batch_list(batch, slot, species);
    int64_t pitch = particle_columns(batch->state->deck, species) + 1;
    int64_t first = list->first + ((int64_t)batch->parity * list->room + rows.begin) * pitch;
    MARTLET_TRY(MEMORY_GROW(batch->staging, &batch->staging_room, range_size(rows) * pitch));
    batch_copy(batch, false, ON_ROWS, first * (int64_t)sizeof(particle_word), batch->staging,
               range_size(rows) * pitch * (int64_t)sizeof(particle_word));
    accelerator_finish(batch->device, STREAM_BULK);
    return accelerator_status(batch->device);
}

/* The step has counted them by direction. */
static martlet_status fetch_leavers(tile_batch *batch, int64_t slot, int species, publication *out)
{
    const slot_list *list = batch_list(batch, slot, species);
    int64_t columns = particle_columns(batch->state->deck, species);
    int64_t *starts = out->starts + (int64_t)species * DIRECTIONS;
    int64_t next[DIRECTIONS];
    MARTLET_TRY(MEMORY_GROW(out->rows, &out->row_room, starts[0] + list->next_leavers * columns));
    MARTLET_TRY(fetch_rows(batch, slot, species, (range){list->room - list->next_leavers, list->room}));
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        next[direction] = starts[direction];
        starts[direction + 1] = starts[direction] + list->heading[direction] * columns;
    }
    for (int64_t i = 0; i < list->next_leavers; i++) {
        const particle_word *row = batch->staging + i * (columns + 1);
        memcpy(out->rows + next[row[columns].position], row, columns * sizeof *row);
        next[row[columns].position] += columns;
    }
    return MARTLET_OK;
}

martlet_status batch_fetch_publication(tile_batch *batch, int64_t slot)
{
    publication *out = &batch->state->tiles[batch->tiles.begin + slot].published[batch->parity];
    batch_copy_fields(batch, false, slot, SLOT_PUBLISHED + NODE_FLOATS * batch->parity, out->field, NODE_FLOATS);
    size_t bytes = ((size_t)batch->state->deck->species_count * DIRECTIONS + 1) * sizeof *out->starts;
    memset(out->starts, 0, bytes);
    martlet_status status = MARTLET_OK;
    for (int i = 0; status == MARTLET_OK && i < batch->state->deck->species_count; i++)
        status = fetch_leavers(batch, slot, i, out);
    if (status != MARTLET_OK) /* the neighbours will still read it */
        memset(out->starts, 0, bytes);
    return status;
}

/* Adds them to the tile's, and the kinetic energies to its sums, and leaves zeros. */
void batch_fetch_tallies(const tile_batch *batch, int64_t slot)
{
    const pic_deck *deck = batch->state->deck;
    const cpu_tile *tile = &batch->state->tiles[batch->tiles.begin + slot];
    int64_t bytes = batch_tally_count(deck) * (int64_t)sizeof(double[TEAM_MEMBERS]);
    batch_copy(batch, false, ON_TALLIES, slot * bytes, batch->tallies, bytes);
    accelerator_finish(batch->device, STREAM_BULK);
    for (int i = 0; i < batch_tally_count(deck) * TEAM_MEMBERS; i++) {
        int tally = i / TEAM_MEMBERS;
        *(tally < tally_count(deck) ? &tile->tallies[tally] : &tile->sums[SUM_KINETIC + tally - tally_count(deck)]) +=
            batch->tallies[i];
        batch->tallies[i] = 0;
    }
    batch_copy(batch, true, ON_TALLIES, slot * bytes, batch->tallies, bytes);
}

martlet_status batch_fetch(tile_batch *batch)
{
    pic_state *state = batch->state;
    for (int64_t slot = 0; !batch->is_fresh && slot < range_size(batch->tiles); slot++) {
        batch_copy_kept_fields(batch, false, slot);
        batch_fetch_tallies(batch, slot);
        MARTLET_TRY(batch_fetch_publication(batch, slot));
        for (int i = 0; i < state->deck->species_count; i++) {
            particle_list *list = &state->tiles[batch->tiles.begin + slot].species[i];
            chunk_pool *pool = pool_of(state, i);
            int64_t count = batch_list(batch, slot, i)->next_stayers;
            MARTLET_TRY(fetch_rows(batch, slot, i, (range){0, count}));
            list_clear(list, pool);
            MARTLET_TRY(list_append(list, pool, batch->staging, count, pool->columns + 1, (uint32_t[3]){0}));
        }
    }
    accelerator_finish(batch->device, STREAM_BULK);
    return accelerator_status(batch->device);
}
