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
    sum_layout layout = sums_of(plan->deck);
    MARTLET_TRY(message_agree(plan->comm, plan->backend.kernels->read_measures(simulation->exchange.state, measures)));
    MPI_Allreduce(MPI_IN_PLACE, measures->sums, layout.count, MPI_DOUBLE, MPI_SUM, plan->comm);
    MPI_Allreduce(MPI_IN_PLACE, measures->peaks, PEAK_COUNT, MPI_DOUBLE, MPI_MAX, plan->comm);
    for (int i = 0; i < layout.count; i++)
        if (!isfinite(measures->sums[i]))
            return MARTLET_FAIL(MARTLET_FAILED, "a field or a momentum has become NaN or overflowed");
    for (int i = 0; i < tally_count(plan->deck); i++)
        simulation->ledger.tallies[i] += measures->sums[layout.tallies + i];
    return MARTLET_OK;
}

martlet_status simulation_pass(pic_simulation *simulation, pic_pass pass)
{
    pass.step = simulation->step;
    exchange_run_pass(&simulation->exchange, pass);
    simulation->shared = pass.share;
    martlet_status status = pass.measure ? gather_measures(simulation) : MARTLET_OK;
    if (status == MARTLET_FAILED)
        status_set_message("stopped at step %" PRId64 ": %s", simulation->step, martlet_message());
    return status;
}

martlet_status simulation_settle(pic_simulation *simulation)
{
    return simulation_pass(simulation, (pic_pass){PASS_HOLD, .measure = true});
}

/* Passes that do not measure cannot fail. */
void simulation_sample(pic_simulation *simulation, const pic_moment *moment, device_buffer samples)
{
    if (moment)
        simulation_pass(simulation, (pic_pass){PASS_HOLD, .share = SHARE_MOMENT, .moment = *moment});
    simulation_pass(simulation, (pic_pass){PASS_HOLD, .samples = samples});
}

double simulation_energy(const pic_simulation *simulation)
{
    double energy = 0;
    for (int i = 0; i < FIELD_COMPONENTS; i++)
        energy += simulation->measures.sums[SUM_FIELD_ENERGY + i];
    for (int i = 0; i < simulation->plan->deck->species_count; i++)
        energy += simulation->measures.sums[SUM_KINETIC + i];
    return energy;
}

double simulation_worst_residual(const pic_simulation *simulation)
{
    const double *peaks = simulation->measures.peaks;
    double background = simulation->ledger.background;
    return fabs(fmax(peaks[PEAK_RESIDUAL] - background, peaks[PEAK_MINUS_RESIDUAL] + background));
}

static pic_row current_row(const pic_simulation *simulation)
{
    const pic_deck *deck = simulation->plan->deck;
    const pic_ledger *ledger = &simulation->ledger;
    const double *sums = simulation->measures.sums;
    sum_layout layout = sums_of(deck);
    pic_row row = {
        .step = simulation->step,
        .time = simulation_time(simulation),
        .field_energy = sums + SUM_FIELD_ENERGY,
        .kinetic = sums + SUM_KINETIC,
        .modes = sums + layout.modes,
        .probes = sums + layout.probes,
        .powers = sums + layout.powers,
        .tallies = ledger->tallies,
        .total_energy = simulation_energy(simulation),
        .left_behind = ledger->left_behind,
        .gauss_error = simulation_worst_residual(simulation) / (ledger->charge_scale > 0 ? ledger->charge_scale : 1),
        .particles = (int64_t)sums[SUM_PARTICLES],
    };
    row.balance = row.total_energy + row.left_behind + row.tallies[TALLY_RADIATED];
    for (int i = 0; i < deck->species_count; i++)
        row.balance += row.tallies[tally_of_escaped(deck, i)];
    return row;
}

typedef struct {
    pic_simulation *simulation;
    pic_output output;
    run_observer observer;
    pic_result *result;
    int64_t first_step;
    double earlier_advances;
    double started; /* moves on by the time that output takes */
} time_loop;

/* Against the first energy; or where a laser or a window brings more, against the most that the box has held. */
static double energy_drift(pic_simulation *simulation, const pic_row *row)
{
    const pic_deck *deck = simulation->plan->deck;
    pic_ledger *ledger = &simulation->ledger;
    ledger->most_energy = fmax(ledger->most_energy, row->total_energy);
    double scale = deck->laser_count > 0 || deck->window.line ? ledger->most_energy : ledger->first_energy;
    return scale > 0 ? fabs(row->balance - ledger->first_energy) / scale : 0;
}

static martlet_status report_row(time_loop *loop)
{
    double now = MPI_Wtime();
    pic_row row = current_row(loop->simulation);
    pic_result *result = loop->result;
    result->steps = row.step - loop->first_step;
    result->particles = row.particles;
    result->advances = row.tallies[TALLY_ADVANCES] - loop->earlier_advances;
    result->energy_drift = energy_drift(loop->simulation, &row);
    result->gauss_error = fmax(result->gauss_error, row.gauss_error);
    martlet_status status =
        message_agree(loop->simulation->plan->comm, loop->output.take_row(loop->output.context, &row));
    loop->started += MPI_Wtime() - now;
    return status;
}

static martlet_status visit(time_loop *loop)
{
    double now = MPI_Wtime();
    martlet_status status =
        loop->output.visit ? loop->output.visit(loop->output.context, loop->simulation) : MARTLET_OK;
    loop->started += MPI_Wtime() - now;
    return status;
}

static bool has_row(const pic_deck *deck, int64_t step)
{
    return deck_is_due(deck, deck->history.every, step);
}

/* A row's Gauss error needs the charge from the pass before. */
static martlet_status share_charge(pic_simulation *simulation)
{
    return simulation->shared == SHARE_CHARGE
               ? MARTLET_OK
               : simulation_pass(simulation, (pic_pass){PASS_HOLD, .share = SHARE_CHARGE});
}

martlet_status simulation_measure(pic_simulation *simulation, pic_row *row)
{
    MARTLET_TRY(share_charge(simulation));
    MARTLET_TRY(simulation_settle(simulation));
    *row = current_row(simulation);
    return MARTLET_OK;
}

static martlet_status pass_step(pic_simulation *simulation, bool measures, shared_quantity share)
{
    return simulation_pass(simulation,
                           (pic_pass){PASS_STEP, share, .measure = measures || simulation->step % HEALTH_INTERVAL == 0,
                                      .is_timed = simulation_balances(simulation)});
}

martlet_status simulation_advance(pic_simulation *simulation, int64_t steps)
{
    for (int64_t i = 0; i < steps; i++) {
        bool ends_at_row = i == steps - 1 && has_row(simulation->plan->deck, simulation->step + 1);
        MARTLET_TRY(pass_step(simulation, false, ends_at_row ? SHARE_CHARGE : SHARE_NOTHING));
        simulation->step++;
        MARTLET_TRY(simulation_keep_up(simulation));
    }
    pic_measures stale;
    return message_agree(simulation->plan->comm,
                         simulation->plan->backend.kernels->read_measures(simulation->exchange.state, &stale));
}

static martlet_status take_step(time_loop *loop)
{
    pic_simulation *simulation = loop->simulation;
    const pic_deck *deck = simulation->plan->deck;
    int64_t step = simulation->step;
    MARTLET_TRY(visit(loop));
    if (has_row(deck, step))
        MARTLET_TRY(share_charge(simulation));
    MARTLET_TRY(pass_step(simulation, has_row(deck, step), has_row(deck, step + 1) ? SHARE_CHARGE : SHARE_NOTHING));
    if (has_row(deck, step))
        MARTLET_TRY(report_row(loop));
    simulation->step++;
    return simulation_keep_up(simulation);
}

static martlet_status take_steps(time_loop *loop)
{
    pic_simulation *simulation = loop->simulation;
    int64_t steps = simulation->plan->deck->time.steps;
    while (simulation->step < steps) {
        MARTLET_TRY(take_step(loop));
        double particles = fmax(simulation->measures.sums[SUM_PARTICLES], 1);
        observe_progress(&loop->observer, (double)(simulation->step - loop->first_step) * particles,
                         (double)(steps - loop->first_step) * particles, MPI_Wtime() - loop->started);
    }
    return MARTLET_OK;
}

static martlet_status run_to_end(void *context)
{
    time_loop *loop = context;
    pic_simulation *simulation = loop->simulation;
    MPI_Comm comm = simulation->plan->comm;
    observe_phase(&loop->observer, PHASE_TIMED);
    MPI_Barrier(comm);
    loop->started = MPI_Wtime();
    martlet_status status = take_steps(loop);
    double seconds = MPI_Wtime() - loop->started;
    MPI_Allreduce(&seconds, &loop->result->seconds, 1, MPI_DOUBLE, MPI_MAX, comm);
    observe_phase(&loop->observer, PHASE_CHECK);
    if (status != MARTLET_OK || loop->output.skips_last_row)
        return status;

    MARTLET_TRY(share_charge(simulation));
    MARTLET_TRY(simulation_pass(simulation, (pic_pass){PASS_HOLD, .measure = true, .checksum = true}));
    MPI_Allreduce(&simulation->measures.checksum, &loop->result->checksum, 1, MPI_UINT64_T, MPI_SUM, comm);
    MARTLET_TRY(report_row(loop));
    return visit(loop);
}

martlet_status simulation_run(pic_simulation *simulation, pic_output output, run_observer observer, pic_result *result)
{
    *result = (pic_result){0};
    time_loop loop = {simulation, output,           observer,
                      result,     simulation->step, simulation->ledger.tallies[TALLY_ADVANCES]};
    martlet_status status = simulation_drive(simulation, run_to_end, &loop);
    observe_phase(&observer, PHASE_DONE);
    return status;
}

typedef struct {
    martlet_status (*work)(void *context);
    void *context;
    martlet_status status;
} driven_work;

static void do_work(void *context)
{
    driven_work *driven = context;
    driven->status = driven->work(driven->context);
}

martlet_status simulation_drive(pic_simulation *simulation, martlet_status (*work)(void *context), void *context)
{
    compute_device *device = simulation->plan->backend.device;
    driven_work driven = {work, context};
    device->ops->drive(device, do_work, &driven);
    return driven.status;
}
