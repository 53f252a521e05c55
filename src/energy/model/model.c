#include "energy/model/model.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    model_input *inputs;
    double *values, *time_misses, *power_misses;
    bool *is_tested;
} fit_space;

const char *model_obstacle(const energy_series *series)
{
    const operating_point *first = series->points;
    for (const operating_point *point = first; point < first + series->count; point++) {
        if (strcmp(point->setting, first->setting) != 0)
            return "its points differ in more than cores and clock";
        if ((point->cores > 0) != (first->cores > 0) || (point->ghz > 0) != (first->ghz > 0))
            return "only some of its points give their cores and clock";
    }
    if (series->count < MODEL_FEWEST_POINTS)
        return "it has fewer than 3 points";
    return series->count > MODEL_MOST_POINTS ? "it has more than 2500 points" : NULL;
}

static model_input scale_input(const energy_model *model, double cores, double ghz)
{
    return (model_input){model->cores > 0 ? cores / model->cores : 1, model->ghz > 0 ? ghz / model->ghz : 1, 0};
}

static void find_scales(const energy_series *series, energy_model *model)
{
    model->seconds = INFINITY;
    for (const operating_point *point = series->points; point < series->points + series->count; point++) {
        model->cores = fmax(model->cores, point->cores);
        model->ghz = fmax(model->ghz, point->ghz);
        model->seconds = fmin(model->seconds, point->seconds);
        model->watts = fmax(model->watts, point_watts(point));
    }
}

/* The model is used only between measurements, so corners of the range are not held out, unless there is no more. */
static void choose_tested(const model_input *inputs, int count, bool *is_tested)
{
    model_input least = {1, 1, 0};
    for (int i = 0; i < count; i++)
        least = (model_input){fmin(least.n, inputs[i].n), fmin(least.f, inputs[i].f), 0};
    bool has_any = false;
    for (int i = 0; i < count; i++) {
        is_tested[i] = (inputs[i].n > least.n && inputs[i].n < 1) || (inputs[i].f > least.f && inputs[i].f < 1);
        has_any |= is_tested[i];
    }
    for (int i = 0; i < count && !has_any; i++)
        is_tested[i] = true;
}

static double mean_energy_miss(const fit_space *space, int count)
{
    double sum = 0;
    int tested = 0;
    for (int i = 0; i < count; i++) {
        sum += space->is_tested[i] ? fabs(expm1(-space->time_misses[i] - space->power_misses[i])) : 0;
        tested += space->is_tested[i];
    }
    return sum / tested;
}

static martlet_status fit_in(fit_space *space, const energy_series *series, energy_model *model)
{
    int count = series->count;
    MARTLET_TRY(MEMORY_NEW(space->inputs, count));
    MARTLET_TRY(MEMORY_NEW(space->values, count));
    MARTLET_TRY(MEMORY_NEW(space->time_misses, count));
    MARTLET_TRY(MEMORY_NEW(space->power_misses, count));
    MARTLET_TRY(MEMORY_NEW(space->is_tested, count));
    for (int i = 0; i < count; i++) {
        space->inputs[i] = scale_input(model, series->points[i].cores, series->points[i].ghz);
        space->values[i] = series->points[i].seconds / model->seconds;
        space->inputs[i].rate = 1 / space->values[i];
    }
    choose_tested(space->inputs, count, space->is_tested);
    MARTLET_TRY(kriging_create(space->inputs, count, &model->field));
    surface_data data = {&model->field, space->inputs, space->values, space->is_tested};
    MARTLET_TRY(surface_fit(&time_law, &data, &model->time, space->time_misses));
    for (int i = 0; i < count; i++)
        space->values[i] = point_watts(&series->points[i]) / model->watts;
    MARTLET_TRY(surface_fit(&power_law, &data, &model->power, space->power_misses));
    model->holdout_error = mean_energy_miss(space, count);
    return MARTLET_OK;
}

martlet_status model_fit(const energy_series *series, energy_model *model)
{
    *model = (energy_model){0};
    find_scales(series, model);
    fit_space space = {0};
    martlet_status status = fit_in(&space, series, model);
    free(space.inputs);
    free(space.values);
    free(space.time_misses);
    free(space.power_misses);
    free(space.is_tested);
    return status;
}

void model_destroy(energy_model *model)
{
    kriging_destroy(&model->field);
    free(model->time.residual_weights);
    free(model->power.residual_weights);
}

energy_model model_textbook(textbook_chip chip)
{
    return (energy_model){
        .cores = 1,
        .ghz = 1,
        .seconds = 1,
        .watts = 1,
        .time = {&time_law, {{[TIME_CLOCKED] = 1, [TIME_LIMIT] = 1 / chip.most_performance}}, {1}},
        .power = {&power_law, {{[POWER_BASE] = chip.w0, [POWER_LINEAR] = chip.w1, [POWER_QUADRATIC] = chip.w2}}, {1}},
        .holdout_error = NAN,
    };
}

double textbook_best_clock(textbook_chip chip, double cores)
{
    return fmin(sqrt(chip.w0 / (cores * chip.w2)), chip.most_performance / cores);
}

static operating_point unscale(const energy_model *model, double cores, double ghz, double rate, double power)
{
    double seconds = model->seconds / rate;
    return (operating_point){model->cores > 0 ? cores : 0, model->ghz > 0 ? ghz : 0, "", seconds,
                             model->watts * power * seconds};
}

operating_point model_predict(const energy_model *model, double cores, double ghz)
{
    model_input input = scale_input(model, cores, ghz);
    input.rate = 1 / surface_at(&model->time, &model->field, input);
    return unscale(model, cores, ghz, input.rate, surface_at(&model->power, &model->field, input));
}

operating_point model_trend(const energy_model *model, double cores, double ghz)
{
    model_input input = scale_input(model, cores, ghz);
    input.rate = 1 / surface_best_form(&model->time, input);
    return unscale(model, cores, ghz, input.rate, surface_best_form(&model->power, input));
}

static double find_saturation(const energy_model *model, double fewest_cores)
{
    enum { MOST_STEPS = 4096 };
    const double least_exponent = log2(1.25);
    double step = ceil((model->cores - fewest_cores) / MOST_STEPS);
    for (int i = 0; fewest_cores + (i + 1) * step <= model->cores; i++) {
        double cores = fewest_cores + i * step;
        double gain =
            model_predict(model, cores, model->ghz).seconds / model_predict(model, cores + step, model->ghz).seconds;
        double at_most =
            model_predict(model, cores, model->ghz).seconds / model_predict(model, model->cores, model->ghz).seconds;
        if (log(gain) < least_exponent * log1p(step / cores) &&
            log(at_most) < least_exponent * log(model->cores / cores))
            return cores;
    }
    return NAN;
}

model_traits model_describe(const energy_model *model, const energy_series *series)
{
    model_traits traits = {
        .core_watts = NAN,
        .saturation_cores = NAN,
        .time_form = time_law.forms[model->time.best].name,
    };
    for (int i = 0; i < series->count; i++)
        if (series->points[i].ghz < 0.99 * model->ghz)
            traits.power_form = power_law.forms[model->power.best].name;
    bool cores_vary = series->points[0].cores < model->cores;
    traits.base_watts = model->watts * surface_best_form(&model->power, (model_input){.n = 0, .f = cores_vary});
    if (cores_vary) {
        operating_point full = model_predict(model, model->cores, model->ghz);
        traits.core_watts = (point_watts(&full) - traits.base_watts) / model->cores;
        traits.saturation_cores = find_saturation(model, series->points[0].cores);
    }
    return traits;
}
