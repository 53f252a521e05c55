/* The plasma schedule, on any device. Calls that take a simulation are collective. */
#ifndef MARTLET_PIC_SIMULATION_H
#define MARTLET_PIC_SIMULATION_H

#include "base/observer.h"
#include "pic/exchange.h"
#include "pic/plan.h"

/* The whole plasma at one step. */
typedef struct {
    int64_t step;
    double time;
    const double *field_energy, *kinetic, *modes; /* for each component; each species; and (re, im) for each mode */
    double total_energy, gauss_error;
    int64_t particles;
} pic_row;

typedef struct {
    /* Called on every rank, for the first and last steps and as often between as the deck asks. */
    martlet_status (*take)(void *context, const pic_row *row);
    void *context;
} row_sink;

typedef struct {
    int64_t steps, particles;
    double seconds; /* of the steps alone, on the slowest rank */
    double energy_drift, gauss_error;
    uint64_t checksum; /* of the final fields and particles */
} pic_result;

typedef struct {
    const pic_plan *plan;
    pic_exchange exchange;
    int64_t step;
    pic_measures measures; /* the latest, over all ranks */

    double charge_scale; /* the largest charge density of one species */
    double background;   /* the charge density that makes the box neutral */
    bool field_was_solved;
} pic_simulation;

/* Loads the plasma and makes it obey Gauss's law. The plan must outlive it, and it must be closed even on failure. */
martlet_status simulation_open(const pic_plan *plan, pic_simulation *simulation);
void simulation_close(pic_simulation *simulation);

/* Steps to the deck's end. The result covers the steps up to the last row, even on failure. */
martlet_status simulation_run(pic_simulation *simulation, row_sink sink, run_observer observer, pic_result *result);

/* Fills a buffer with a cell_sample for each of the rank's cells, tile after tile. */
void simulation_sample(pic_simulation *simulation, device_buffer samples);

/* For the schedule's own files: runs a pass, and if it measures, gathers that and any failure from all ranks. */
martlet_status simulation_pass(pic_simulation *simulation, pic_pass pass);

#endif
