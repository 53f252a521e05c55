/* The time loop. */
#include "pic/simulation.h"

#include "node/message.h"

#include <inttypes.h>
#include <math.h>

/* However rare the rows, a run that has gone wrong is noticed within this many steps. */
enum { HEALTH_INTERVAL = 100 };

static martlet_status gather_measures(pic_simulation *simulation)
{
    const pic_plan *plan = simulation->plan;
    pic_measures *measures = &simulation->measures;
    MARTLET_TRY(message_agree(plan->comm, plan->backend.kernels->read_measures(simulation->exchange.state, measures)));
    MPI_Allreduce(MPI_IN_PLACE, measures->sums, pic_sum_count(plan->deck), MPI_DOUBLE, MPI_SUM, plan->comm);
    MPI_Allreduce(MPI_IN_PLACE, measures->peaks, PEAK_COUNT, MPI_DOUBLE, MPI_MAX, plan->comm);
    for (int i = 0; i < pic_sum_count(plan->deck); i++)
        if (!isfinite(measures->sums[i]))
            return MARTLET_FAIL(MARTLET_FAILED, "a field or a momentum has become NaN or overflowed");
    return MARTLET_OK;
}

martlet_status simulation_pass(pic_simulation *simulation, pic_pass pass)
{
    pass.at_start = simulation->step == 0;
    exchange_run_pass(&simulation->exchange, pass);
    martlet_status status = pass.measure ? gather_measures(simulation) : MARTLET_OK;
    if (status == MARTLET_FAILED)
        status_set_message("stopped at step %" PRId64 ": %s", simulation->step, martlet_message());
    return status;
}

static pic_row current_row(const pic_simulation *simulation)
{
    const pic_deck *deck = simulation->plan->deck;
    const double *sums = simulation->measures.sums;
    const double *peaks = simulation->measures.peaks;
    double worst =
        fmax(peaks[PEAK_RESIDUAL] - simulation->background, peaks[PEAK_MINUS_RESIDUAL] + simulation->background);
    pic_row row = {
        .step = simulation->step,
        .time = (double)simulation->step * deck->time.dt,
        .field_energy = sums + SUM_FIELD_ENERGY,
        .kinetic = sums + SUM_KINETIC,
        .modes = sums + SUM_KINETIC + deck->species_count,
        .gauss_error = fabs(worst) / (simulation->charge_scale > 0 ? simulation->charge_scale : 1),
        .particles = (int64_t)sums[SUM_PARTICLES],
    };
    for (int i = 0; i < FIELD_COMPONENTS; i++)
        row.total_energy += row.field_energy[i];
    for (int i = 0; i < deck->species_count; i++)
        row.total_energy += row.kinetic[i];
    return row;
}

typedef struct {
    pic_simulation *simulation;
    row_sink sink;
    run_observer observer;
    pic_result *result;
    double started, first_energy; /* `started` moves on by the time that output takes */
    martlet_status status;
} time_loop;

static martlet_status report_row(time_loop *loop)
{
    double now = MPI_Wtime();
    pic_row row = current_row(loop->simulation);
    pic_result *result = loop->result;
    if (row.step == 0)
        loop->first_energy = row.total_energy;
    result->steps = row.step;
    result->particles = row.particles;
    result->energy_drift = loop->first_energy > 0 ? fabs(row.total_energy / loop->first_energy - 1) : 0;
    result->gauss_error = fmax(result->gauss_error, row.gauss_error);
    martlet_status status = message_agree(loop->simulation->plan->comm, loop->sink.take(loop->sink.context, &row));
    loop->started += MPI_Wtime() - now;
    return status;
}

static bool has_row(const pic_deck *deck, int64_t step)
{
    return step % deck->history.every == 0 || step == deck->time.steps;
}

static martlet_status take_steps(time_loop *loop)
{
    pic_simulation *simulation = loop->simulation;
    const pic_deck *deck = simulation->plan->deck;
    for (; simulation->step < deck->time.steps; simulation->step++) {
        int64_t step = simulation->step;
        bool measure = has_row(deck, step) || step % HEALTH_INTERVAL == 0;
        MARTLET_TRY(
            simulation_pass(simulation, (pic_pass){PASS_STEP, .charge = has_row(deck, step + 1), .measure = measure}));
        if (has_row(deck, step))
            MARTLET_TRY(report_row(loop));
        observe_progress(&loop->observer, (double)(step + 1) * (double)loop->result->particles,
                         (double)deck->time.steps * (double)loop->result->particles, MPI_Wtime() - loop->started);
    }
    return MARTLET_OK;
}

static martlet_status run_to_end(time_loop *loop)
{
    pic_simulation *simulation = loop->simulation;
    MPI_Comm comm = simulation->plan->comm;
    observe_phase(&loop->observer, PHASE_TIMED);
    MPI_Barrier(comm);
    loop->started = MPI_Wtime();
    martlet_status status = take_steps(loop);
    double seconds = MPI_Wtime() - loop->started;
    MPI_Allreduce(&seconds, &loop->result->seconds, 1, MPI_DOUBLE, MPI_MAX, comm);
    observe_phase(&loop->observer, PHASE_CHECK);
    MARTLET_TRY(status);

    MARTLET_TRY(simulation_pass(simulation, (pic_pass){PASS_HOLD, .measure = true, .checksum = true}));
    MPI_Allreduce(&simulation->measures.checksum, &loop->result->checksum, 1, MPI_UINT64_T, MPI_SUM, comm);
    return report_row(loop);
}

static void run_on_device(void *context)
{
    time_loop *loop = context;
    loop->status = run_to_end(loop);
}

martlet_status simulation_run(pic_simulation *simulation, row_sink sink, run_observer observer, pic_result *result)
{
    *result = (pic_result){0};
    time_loop loop = {simulation, sink, observer, result};
    compute_device *device = simulation->plan->backend.device;
    device->ops->drive(device, run_on_device, &loop);
    observe_phase(&observer, PHASE_DONE);
    return loop.status;
}

typedef struct {
    pic_simulation *simulation;
    device_buffer samples;
} sampling;

static void sample_on_device(void *context)
{
    sampling *request = context;
    simulation_pass(request->simulation, (pic_pass){PASS_HOLD, .charge = true, .samples = request->samples});
}

void simulation_sample(pic_simulation *simulation, device_buffer samples)
{
    compute_device *device = simulation->plan->backend.device;
    device->ops->drive(device, sample_on_device, &(sampling){simulation, samples});
}
