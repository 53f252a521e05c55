/* The pass over tiles is timed on three small plasmas, which part the costs of a cell, a particle and a crossing. */
#include "base/memory.h"
#include "energy/median.h"
#include "node/message.h"
#include "pic/cpu/cpu_kernels.h"
#include "pic/model/workload.h"
#include "pic/simulation.h"
#include "predict/calibrate/calibration.h"

#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

enum { DENSE, SPARSE, HOT, PLASMAS };
enum { SETTLING_STEPS = 8, TIMED_STEPS = 9, TIMED_ROWS = 3, SPECIES = 2, SIDE_STEP = 16, DECK_BYTES = 768 };

/* Arithmetic outweighs memory in these, so a smaller plasma will do. */
static const double quadratic_share = 0.25, collisions_share = 0.05;

static const struct {
    int per_cell;
    double thermal;
} plasmas[PLASMAS] = {[DENSE] = {48, 0.03}, [SPARSE] = {2, 0.03}, [HOT] = {48, 0.7}};

typedef struct {
    const compute_node *node;
    int dims;
    particle_shape shape;
    bool collides;
    pic_deck *deck;
    pic_plan plan;
    pic_simulation simulation;
    tile_load load;
    double step_seconds, row_seconds; /* on one core; the second is what a row adds */
} plasma_trial;

static void write_deck(const plasma_trial *trial, int plasma, double bytes, char text[DECK_BYTES])
{
    const double cell_bytes = 64;
    int dims = trial->dims;
    double cells = bytes / (SPECIES * plasmas[plasma].per_cell * (dims + 3.0) * sizeof(float) + cell_bytes);
    int side = (int)fmax(round(pow(cells, 1.0 / dims) / SIDE_STEP), 1) * SIDE_STEP;
    snprintf(
        text, DECK_BYTES,
        "local cells, size = {}, {}\n"
        "for axis = 1, %d do cells[axis], size[axis] = %d, %d * 0.03 end\n"
        "grid { cells = cells, size = size } time { courant = 0.95, steps = 100 } numerics { shape = '%s' }\n"
        "species { name = 'e', charge = -1, mass = 1, density = 1, per_cell = %d, thermal = %g }\n"
        "species { name = 'p', charge = 1, mass = 1, density = 1, per_cell = %d, thermal = %g, positions = 'e' }\n%s",
        dims, side, side, shape_names[trial->shape], plasmas[plasma].per_cell, plasmas[plasma].thermal,
        plasmas[plasma].per_cell, plasmas[plasma].thermal,
        trial->collides ? "units { wavelength = 1e-6 } collisions { species = 'e', with = 'p', coulomb_log = 10 }"
                        : "");
}

static martlet_status time_passes(pic_simulation *simulation, pic_pass pass, int count, double *typical)
{
    double seconds[TIMED_STEPS];
    for (int i = 0; i < count; i++, simulation->step++) {
        double began = MPI_Wtime();
        MARTLET_TRY(simulation_pass(simulation, pass));
        seconds[i] = MPI_Wtime() - began;
    }
    *typical = median(seconds, count);
    return MARTLET_OK;
}

static martlet_status time_steps(void *context)
{
    plasma_trial *trial = context;
    pic_simulation *simulation = &trial->simulation;
    double cores = (double)min64(trial->node->description.threads, trial->node->description.cores);
    double plain = 0;
    double with_row = 0;
    MARTLET_TRY(time_passes(simulation, (pic_pass){PASS_STEP}, SETTLING_STEPS, &plain));
    MARTLET_TRY(time_passes(simulation, (pic_pass){PASS_STEP}, TIMED_STEPS, &plain));
    MARTLET_TRY(time_passes(simulation, (pic_pass){PASS_STEP, SHARE_CHARGE, .measure = true}, TIMED_ROWS, &with_row));
    trial->step_seconds = cores * plain;
    trial->row_seconds = cores * (with_row - plain);
    return MARTLET_OK;
}

static martlet_status weigh_plasma(plasma_trial *trial)
{
    tile_load *loads = NULL;
    MARTLET_TRY(MEMORY_NEW(loads, trial->plan.tiling.tile_count));
    martlet_status status = workload_survey(trial->deck, &trial->plan.tiling, loads);
    trial->load = workload_sum(loads, trial->plan.tiling.tile_count);
    free(loads);
    return status;
}

static martlet_status load_plasma(plasma_trial *trial, const script_source *source)
{
    MARTLET_TRY(deck_open(source, &trial->deck));
    trial->plan = (pic_plan){MPI_COMM_SELF, trial->deck, {trial->node->cpu, &pic_cpu_kernels}};
    MARTLET_TRY(pic_plan_create(&trial->plan, NULL));
    MARTLET_TRY(weigh_plasma(trial));
    MARTLET_TRY(simulation_open(&trial->plan, &trial->simulation));
    return simulation_load(&trial->simulation);
}

static martlet_status run_trial(int plasma, double bytes, plasma_trial *trial)
{
    char text[DECK_BYTES];
    write_deck(trial, plasma, bytes, text);
    script_source source = {"the calibration's deck", text};
    martlet_status status = message_agree(trial->node->neighbours, load_plasma(trial, &source));
    if (status == MARTLET_OK)
        status = message_agree(trial->node->neighbours, simulation_drive(&trial->simulation, time_steps, trial));
    simulation_close(&trial->simulation);
    pic_plan_destroy(&trial->plan);
    deck_close(trial->deck);
    return status;
}

/* Noise can leave a small cost below zero. */
static plasma_costs solve_for_costs(const plasma_trial trials[PLASMAS])
{
    const double least_particle = 1e-12;
    double counts[PLASMAS][PLASMAS];
    double seconds[PLASMAS][2];
    for (int i = 0; i < PLASMAS; i++) {
        counts[i][0] = trials[i].load.cells;
        counts[i][1] = trials[i].load.particles;
        counts[i][2] = trials[i].load.crossings;
        seconds[i][0] = trials[i].step_seconds;
        seconds[i][1] = trials[i].row_seconds;
    }
    lapack_int pivots[PLASMAS];
    LAPACKE_dgesv(LAPACK_ROW_MAJOR, PLASMAS, 2, *counts, PLASMAS, pivots, *seconds, 2);
    return (plasma_costs){trials->dims,           fmax(seconds[0][0], 0), fmax(seconds[1][0], least_particle),
                          fmax(seconds[2][0], 0), fmax(seconds[0][1], 0), fmax(seconds[1][1], 0),
                          (int)trials->shape};
}

static martlet_status time_plasmas(plasma_trial kind, double bytes, plasma_costs *costs)
{
    plasma_trial trials[PLASMAS] = {kind, kind, kind};
    for (int plasma = 0; plasma < PLASMAS; plasma++)
        MARTLET_TRY(run_trial(plasma, bytes, &trials[plasma]));
    *costs = solve_for_costs(trials);
    return MARTLET_OK;
}

static martlet_status time_collisions(const compute_node *node, double bytes, double *pair_seconds)
{
    const double least = 1e-12;
    plasma_trial without = {node, 2};
    plasma_trial with = {node, 2, .collides = true};
    MARTLET_TRY(run_trial(DENSE, bytes, &without));
    MARTLET_TRY(run_trial(DENSE, bytes, &with));
    *pair_seconds = fmax((with.step_seconds - without.step_seconds) / with.load.pairs, least);
    return MARTLET_OK;
}

martlet_status calibrate_plasma(const compute_node *node, double core_bytes, machine_cpu *cpu)
{
    double bytes = core_bytes * node->description.threads;
    cpu->plasma_count = 0;
    for (particle_shape shape = SHAPE_LINEAR; shape <= SHAPE_QUADRATIC; shape++)
        for (int dims = 1; dims <= 3; dims++)
            MARTLET_TRY(time_plasmas((plasma_trial){node, dims, shape},
                                     shape == SHAPE_LINEAR ? bytes : quadratic_share * bytes,
                                     &cpu->plasma[cpu->plasma_count++]));
    return time_collisions(node, collisions_share * bytes, &cpu->collision);
}
