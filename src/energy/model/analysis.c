#include "energy/model/analysis.h"

#include "base/memory.h"
#include "energy/median.h"

#include <math.h>
#include <string.h>

static int compare_times(const void *a, const void *b)
{
    const operating_point *left = a;
    const operating_point *right = b;
    int order = compare_doubles(&left->seconds, &right->seconds);
    return order != 0 ? order : compare_doubles(&left->joules, &right->joules);
}

static martlet_status find_front(study_analysis *analysis)
{
    const energy_study *study = &analysis->study;
    const energy_series *last = &study->series[study->count - 1];
    int64_t count = last->points + last->count - study->points;
    MARTLET_TRY(MEMORY_NEW(analysis->front, count));
    operating_point *points = memcpy(analysis->front, study->points, count * sizeof *points);
    qsort(points, count, sizeof *points, compare_times);
    analysis->front_count = 1;
    for (int64_t i = 1; i < count; i++)
        if (points[i].joules < points[analysis->front_count - 1].joules)
            points[analysis->front_count++] = points[i];
    return MARTLET_OK;
}

static void advise(study_analysis *analysis, double most_seconds)
{
    for (series_analysis *one = analysis->series; one < analysis->series + analysis->study.count; one++)
        one->advice = advice_find(one->series, one->obstacle ? NULL : &one->model, &analysis->limits, most_seconds);
}

static martlet_status conclude(study_analysis *analysis)
{
    advise(analysis, INFINITY);
    if (analysis->limits.has_slowdown)
        advise(analysis,
               analysis_best(analysis, GOAL_TIME)->advice.best[GOAL_TIME].seconds * (1 + analysis->limits.slowdown));
    return find_front(analysis);
}

martlet_status analysis_run(study_analysis *analysis)
{
    for (int i = 0; i < analysis->study.count; i++) {
        series_analysis *one = &analysis->series[i];
        one->series = &analysis->study.series[i];
        one->obstacle = model_obstacle(one->series);
        if (!one->obstacle) {
            MARTLET_TRY(model_fit(one->series, &one->model));
            one->traits = model_describe(&one->model, one->series);
        }
    }
    return conclude(analysis);
}

martlet_status analysis_of_textbook(textbook_chip chip, int cores, study_analysis *analysis)
{
    enum { CLOCKS = 7 };
    energy_study *study = &analysis->study;
    MARTLET_TRY(MEMORY_NEW(study->points, (int64_t)cores * CLOCKS));
    study->series[study->count++] = (energy_series){"", ORIGIN_SIMULATED, study->points, cores * CLOCKS};
    series_analysis *one = analysis->series;
    *one = (series_analysis){study->series, .model = model_textbook(chip)};
    for (int core = 0; core < cores; core++)
        for (int clock = 0; clock < CLOCKS; clock++)
            study->points[core * CLOCKS + clock] = model_predict(&one->model, core + 1, 1 + 0.5 * clock);
    analysis->is_textbook = true;
    return conclude(analysis);
}

void analysis_destroy(study_analysis *analysis)
{
    for (int i = 0; i < analysis->study.count; i++)
        model_destroy(&analysis->series[i].model);
    free(analysis->front);
    study_destroy(&analysis->study);
}

bool analysis_is_on_front(const study_analysis *analysis, const operating_point *point)
{
    return bsearch(point, analysis->front, analysis->front_count, sizeof *point, compare_times);
}

const series_analysis *analysis_best(const study_analysis *analysis, advice_goal goal)
{
    const series_analysis *best = analysis->series;
    for (const series_analysis *one = best; one < analysis->series + analysis->study.count; one++)
        if (goal_cost(goal, &one->advice.best[goal]) < goal_cost(goal, &best->advice.best[goal]))
            best = one;
    return best;
}

const series_analysis *analysis_choice(const study_analysis *analysis)
{
    const series_analysis *best = NULL;
    for (const series_analysis *one = analysis->series; one < analysis->series + analysis->study.count; one++)
        if (one->advice.has_choice && (!best || one->advice.choice.joules < best->advice.choice.joules))
            best = one;
    return best;
}
