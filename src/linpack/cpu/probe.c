#include "linpack/cpu/probe.h"

#include "linpack/grid.h"
#include "node/peak.h"

#include <math.h>
#include <omp.h>

enum { PROBE_NB = 240, ORDER_FOR_ONE_THREAD = 1200, LARGEST_ORDER = 2880 };
static const double window_seconds = 0.012, trial_seconds = 0.05;

/* The built-in kernel keeps its rate better as the updates shrink, so a BLAS must win clearly. */
static const double blas_margin = 1.03;

/* The first update of a real factorisation, repeated. */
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

    double flops = 2 * pow((double)range_size(trial->panel.below), 2) * PROBE_NB;
    for (double begin = omp_get_wtime(), now = begin; now - begin < trial_seconds;) {
        double start = now;
        int updates = 0;
        for (; now - start < window_seconds; now = omp_get_wtime(), updates++)
            device_wait(trial->device, kernels->update(trial->matrix, trailing, &trial->panel, (device_order){0}));
        trial->best = fmax(trial->best, flops * updates / (now - start));
    }
}

/* Gives each thread the same work, as far as 66 MB, or half of the rank's memory, allows. */
static int64_t probe_order(const compute_node *node, const probe_request *request)
{
    double room = fmin(node->shared_memory.bytes / node->description.ranks_on_node, node->private_memory.bytes);
    double order = fmin(ORDER_FOR_ONE_THREAD * sqrt(node->description.cores), sqrt(room / 2 / sizeof(double)));
    if (request->largest_n > 0)
        order = fmin(order, (double)request->largest_n);
    return clamp64((int64_t)order / PROBE_NB * PROBE_NB, 2 * (int64_t)PROBE_NB, LARGEST_ORDER);
}

static martlet_status measure_update(const compute_node *node, const probe_request *request, cpu_update_kind kind,
                                     double *rate)
{
    update_trial trial = {.device = node->cpu, .kernels = lu_cpu_backend(node->cpu, kind, request->precision).kernels};
    trial.layout =
        grid_layout((grid_shape){.p = 1, .q = 1}, 0, probe_order(node, request), PROBE_NB, request->precision);
    trial.panel = layout_panel(&trial.layout, 0, (device_buffer){0});
    MARTLET_TRY(node->cpu->ops->allocate(node->cpu, panel_bytes(&trial.layout, &trial.panel), &trial.panel.buffer));
    martlet_status status = trial.kernels->create_matrix(node->cpu, &trial.layout, &trial.matrix);
    if (status == MARTLET_OK) {
        node->cpu->ops->drive(node->cpu, time_updates, &trial);
        trial.kernels->destroy_matrix(trial.matrix);
    }
    node->cpu->ops->release(node->cpu, &trial.panel.buffer);
    *rate = trial.best;
    return status;
}

static void start_together(const compute_node *node)
{
    if (node->neighbours != MPI_COMM_NULL)
        MPI_Barrier(node->neighbours);
}

martlet_status cpu_probe(const compute_node *node, const probe_request *request, cpu_rates *rates)
{
    cpu_update_kind wanted = request->update;
    bool blas_can_serve = node->description.threads <= linked_blas_most_callers();
    if (wanted == UPDATE_KINDS && (node->description.isa_forced || !blas_can_serve))
        wanted = UPDATE_BUILTIN;
    *rates = (cpu_rates){0};
    double start = omp_get_wtime();
    martlet_status status = MARTLET_OK;
    if (wanted == UPDATE_BLAS && !blas_can_serve)
        status = MARTLET_FAIL(MARTLET_BAD_INPUT, "the linked BLAS was built for %ld threads at most",
                              linked_blas_most_callers());
    for (cpu_update_kind kind = 0; kind < UPDATE_KINDS; kind++) {
        /* The peak is sampled between the trials too, so that one disturbed moment cannot lower it. */
        start_together(node);
        rates->peak = fmax(rates->peak,
                           cpu_measure_peak(node->cpu, cpu_update_format(node->description.isa, request->precision)));
        if (status == MARTLET_OK && (wanted == UPDATE_KINDS || wanted == kind))
            status = measure_update(node, request, kind, &rates->update[kind]);
    }
    bool blas_wins = rates->update[UPDATE_BLAS] > blas_margin * rates->update[UPDATE_BUILTIN];
    rates->chosen = blas_wins ? UPDATE_BLAS : UPDATE_BUILTIN;
    rates->seconds = omp_get_wtime() - start;
    return status;
}
