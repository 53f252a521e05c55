/* Linpack's own schedule on model devices, a window of panels at a time. */
#include "base/memory.h"
#include "linpack/model/model_kernels.h"
#include "linpack/schedule.h"
#include "predict/linpack_plan.h"
#include "predict/sampling.h"

#include <math.h>
#include <stdlib.h>

/* About ten seconds of the host's time. */
static const double usual_messages = 8e6;

typedef struct {
    update_totals totals;
    lu_tally tally;
} rank_work;

/* All ranks share it. Its arrays by panel have one more entry, for the solve. */
typedef struct {
    linpack_plan plan;
    panel_sample sample;
    int window;
    double started; /* the window's first panel, in simulated time */
    model_step *steps;
    run_stretch *stretches;
    double *loads;
    rank_work *work;
    linpack_prediction *answer;
} linpack_study;

static void note_progress(void *context, double done, double total, double seconds)
{
    (void)seconds;
    const linpack_study *study = context;
    cluster_report_progress(&study->plan.cluster, study->window + done / total, study->sample.count);
}

/* A sampled run's last window goes on to the solve, and stands for the whole run in the account. */
static void solve_window(linpack_study *study, lu_solver *lu, int rank)
{
    lu_model_attach(lu->matrix, linpack_plan_costs(&study->plan, rank), &study->work[rank].totals);
    lu_solve(lu);
    study->started = fmax(study->started, lu->started);
    if (study->window + 1 < study->sample.count)
        return;
    if (study->sample.count > 1)
        lu_substitute(lu);
    lu->problem.sample = (range){0};
    study->work[rank].tally = lu_tally_of(lu);
}

static martlet_status run_window(void *context, int rank)
{
    linpack_study *study = context;
    const linpack_plan *plan = &study->plan;
    lu_grid grid = grid_create(MPI_COMM_WORLD, plan->shares.shape, plan->seat_of_rank[rank]);
    if (grid.all == MPI_COMM_NULL)
        return MARTLET_OK;
    lu_problem problem = {
        .system.n = plan->test.n,
        .nb = plan->test.nb,
        .grid = &grid,
        .backend = {.kernels = &lu_model_kernels},
        .observer = {.progress = grid.seat == 0 ? note_progress : NULL, study},
        .sample = study->sample.count > 1 ? study->sample.windows[study->window] : (range){0},
    };
    bool is_resident = plan->is_resident && cluster_node_of(&plan->cluster, rank)->accelerator_count > 0;
    model_options options = cluster_device_options(&plan->cluster, rank, is_resident, study->steps);
    MARTLET_TRY(model_device_create(&options, &problem.backend.device));
    lu_solver *lu = NULL;
    martlet_status status = lu_solver_create(&problem, &lu);
    if (status == MARTLET_OK)
        solve_window(study, lu, rank);
    lu_solver_destroy(lu);
    problem.backend.device->ops->destroy(problem.backend.device);
    grid_destroy(&grid);
    return status;
}

/* A panel lasts from when the one before it was last applied anywhere, to when it is itself. */
static martlet_status simulate_window(linpack_study *study)
{
    double network_watts = 0;
    study->started = 0;
    MARTLET_TRY(cluster_run(&study->plan.cluster, (cluster_program){run_window, study}, &network_watts));
    range panels = study->sample.windows[study->window];
    double before = study->started;
    for (int64_t k = panels.begin; k < panels.end + (panels.end == study->sample.panels); k++) {
        const model_step *step = &study->steps[k];
        double seconds = fmax(step->finished - before, 0);
        study->stretches[k] =
            (run_stretch){seconds, {step->cpu_joules, step->accelerator_joules, network_watts * seconds}};
        before += seconds;
    }
    study->answer->whole.simulated_steps += range_size(panels);
    return MARTLET_OK;
}

static martlet_status draw_up_account(void *context, int rank)
{
    linpack_study *study = context;
    const linpack_plan *plan = &study->plan;
    MPI_Comm grid = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, grid_includes(plan->test.grid, plan->seat_of_rank[rank]) ? 0 : MPI_UNDEFINED, 0,
                   &grid);
    if (grid == MPI_COMM_NULL)
        return MARTLET_OK;
    double rate = lu_flops((double)plan->test.n) / study->answer->whole.seconds;
    study->answer->account = account_for(grid, linpack_plan_costs(plan, rank)->probed, study->work[rank].tally, rate);
    MPI_Comm_free(&grid);
    return MARTLET_OK;
}

/* For each rank: the rounds of each section's swap, the segments of the broadcast, and the planning of the swaps. */
static double messages_in_a_panel(const lu_test *test)
{
    double swaps = 1.5 * (LU_SECTIONS + 1) * ceil(log2(test->grid.p));
    double panel_mebibytes = (double)test->n / test->grid.p * (double)test->nb * sizeof(double) / 2 / (1 << 20);
    double segments = test->grid.q > 1 ? fmin(panel_mebibytes + 1, BROADCAST_MOST_SEGMENTS) : 0;
    return (double)test->grid.p * test->grid.q * (swaps + segments + (double)test->nb / 16 + LU_SECTIONS);
}

static martlet_status study_test(linpack_study *study, int64_t wanted)
{
    const lu_test *test = &study->plan.test;
    prediction *whole = &study->answer->whole;
    int64_t panels = whole->steps = ceil_div(test->n, test->nb);
    study->sample = sample_choose(panels, wanted > 0 ? wanted : (int64_t)(usual_messages / messages_in_a_panel(test)));
    MARTLET_TRY(MEMORY_NEW(study->steps, panels + 1));
    MARTLET_TRY(MEMORY_NEW(study->stretches, panels + 1));
    MARTLET_TRY(MEMORY_NEW(study->loads, panels));
    MARTLET_TRY(MEMORY_NEW(study->work, study->plan.cluster.ranks));
    if (study->sample.count > 1)
        MARTLET_TRY(linpack_plan_loads(&study->plan, study->loads));
    for (study->window = 0; study->window < study->sample.count; study->window++)
        MARTLET_TRY(simulate_window(study));
    double error = sample_fill(&study->sample, study->loads, study->stretches);
    cluster_sum_up(&study->plan.cluster, study->stretches, panels + 1, whole);
    whole->sampling_error = error / whole->seconds;
    return cluster_run(&study->plan.cluster, (cluster_program){draw_up_account, study, true}, &(double){0});
}

martlet_status predict_linpack(const predict_request *request, const linpack_question *question,
                               linpack_prediction *answer)
{
    linpack_study study = {.answer = answer};
    martlet_status status = linpack_plan_open(request, question, &study.plan);
    *answer = (linpack_prediction){
        .test = study.plan.test, .is_weighted = study.plan.is_weighted, .is_resident = study.plan.is_resident};
    if (status == MARTLET_OK)
        status = study_test(&study, min64(request->steps, LU_LARGEST_N));
    linpack_plan_close(&study.plan);
    free(study.steps);
    free(study.stretches);
    free(study.loads);
    free(study.work);
    return status;
}
