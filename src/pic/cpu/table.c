#include "pic/cpu/cpu_kernels.h"
#include "pic/cpu/state.h"

static void accept_messages(pic_state *state, int peer, peer_messages messages)
{
    state->incoming[peer] = messages;
}

static int64_t read_particles(pic_state *state, int tile, int species, particle_word *rows)
{
    const particle_list *list = &state->tiles[tile].species[species];
    int columns = pool_of(state, species)->columns;
    for (int64_t i = 0; rows && i < list->count; i++)
        for (int64_t column = 0; column < columns; column++)
            rows[i * columns + column] = list_at(list, i)[column * CHUNK];
    return list->count;
}

const pic_kernels pic_cpu_kernels = {
    .state_bytes = cpu_state_bytes,
    .create_state = cpu_state_create,
    .destroy_state = cpu_state_destroy,
    .run_pass = cpu_run_pass,
    .pack = cpu_pack,
    .outgoing_bytes = cpu_outgoing_bytes,
    .incoming_bytes = cpu_incoming_bytes,
    .accept = accept_messages,
    .read_measures = cpu_read_measures,
    .read_particles = read_particles,
};
