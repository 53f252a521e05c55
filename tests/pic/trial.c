#include "pic/trial.h"

#include "base/memory.h"
#include "node/cpu_device.h"
#include "pic/cpu/cpu_kernels.h"

void trial_open(plasma_trial *trial)
{
    cpu_options options = {.threads = trial->threads ? trial->threads : 2};
    bool forced = false;
    assert_ok(isa_choose(&options.isa, &forced));
    options.isa = trial->isa ? *trial->isa : options.isa;
    assert_ok(deck_open(&(script_source){"deck.lua", trial->text}, &trial->deck));
    trial->plan = (pic_plan){trial->comm ? *trial->comm : MPI_COMM_SELF,
                             trial->deck,
                             {.kernels = &pic_cpu_kernels},
                             trial->guard ? trial->guard : 1};
    assert_ok(cpu_device_create(&options, &trial->plan.backend.device));
    assert_ok(pic_plan_create(&trial->plan, NULL));
    assert_ok(simulation_open(&trial->plan, &trial->simulation));
}

static martlet_status keep_row(void *context, const pic_row *row)
{
    plasma_trial *trial = context;
    MARTLET_TRY(MEMORY_GROW(trial->rows, &trial->row_room, trial->row_count + 1));
    trial->rows[trial->row_count++] =
        (trial_row){row->time, {row->modes[0], row->modes[1]}, row->kinetic[0], row->total_energy, row->particles};
    if (trial->at_row)
        trial->at_row(trial, trial->context);
    return MARTLET_OK;
}

void trial_run(plasma_trial *trial)
{
    if (!trial->deck)
        trial_open(trial);
    assert_ok(simulation_run(&trial->simulation, (row_sink){keep_row, trial}, (run_observer){0}, &trial->result));
    for (int64_t i = 0; i < trial->row_count; i++)
        assert_int_equal(trial->rows[i].particles, trial->result.particles);
}

void trial_close(plasma_trial *trial)
{
    simulation_close(&trial->simulation);
    pic_plan_destroy(&trial->plan);
    trial->plan.backend.device->ops->destroy(trial->plan.backend.device);
    deck_close(trial->deck);
    free(trial->rows);
}

static plain_particle make_plain(const plasma_trial *trial, int species, const tile_shape *shape,
                                 const particle_word *row)
{
    int dims = trial->deck->dims;
    const deck_species *kind = &trial->deck->species[species];
    plain_particle particle = {.weight = species_is_weighted(kind) ? row[dims + 3].value : species_weight(kind)};
    for (int axis = 0; axis < 3; axis++) {
        if (axis < dims)
            particle.position[axis] = (double)(shape->origin[axis] - trial->plan.tiling.guard[axis]) +
                                      (double)row[axis].position / POSITION_ONE;
        particle.u[axis] = row[dims + axis].value;
    }
    return particle;
}

plain_particle *trial_particles(const plasma_trial *trial, int species, int64_t *count)
{
    pic_state *state = trial->simulation.exchange.state;
    plain_particle *particles = NULL;
    int64_t room = 0;
    *count = 0;
    for (int tile = 0; tile < range_size(trial->plan.domain.numbers); tile++) {
        int64_t here = pic_cpu_kernels.read_particles(state, tile, species, NULL);
        particle_word *rows = memory_allocate(here, sizeof(particle_word[PARTICLE_MOST_COLUMNS]));
        assert_ok(MEMORY_GROW(particles, &room, *count + here + 1));
        pic_cpu_kernels.read_particles(state, tile, species, rows);
        for (int64_t i = 0; particles && i < here; i++)
            particles[(*count)++] = make_plain(trial, species, &trial->plan.domain.tiles[tile].shape,
                                               rows + i * particle_columns(trial->deck, species));
        free(rows);
    }
    return particles;
}

deck_text trial_random_deck(test_random *random, int steps)
{
    static const char form[] =
        "local dims, cells, tile = %d, {%d, %d, %d}, {%d, %d, %d}\n"
        "local size = {cells[1] * 0.3, cells[2] * 0.4, cells[3] * 0.25}\n"
        "local function first(list) return {table.unpack(list, 1, dims)} end\n"
        "local function phase(x, y, z) return 2 * math.pi * (x / size[1] + y / size[2] - z / size[3]) end\n"
        "grid { cells = first(cells), size = first(size), tile = first(tile) }\n"
        "time { steps = %d }\n"
        "species { name = 'e', charge = -1, mass = 1, density = 1, per_cell = %d, thermal = {0.9, 0.5, 0.7}, seed = %d "
        "}\n"
        "species { name = 'i', charge = 2, mass = 9, temperature = 0.5, positions = 'e', drift = {0.3, -0.2, 0.1},\n"
        "          density = function(...) return math.max(0, 0.2 + math.sin(phase(...))) end }\n"
        "species { name = 'beam', charge = -1, mass = 1, density = 0.1, per_cell = 4, load = 'quiet', thermal = 0.1,\n"
        "          drift = function(...) return -9, 4 * math.cos(phase(...)), 5 end }\n"
        "fields { E = {0.1, -0.2, 0.05}, B = function(...) return 0.5, math.sin(phase(...)), -0.8 end }\n"
        "history { every = 4, modes = {{'ex', 0}} }\n";
    int dims = random_between(random, 1, 3);
    int cells[3];
    int tile[3];
    for (int axis = 0; axis < 3; axis++) {
        cells[axis] = random_between(random, 1, dims == 1 ? 150 : dims == 2 ? 30 : 13);
        tile[axis] = random_between(random, 1, 9);
    }
    int per_cell = random_between(random, 1, 7);
    deck_text deck;
    snprintf(deck.text, sizeof deck.text, form, dims, cells[0], cells[1], cells[2], tile[0], tile[1], tile[2], steps,
             per_cell, random_between(random, 0, 1000));
    return deck;
}
