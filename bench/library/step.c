/* step DECK [NAME=VALUE]...: times each of the plasma's calls, and the meter's, in seconds. */
#include "martlet/martlet.h"

#include <stdio.h>
#include <stdlib.h>

static double lap_start;

static void lap(const char *name, martlet_status status, int64_t calls)
{
    if (status != MARTLET_OK) {
        fprintf(stderr, "%s\n", martlet_message());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    printf("%s %.3g  ", name, (MPI_Wtime() - lap_start) / (double)calls);
    lap_start = MPI_Wtime();
}

static void time_plasma(martlet_plasma_options options)
{
    martlet_plasma *plasma = NULL;
    lap("create", martlet_plasma_create(MPI_COMM_WORLD, &options, &plasma), 1);
    const martlet_plasma_description *about = martlet_plasma_describe(plasma);
    int64_t half = about->last_step / 2;
    martlet_status status = martlet_plasma_step(plasma, half);
    lap("step", status, half);
    for (int64_t i = 0; status == MARTLET_OK && i < half; i++)
        status = martlet_plasma_step(plasma, 1);
    lap("lone_step", status, half);
    lap("measure", martlet_plasma_measure(plasma, NULL), 1);
    float *values = malloc(about->cells[0] * about->cells[1] * about->cells[2] * sizeof *values);
    lap("field", martlet_plasma_field(plasma, MARTLET_EX, NULL, values), 1);
    lap("density", martlet_plasma_density(plasma, 0, NULL, values), 1);
    lap("particles", martlet_plasma_particles(plasma, 0, NULL, NULL), 1);
    free(values);
    martlet_plasma_destroy(plasma);
}

int main(int argc, char **argv)
{
    enum { REGIONS = 1000 };
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    lap_start = MPI_Wtime();
    time_plasma((martlet_plasma_options){argv[1], .settings = (const char *const *)argv + 2});
    martlet_meter *meter = NULL;
    martlet_status status = martlet_meter_create(&meter);
    lap_start = MPI_Wtime();
    for (int i = 0; status == MARTLET_OK && i < 2 * REGIONS; i++)
        status = (i % 2 ? martlet_meter_end : martlet_meter_begin)(meter, "empty");
    lap("region", status, REGIONS);
    martlet_meter_destroy(meter);
    putchar('\n');
    return MPI_Finalize();
}
