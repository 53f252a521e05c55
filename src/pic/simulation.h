/* The plasma schedule, on any device. Calls that take a simulation are collective, unless they say otherwise. */
#ifndef MARTLET_PIC_SIMULATION_H
#define MARTLET_PIC_SIMULATION_H

#include "base/observer.h"
#include "pic/exchange.h"
#include "pic/plan.h"

/* What a run has to remember besides its tiles. Doubles only: a checkpoint stores them in this order. */
typedef struct {
    double charge_scale; /* the largest charge density of one species */
    double background;   /* the charge density that makes a periodic box neutral */
    double first_energy, most_energy;
    double left_behind; /* the energy that a window has dropped, less what it has gained */
    double tallies[MOST_TALLIES];
} pic_ledger;

typedef struct {
    pic_plan *plan;
    pic_exchange exchange;
    int64_t step;
    pic_ledger ledger;
    pic_measures measures;  /* the latest, over all ranks */
    shared_quantity shared; /* by the last pass */
    int64_t migrations;
    bool field_was_solved;
} pic_simulation;

/* The whole plasma at one step. The arrays are in the order of measures.h. */
typedef struct {
    int64_t step;
    double time;
    const double *field_energy, *kinetic, *modes, *probes, *powers, *tallies;
    double total_energy, left_behind, gauss_error;
    double balance; /* the total, and all that has left */
    int64_t particles;
} pic_row;

/* Both are called on every rank, and their time is left out of the run's. */
typedef struct {
    /* For the first and last steps, and as often between as the deck asks. */
    martlet_status (*take_row)(void *context, const pic_row *row);
    /* Before every step, and after the last. It may run passes that hold, and must fail on all ranks or on none. */
    martlet_status (*visit)(void *context, pic_simulation *simulation);
    void *context;
    bool skips_last_row; /* and the pass that it takes, and the checksum */
} pic_output;

typedef struct {
    int64_t steps, particles;
    double advances, seconds; /* of this call's steps alone, on the slowest rank */
    double energy_drift, gauss_error;
    uint64_t checksum; /* of the final fields and particles */
} pic_result;

static inline double simulation_time(const pic_simulation *simulation)
{
    return (double)simulation->step * simulation->plan->deck->time.dt;
}

/* Where the back of the box is. */
static inline double simulation_window_offset(const pic_simulation *simulation)
{
    return (double)simulation->plan->tiling.shift * simulation->plan->deck->spacing[0];
}

/* With empty tiles. The plan must outlive it, and it must be closed even on failure. */
martlet_status simulation_open(pic_plan *plan, pic_simulation *simulation);
void simulation_close(pic_simulation *simulation);

/* Loads the deck's plasma, and makes it obey Gauss's law. */
martlet_status simulation_load(pic_simulation *simulation);

/* Steps to the deck's end. The result covers the steps up to the last row, even on failure. */
martlet_status simulation_run(pic_simulation *simulation, pic_output output, run_observer observer, pic_result *result);

/* Calls `work` with the device at its service. All that follows needs that, as a pic_output's functions have it. */
martlet_status simulation_drive(pic_simulation *simulation, martlet_status (*work)(void *context), void *context);

/* Runs a pass, and if it measures, gathers that and any failure from all ranks. */
martlet_status simulation_pass(pic_simulation *simulation, pic_pass pass);

/* Measures, and leaves no particle between two tiles. */
martlet_status simulation_settle(pic_simulation *simulation);

/* Takes steps with no output, and learns of any rank's failure. The state is the same as simulation_run's. */
martlet_status simulation_advance(pic_simulation *simulation, int64_t steps);

/* Settles it, and gives a row that lasts until the next pass that measures. */
martlet_status simulation_measure(pic_simulation *simulation, pic_row *row);

/* Writes a cell_sample for each of the rank's cells, which shares this moment unless it is NULL. */
void simulation_sample(pic_simulation *simulation, const pic_moment *moment, device_buffer samples);

/* From the latest measures; not collective. */
double simulation_energy(const pic_simulation *simulation);
double simulation_worst_residual(const pic_simulation *simulation);

/* After the plan has changed; not collective. */
martlet_status simulation_follow_plan(pic_simulation *simulation);

/* upkeep.c */
martlet_status simulation_keep_up(pic_simulation *simulation);
bool simulation_balances(const pic_simulation *simulation);

/* balance.c: by measured time, or by a cost for each of the rank's tiles. */
martlet_status simulation_balance(pic_simulation *simulation);
martlet_status simulation_share_by_cost(pic_simulation *simulation, const double *costs);

#endif
