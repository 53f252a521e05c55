#include "pic/cpu/state.h"

#include <stdlib.h>

/* Hands out aligned parts of one block. With no block, it only adds up their sizes. */
typedef struct {
    char *block;
    int64_t used;
} carver;

static void *carve(carver *from, int64_t count, size_t size)
{
    void *part = from->block ? from->block + from->used : NULL;
    from->used += round_up(count * (int64_t)size, CACHE_LINE);
    return part;
}

static void carve_tile(carver *from, const pic_deck *deck, const pic_tiling *tiling, cpu_tile *tile)
{
    for (int i = 0; i < 2; i++) {
        tile->published[i].starts = carve(from, (int64_t)deck->species_count * DIRECTIONS + 1, sizeof(int64_t));
        tile->published[i].field = carve(from, field_pitch(tiling), sizeof(node_values));
    }
    carve(from, field_layer(tiling), sizeof(float)); /* the curl reads this far back */
    tile->lagging_b = carve(from, 3 * field_pitch(tiling), sizeof(float));
    tile->species = carve(from, deck->species_count, sizeof(particle_list));
    tile->sums = carve(from, pic_sum_count(deck), sizeof(double));
}

static void carve_workspace(carver *from, const pic_tiling *tiling, tile_workspace *space)
{
    int64_t layer = field_layer(tiling);
    space->sums = carve(from, field_pitch(tiling), sizeof(node_values));
    for (int axis = 0; axis < 3; axis++) {
        space->e.along[axis] = carve(from, field_pitch(tiling), sizeof(float));
        space->b.along[axis] = carve(from, field_pitch(tiling), sizeof(float));
        space->coordinates[axis] = carve(from, field_pitch(tiling), sizeof(int32_t));
    }
    space->density = carve(from, field_pitch(tiling), sizeof(float));
    carve(from, layer, sizeof(float));
    space->edges = carve(from, cell_currents(3) * (layer + field_pitch(tiling)), sizeof(float));
    space->lines = carve(from, prefetch_room(tiling), sizeof(void *));
    space->cells = carve(from, field_pitch(tiling), sizeof(float[CELL_FLOATS]));
    carve(from, layer, sizeof(float[CORNERS]));
    space->corners = carve(from, field_pitch(tiling), sizeof(float[CORNERS]));
}

static int64_t tile_bytes(const pic_deck *deck, const pic_tiling *tiling)
{
    carver sizes = {0};
    carve_tile(&sizes, deck, tiling, &(cpu_tile){0});
    return sizes.used;
}

static int64_t workspace_bytes(const pic_tiling *tiling)
{
    carver sizes = {0};
    carve_workspace(&sizes, tiling, &(tile_workspace){0});
    return sizes.used;
}

double cpu_state_bytes(const compute_device *device, const pic_deck *deck, const pic_tiling *tiling,
                       const pic_census *census)
{
    /* Those that leave are in two publications by turns, each grown to the most that it has held and a little more. */
    const double copies_of_leavers = 2 * 1.15;
    double bytes = (double)census->tiles * (double)(tile_bytes(deck, tiling) + sizeof(cpu_tile)) +
                   (double)(cpu_device_options(device)->threads * workspace_bytes(tiling)) + SLAB_BYTES;
    for (int i = 0; i < deck->species_count; i++) {
        const species_count *count = &census->species[i];
        double rows = count->particles + count->occupied_tiles * CHUNK / 2 + copies_of_leavers * count->leaving;
        bytes += rows * particle_columns(deck, i) * sizeof(particle_word);
    }
    return bytes;
}

static void number_nodes(const pic_tiling *tiling, tile_workspace *space)
{
    for (int node = 0; node < field_pitch(tiling); node++) {
        space->coordinates[0][node] = node % tiling->box[0];
        space->coordinates[1][node] = node / tiling->box[0] % tiling->box[1];
        space->coordinates[2][node] = node / tiling->box[0] / tiling->box[1];
    }
}

static martlet_status allocate(pic_state *state)
{
    const pic_tiling *tiling = state->domain->tiling;
    int64_t tiles = range_size(state->domain->numbers);
    int threads = cpu_device_options(state->device)->threads;
    MARTLET_TRY(MEMORY_NEW(state->incoming, state->domain->peer_count));
    MARTLET_TRY(MEMORY_NEW(state->workspaces, threads));
    for (tile_workspace *space = state->workspaces; space < state->workspaces + threads; space++) {
        MARTLET_TRY(memory_block_create(workspace_bytes(tiling), &space->memory));
        carve_workspace(&(carver){space->memory.data}, tiling, space);
        number_nodes(tiling, space);
    }
    MARTLET_TRY(memory_block_create(tiles * tile_bytes(state->deck, tiling), &state->storage));
    MARTLET_TRY(MEMORY_NEW(state->tiles, tiles));
    carver from = {state->storage.data};
    for (int64_t t = 0; t < tiles; t++)
        carve_tile(&from, state->deck, tiling, &state->tiles[t]);
    return MARTLET_OK;
}

martlet_status cpu_state_create(compute_device *device, const pic_deck *deck, const pic_domain *domain,
                                const pic_sampler *sampler, pic_state **state)
{
    static const particle_kernels *const on_particles[ISA_COUNT] = {ISA_VARIANTS(pic_particle_kernels)};
    static const field_kernels *const on_fields[ISA_COUNT] = {ISA_VARIANTS(pic_field_kernels)};
    isa_id isa = cpu_device_options(device)->isa;
    MARTLET_TRY(MEMORY_NEW(*state, 1));
    **state = (pic_state){
        device,
        on_particles[isa],
        on_fields[isa],
        deck,
        domain,
        sampler,
        .pools = {chunk_pool_create(deck->dims + 3), chunk_pool_create(deck->dims + 4)},
        .failure_lock = PTHREAD_MUTEX_INITIALIZER,
    };
    return allocate(*state);
}

void cpu_state_destroy(pic_state *state)
{
    for (int64_t t = 0; state->tiles && t < range_size(state->domain->numbers); t++) {
        for (int i = 0; i < state->deck->species_count; i++)
            free(state->tiles[t].species[i].chunks);
        for (int i = 0; i < 2; i++)
            free(state->tiles[t].published[i].rows);
    }
    for (int thread = 0; state->workspaces && thread < cpu_device_options(state->device)->threads; thread++) {
        memory_block_destroy(&state->workspaces[thread].memory);
        free(state->workspaces[thread].leavers);
    }
    for (int i = 0; i < 2; i++)
        chunk_pool_destroy(&state->pools[i]);
    memory_block_destroy(&state->storage);
    free(state->tiles);
    free(state->workspaces);
    free(state->incoming);
    free(state);
}
