#include "energy/model/advice.h"

#include "base/arith.h"

#include <math.h>

enum { MOST_CORE_STEPS = 256 };

/* A prediction displaces a measured point only if it is better by this much of the model's held-out error. */
static const double caution = 0.25;

typedef struct {
    const energy_series *series;
    const energy_model *model;
    const advice_limits *limits;
    double most_seconds;
    energy_advice advice;
    double costs[GOAL_COUNT], choice_cost;
} advice_search;

double goal_cost(advice_goal goal, const operating_point *point)
{
    return (goal == GOAL_TIME ? 1 : point->joules) * (goal == GOAL_ENERGY ? 1 : point->seconds);
}

bool series_surrounds(const energy_series *series, double cores, double ghz)
{
    unsigned quadrants = 0;
    for (const operating_point *point = series->points; point < series->points + series->count; point++) {
        double right = point->cores > 0 ? point->cores - cores : 0;
        double above = point->ghz > 0 ? point->ghz - ghz : 0;
        above = fabs(above) < 0.005 * ghz ? 0 : above;
        unsigned sides = (right >= 0 ? 1U : 0) | (right <= 0 ? 2U : 0);
        quadrants |= (above >= 0 ? sides : 0) | (above <= 0 ? sides << 2 : 0);
    }
    return quadrants == 0xF;
}

static void consider(advice_search *search, const operating_point *point, double doubt)
{
    for (advice_goal goal = 0; goal < GOAL_COUNT; goal++) {
        if (goal_cost(goal, point) * doubt < search->costs[goal]) {
            search->costs[goal] = goal_cost(goal, point) * doubt;
            search->advice.best[goal] = *point;
        }
    }
    bool is_allowed = point->seconds <= search->most_seconds &&
                      (search->limits->watts == 0 || point_watts(point) <= search->limits->watts);
    if (is_allowed && point->joules * doubt < search->choice_cost) {
        search->choice_cost = point->joules * doubt;
        search->advice.choice = *point;
        search->advice.has_choice = true;
    }
}

/* Cores that were only ever taken in multiples, as of a node, are recommended in those. */
static double core_step(const energy_series *series, double width)
{
    int64_t divisor = 0;
    for (int i = 0; i < series->count; i++) {
        for (int64_t rest = (int64_t)series->points[i].cores; rest > 0;) {
            int64_t next = divisor % rest;
            divisor = rest, rest = next;
        }
    }
    double step = (double)max64(divisor, 1);
    return step * fmax(1, ceil(width / step / MOST_CORE_STEPS));
}

/* CPUs' clocks come in steps of 100 MHz, and NVIDIA's in steps of 15. */
static double clock_step(const energy_series *series)
{
    static const double steps[] = {0.1, 0.05, 0.015};
    for (int i = 0; i < COUNT_OF(steps); i++) {
        bool divides = true;
        for (int k = 0; k < series->count; k++)
            divides &= fabs(remainder(series->points[k].ghz, steps[i])) < 1e-6;
        if (divides)
            return steps[i];
    }
    return steps[0];
}

static void consider_setting(advice_search *search, double cores, double ghz)
{
    if (!series_surrounds(search->series, cores, ghz))
        return;
    operating_point point = model_predict(search->model, cores, ghz);
    consider(search, &point, 1 + caution * fmax(search->model->holdout_error, 1e-6));
}

static void consider_predictions(advice_search *search)
{
    const advice_limits *limits = search->limits;
    const operating_point *points = search->series->points;
    double fewest = points[0].cores;
    double width = points[search->series->count - 1].cores - fewest;
    double cores_apart = core_step(search->series, width);
    double clocks_apart = clock_step(search->series);
    double highest = 0;
    for (int i = 0; i < search->series->count; i++)
        highest = fmax(highest, points[i].ghz);
    for (int i = 0; i * cores_apart <= width; i++) {
        double cores = fewest + i * cores_apart;
        consider_setting(search, cores, highest);
        for (int k = 0; k < limits->clock_count; k++)
            consider_setting(search, cores, limits->clocks[k]);
        for (int k = 1; k * clocks_apart < highest && limits->clock_count == 0; k++)
            consider_setting(search, cores, round(k * clocks_apart * 1e6) / 1e6);
    }
}

energy_advice advice_find(const energy_series *series, const energy_model *model, const advice_limits *limits,
                          double most_seconds)
{
    advice_search search = {
        series, model, limits, most_seconds, .costs = {INFINITY, INFINITY, INFINITY}, .choice_cost = INFINITY};
    for (int i = 0; i < series->count; i++)
        consider(&search, &series->points[i], 1);
    if (model)
        consider_predictions(&search);
    return search.advice;
}
