/*
 * The plasma code's own schedule on model devices. Steps of one kind all cost the same, so a few of each are simulated:
 * plain ones, those with a row of the history, and those that clean the fields.
 */
#include "base/memory.h"
#include "pic/model/model_kernels.h"
#include "pic/simulation.h"
#include "predict/cluster.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_TILES = 1 << 26, MOST_STEPS = 1000, MESSAGES_IN_A_STEP = 32 };

/* The first step has a row, whose sums delay the second, and the last step prepares one. None of these is typical. */
enum { OPENING_STEPS = 2, CLOSING_STEPS = 1, FEWEST_STEPS = OPENING_STEPS + 1 + CLOSING_STEPS };

/* A few seconds of the host's time. */
static const double usual_messages = 1e6;
/* For one that the file leaves out. */
static const double assumed_core_bandwidth = 5e9;

/* All ranks share it. */
typedef struct {
    model_cluster cluster;
    pic_deck deck; /* with the steps and the rows of the run in hand */
    pic_plan plan; /* without a domain */
    tile_load *loads;
    pic_costs costs[MACHINE_MOST_KINDS];
    model_step steps[MOST_STEPS + 1];
    double started;
} pic_study;

static martlet_status find_costs(pic_study *study, int kind)
{
    const machine_node *node = &study->cluster.machine->kinds[kind];
    const machine_cpu *cpu = &node->cpu;
    double ranks = (double)study->cluster.node_ranks[kind];
    double speed = machine_clock_ratio(cpu);
    double bandwidth = cpu->bandwidth > 0 ? cpu->bandwidth : assumed_core_bandwidth * (double)cpu->cores;
    int64_t dims = max64(study->deck.dims, 1);
    int shape = (int)study->deck.numerics.shape;
    if (node->count > 0 && study->deck.collisions_count > 0 && cpu->collision == 0)
        return MARTLET_FAIL(MARTLET_BAD_INPUT,
                            "the node of line %d has no cpu.collision; martlet calibrate measures it", node->line);
    for (const plasma_costs *one = cpu->plasma; one < cpu->plasma + cpu->plasma_count; one++) {
        if (one->dims != dims || one->shape != shape)
            continue;
        study->costs[kind] = (pic_costs){{one->dims, one->cell / speed, one->particle / speed, one->crossing / speed,
                                          one->measured_cell / speed, one->measured_particle / speed},
                                         cpu->collision / speed,
                                         (double)cpu->cores / ranks,
                                         bandwidth / ranks,
                                         study->loads};
        return MARTLET_OK;
    }
    if (node->count == 0)
        return MARTLET_OK;
    return MARTLET_FAIL(
        MARTLET_BAD_INPUT,
        "the node of line %d has no cpu.plasma entry for dims = %d and shape = \"%s\"; martlet calibrate measures them",
        node->line, (int)dims, shape_names[shape]);
}

static const pic_costs *costs_of(const pic_study *study, int rank)
{
    return &study->costs[study->cluster.kind_of_rank[rank]];
}

/* As the load balancer would leave them: a tile goes to the rank in whose share of the total its middle lies. */
static martlet_status deal_tiles(pic_study *study)
{
    int ranks = study->plan.partition.ranks = study->cluster.ranks;
    MARTLET_TRY(MEMORY_NEW(study->plan.partition.first_tile, ranks + 1));
    const pic_costs *measure = costs_of(study, 0);
    tile_load whole = workload_sum(study->loads, study->plan.tiling.tile_count);
    double speed = 0;
    for (int rank = 0; rank < ranks; rank++)
        speed += costs_of(study, rank)->threads / pic_step_seconds(costs_of(study, rank), &whole);
    double due = 0;
    int64_t tile = 0;
    for (int rank = 0; rank < ranks; rank++) {
        const pic_costs *costs = costs_of(study, rank);
        due += costs->threads / pic_step_seconds(costs, &whole) / speed * pic_step_seconds(measure, &whole);
        while (tile < study->plan.tiling.tile_count &&
               (rank + 1 == ranks || pic_step_seconds(measure, &study->loads[tile]) / 2 < due))
            due -= pic_step_seconds(measure, &study->loads[tile++]);
        study->plan.partition.first_tile[rank + 1] = tile;
    }
    return MARTLET_OK;
}

static martlet_status plan_study(pic_study *study, pic_prediction *answer)
{
    pic_tiling *tiling = &study->plan.tiling;
    study->deck.numerics.balance_every = 0;
    study->plan.deck = &study->deck;
    *tiling = tiling_create(&study->deck, deck_guard(&study->deck));
    if (tiling->tile_count > MOST_TILES)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the deck has more than the limit of %d tiles", MOST_TILES);
    MARTLET_TRY(MEMORY_NEW(study->loads, tiling->tile_count));
    for (int kind = 0; kind < study->cluster.machine->kind_count; kind++)
        MARTLET_TRY(find_costs(study, kind));
    MARTLET_TRY(workload_survey(&study->deck, tiling, study->loads));
    answer->tiles = tiling->tile_count;
    answer->particles = workload_sum(study->loads, tiling->tile_count).particles;
    return deal_tiles(study);
}

static martlet_status ignore_row(void *context, const pic_row *row)
{
    (void)context, (void)row;
    return MARTLET_OK;
}

static martlet_status take_steps(pic_study *study, pic_plan *plan, int rank)
{
    pic_simulation simulation;
    MARTLET_TRY(pic_plan_make_domain(plan));
    martlet_status status = simulation_open(plan, &simulation);
    if (status == MARTLET_OK) {
        pic_model_attach(simulation.exchange.state, costs_of(study, rank));
        simulation.shared = SHARE_CHARGE; /* as loading leaves it */
        study->started = fmax(study->started, MPI_Wtime());
        status = simulation_run(&simulation, (pic_output){ignore_row, .skips_last_row = true}, (run_observer){0},
                                &(pic_result){0});
    }
    simulation_close(&simulation);
    return status;
}

static martlet_status run_rank(void *context, int rank)
{
    pic_study *study = context;
    pic_plan plan = study->plan;
    plan.comm = MPI_COMM_WORLD;
    plan.backend.kernels = &pic_model_kernels;
    model_options options = cluster_device_options(&study->cluster, rank, false, study->steps);
    MARTLET_TRY(model_device_create(&options, &plan.backend.device));
    martlet_status status = take_steps(study, &plan, rank);
    domain_destroy(&plan.domain);
    plan.backend.device->ops->destroy(plan.backend.device);
    return status;
}

static void add_stretch(run_stretch *sum, const run_stretch *more, double times)
{
    sum->seconds += times * more->seconds;
    for (power_draw part = 0; part < DRAW_KINDS; part++)
        sum->joules[part] += times * more->joules[part];
}

typedef struct {
    run_stretch whole, inner; /* all the steps; and the mean of the typical ones */
    double spread;            /* of those, in seconds */
} step_sample;

static martlet_status sample_steps(pic_study *study, int64_t row_every, int64_t clean_every, step_sample *sample)
{
    int64_t steps = study->deck.time.steps;
    study->deck.history.every = row_every;
    study->deck.numerics.clean_every = clean_every;
    study->started = 0;
    for (int64_t step = 0; step <= steps; step++)
        study->steps[step] = (model_step){0};
    double network_watts = 0;
    MARTLET_TRY(cluster_run(&study->cluster, (cluster_program){run_rank, study}, &network_watts));
    *sample = (step_sample){0};
    double least = INFINITY;
    for (int64_t i = 0; i < steps; i++) {
        const model_step *step = &study->steps[i];
        double seconds = step->finished - (i > 0 ? step[-1].finished : study->started);
        run_stretch one = {seconds, {step->cpu_joules, 0, network_watts * seconds}};
        add_stretch(&sample->whole, &one, 1);
        if (i < OPENING_STEPS || i >= steps - CLOSING_STEPS)
            continue;
        add_stretch(&sample->inner, &one, 1 / (double)(steps - OPENING_STEPS - CLOSING_STEPS));
        least = fmin(least, seconds);
        sample->spread = sample->inner.seconds - least;
    }
    return MARTLET_OK;
}

/* Adds what so many steps of another kind cost beyond plain ones. */
static martlet_status add_extras(pic_study *study, bool of_rows, int64_t every, int64_t steps, const step_sample *plain,
                                 run_stretch *total)
{
    int64_t times = every > 0 ? (steps - 1) / every : 0;
    if (times == 0)
        return MARTLET_OK;
    step_sample other;
    MARTLET_TRY(sample_steps(study, of_rows, !of_rows, &other));
    add_stretch(total, &other.inner, (double)times);
    add_stretch(total, &plain->inner, -(double)times);
    return MARTLET_OK;
}

static martlet_status study_deck(pic_study *study, const pic_deck *deck, prediction *whole)
{
    int64_t wanted = study->cluster.request->steps;
    wanted = wanted > 0 ? wanted : (int64_t)(usual_messages / MESSAGES_IN_A_STEP / study->cluster.ranks);
    int64_t steps = whole->steps = deck->time.steps;
    int64_t sampled = study->deck.time.steps = min64(clamp64(wanted, FEWEST_STEPS, MOST_STEPS), steps);
    bool is_whole = sampled == steps;
    step_sample plain;
    MARTLET_TRY(
        sample_steps(study, is_whole ? deck->history.every : 0, is_whole ? deck->numerics.clean_every : 0, &plain));
    run_stretch total = plain.whole;
    if (!is_whole) {
        add_stretch(&total, &plain.inner, (double)(steps - sampled));
        cluster_report_progress(&study->cluster, 1, 3);
        MARTLET_TRY(add_extras(study, true, deck->history.every, steps, &plain, &total));
        MARTLET_TRY(add_extras(study, false, deck->numerics.clean_every, steps, &plain, &total));
    }
    cluster_sum_up(&study->cluster, &total, 1, whole);
    whole->simulated_steps = sampled;
    whole->sampling_error = is_whole ? 0 : sampled > FEWEST_STEPS ? plain.spread / plain.inner.seconds : NAN;
    return MARTLET_OK;
}

martlet_status predict_pic(const predict_request *request, const pic_deck *deck, int64_t ranks, pic_prediction *answer)
{
    *answer = (pic_prediction){0};
    if (deck->window.line)
        return MARTLET_FAIL(MARTLET_BAD_INPUT,
                            "the deck has a moving window, and the model's plasma stays as it was loaded");
    if (deck->time.steps == 0)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the deck takes no steps, so there is nothing to predict");
    pic_study *study = NULL;
    MARTLET_TRY(MEMORY_NEW(study, 1));
    study->deck = *deck;
    martlet_status status = cluster_open(request, ranks, false, &study->cluster);
    if (status == MARTLET_OK)
        status = plan_study(study, answer);
    if (status == MARTLET_OK)
        status = study_deck(study, deck, &answer->whole);
    cluster_close(&study->cluster);
    free(study->plan.partition.first_tile);
    free(study->loads);
    free(study);
    return status;
}
