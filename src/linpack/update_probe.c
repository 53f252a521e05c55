#include "linpack/update_probe.h"

#include "linpack/grid.h"

#include <math.h>
#include <omp.h>

static const double window_seconds = 0.012, trial_seconds = 0.05;

typedef struct {
    compute_device *device;
    const lu_kernels *kernels;
    lu_layout layout;
    lu_matrix *matrix;
    lu_panel panel;
    double best;
} update_trial;

static void time_updates(void *context)
{
    update_trial *trial = context;
    const lu_kernels *kernels = trial->kernels;
    lu_system system = lu_benchmark_system(trial->layout.rows.length, trial->layout.precision);
    range trailing = {1, layout_panels(&trial->layout)};
    device_event last = kernels->load(trial->matrix, &system, (device_order){0});
    last = kernels->factor_panel(trial->matrix, &trial->panel, NULL, (device_order){.after = {last}});
    last = kernels->solve_rows(trial->matrix, trailing, &trial->panel, NULL, (device_order){.after = {last}});
    device_wait(trial->device, last);

    double flops = layout_update_flops(&trial->layout, trailing, &trial->panel);
    for (double begin = omp_get_wtime(), now = begin; now - begin < trial_seconds;) {
        double start = now;
        int updates = 0;
        for (; now - start < window_seconds; now = omp_get_wtime(), updates++)
            device_wait(trial->device,
                        kernels->update(trial->device, trial->matrix, trailing, &trial->panel, (device_order){0}));
        trial->best = fmax(trial->best, flops * updates / (now - start));
    }
}

martlet_status probe_update(lu_backend backend, int64_t order, int64_t nb, double *rate)
{
    compute_device *device = backend.device;
    update_trial trial = {device, backend.kernels, grid_layout((grid_shape){1, 1}, 0, order, nb, backend.precision)};
    trial.panel = layout_panel(&trial.layout, 0, (device_buffer){0});
    MARTLET_TRY(device->ops->allocate(device, panel_bytes(&trial.layout, &trial.panel), &trial.panel.buffer));
    martlet_status status = trial.kernels->create_matrix(device, &trial.layout, &trial.matrix);
    if (status == MARTLET_OK) {
        device->ops->drive(device, time_updates, &trial);
        trial.kernels->destroy_matrix(device, trial.matrix);
    }
    device->ops->release(device, &trial.panel.buffer);
    *rate = trial.best;
    return status;
}
