/* An analysis of runs, as results of a record. */
#include "base/record.h"
#include "cli/zplot_output.h"

#include <math.h>

static json_t *point_json(const operating_point *point)
{
    return RECORD_OBJECT({"cores", point->cores > 0 ? json_integer(llround(point->cores)) : json_null()},
                         {"ghz", record_number(point->ghz > 0 ? point->ghz : NAN)},
                         {"setting", record_text(*point->setting ? point->setting : NULL)},
                         {"seconds", record_number(point->seconds)}, {"joules", record_number(point->joules)},
                         {"runs", json_integer(point->runs)});
}

static json_t *with_flag(json_t *object, const char *key, bool flag)
{
    json_object_set_new(object, key, json_boolean(flag));
    return object;
}

static json_t *model_json(const series_analysis *one)
{
    const model_traits *traits = &one->traits;
    if (!traits->time_form)
        return json_null();
    return RECORD_OBJECT({"time_form", record_text(traits->time_form)}, {"power_form", record_text(traits->power_form)},
                         {"base_watts", record_number(traits->base_watts)},
                         {"core_watts", record_number(traits->core_watts)},
                         {"saturation_cores", record_number(traits->saturation_cores)});
}

json_t *zplot_result_json(const study_analysis *analysis, const series_analysis *one, const model_queries *queries)
{
    const energy_series *series = one->series;
    json_t *points = json_array();
    for (const operating_point *point = series->points; point < series->points + series->count; point++)
        json_array_append_new(points, with_flag(point_json(point), "pareto", analysis_is_on_front(analysis, point)));
    json_t *at = json_array();
    for (int64_t i = 0; i < queries->count && !one->obstacle; i++) {
        operating_point point = model_predict(&one->model, queries->settings[i].cores, queries->settings[i].ghz);
        bool is_outside = !analysis->is_textbook && !series_surrounds(series, point.cores, point.ghz);
        json_array_append_new(at, with_flag(point_json(&point), "extrapolated", is_outside));
    }
    const operating_point *best = one->advice.best;
    bool is_measured = best[GOAL_ENERGY].runs > 0 && series->origin != ORIGIN_SIMULATED;
    return RECORD_OBJECT(
        {"joules", record_number(best[GOAL_ENERGY].joules)},
        {"origin", record_text(is_measured ? "measured" : "simulated")},
        {"energy_origin", record_text(is_measured ? origin_name(series->origin) : "modelled")},
        {"series", record_text(series->name)},
        {"best", RECORD_OBJECT({"energy", point_json(&best[GOAL_ENERGY])}, {"edp", point_json(&best[GOAL_EDP])},
                               {"time", point_json(&best[GOAL_TIME])})},
        {"recommended", one->advice.has_choice ? point_json(&one->advice.choice) : json_null()},
        {"holdout_error", record_number(one->obstacle ? NAN : one->model.holdout_error)}, {"model", model_json(one)},
        {"at", at}, {"points", points});
}

json_t *zplot_limits_json(const advice_limits *limits)
{
    return RECORD_OBJECT({"max_slowdown", record_number(limits->has_slowdown ? limits->slowdown : NAN)},
                         {"power_cap", record_number(limits->watts > 0 ? limits->watts : NAN)});
}
