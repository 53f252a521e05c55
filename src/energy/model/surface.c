#include "energy/model/surface.h"

#include "base/memory.h"

#include <cminpack.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of many points, a scattered sample is enough for eight terms; the residuals still pass through them all. */
enum { FOLDS = 12, NO_FOLD = -1, MOST_FITTED = 256, MOST_RESIDUALS = MOST_FITTED + MOST_TERMS };

/* How hard a term is pulled to its typical value: moving its root by 1 costs as much as missing a point by 3%. */
static const double ridge = 0.03;

/* A later form, which has more terms, is called the best only if it cuts the error to this. */
static const double simplicity = 0.9;

/* Errors below this are as good as none, so that exact data do not divide by zero. */
static const double least_error = 1e-6;

typedef struct {
    const model_law *law;
    const surface_data *data;
    int free_terms[MOST_TERMS], free_count;
    int points[MOST_FITTED], point_count;
    double pull;
} form_fit;

static double log_residual(const model_law *law, const surface_data *data, const double *terms, int point)
{
    return log(data->values[point] / fmax(law->evaluate(terms, data->inputs[point]), 1e-100));
}

/* The unknowns are the terms' square roots, which keeps the terms positive. */
static void square_roots_into(const form_fit *fit, const double *roots, double terms[MOST_TERMS])
{
    memset(terms, 0, sizeof(double[MOST_TERMS]));
    for (int i = 0; i < fit->free_count; i++)
        terms[fit->free_terms[i]] = roots[i] * roots[i];
}

static int compute_residuals(void *context, int count, int unknowns, const double *roots, double *residuals, int flag)
{
    (void)count, (void)flag;
    const form_fit *fit = context;
    double terms[MOST_TERMS];
    square_roots_into(fit, roots, terms);
    for (int i = 0; i < fit->point_count; i++)
        *residuals++ = log_residual(fit->law, fit->data, terms, fit->points[i]);
    for (int i = 0; i < unknowns; i++)
        *residuals++ = fit->pull * (roots[i] - sqrt(fit->law->typical[fit->free_terms[i]]));
    return 0;
}

static bool is_in_fold(const surface_data *data, int point, int fold)
{
    return data->is_tested[point] && point % FOLDS == fold;
}

/* Least squares in the logarithm, by Levenberg-Marquardt, of the points outside a fold. */
static void fit_form(const model_law *law, int form, const surface_data *data, int fold, double terms[MOST_TERMS])
{
    int count = data->field->count;
    form_fit fit = {law, data, .pull = ridge};
    double roots[MOST_TERMS];
    for (int term = 0; term < MOST_TERMS; term++) {
        if (law->forms[form].terms & (1U << term)) {
            roots[fit.free_count] = sqrt(law->typical[term]);
            fit.free_terms[fit.free_count++] = term;
        }
    }
    const double golden_ratio = 1.618033988749895;
    for (int point = 0; point < count && fit.point_count < MOST_FITTED; point++)
        if (!is_in_fold(data, point, fold) && fmod(point * golden_ratio, 1) * count < MOST_FITTED)
            fit.points[fit.point_count++] = point;

    double residuals[MOST_RESIDUALS];
    double work[MOST_RESIDUALS * (MOST_TERMS + 1) + 5 * MOST_TERMS];
    int pivots[MOST_TERMS];
    lmdif1(compute_residuals, &fit, fit.point_count + fit.free_count, fit.free_count, roots, residuals, 1e-6, pivots,
           work, sizeof work / sizeof *work);
    square_roots_into(&fit, roots, terms);
}

typedef struct {
    double bare, corrected; /* mean misses, without and with the interpolated residuals */
} form_errors;

/* Each tested point is left out of the form's fit, with its fold, and out of the interpolation. */
static form_errors cross_validate(const model_law *law, int form, const surface_data *data, double *residuals,
                                  double *misses)
{
    int count = data->field->count;
    form_errors sums = {0};
    int tested = 0;
    for (int fold = 0; fold < FOLDS && fold < count; fold++) {
        double terms[MOST_TERMS];
        fit_form(law, form, data, fold, terms);
        for (int point = 0; point < count; point++)
            residuals[point] = log_residual(law, data, terms, point);
        for (int point = 0; point < count; point++) {
            if (is_in_fold(data, point, fold)) {
                misses[point] = kriging_miss(data->field, residuals, point);
                sums.bare += fabs(residuals[point]);
                sums.corrected += fabs(misses[point]);
                tested++;
            }
        }
    }
    return (form_errors){fmax(sums.bare / tested, least_error), fmax(sums.corrected / tested, least_error)};
}

static double surface_trend(const model_surface *surface, model_input input)
{
    double logarithm = 0;
    for (int form = 0; form < surface->law->form_count; form++)
        if (surface->shares[form] > 0)
            logarithm += surface->shares[form] * log(fmax(surface->law->evaluate(surface->terms[form], input), 1e-100));
    return exp(logarithm);
}

static void blend_forms(const surface_data *data, model_surface *surface, double *scratch, double *misses)
{
    const model_law *law = surface->law;
    int count = data->field->count;
    double *residuals = scratch;
    double *own_misses = scratch + count;
    double total = 0;
    double least_bare = INFINITY;
    for (int form = 0; form < law->form_count; form++) {
        fit_form(law, form, data, NO_FOLD, surface->terms[form]);
        form_errors errors = cross_validate(law, form, data, residuals, own_misses);
        double share = 1 / (errors.bare * errors.corrected);
        total += surface->shares[form] = share;
        if (errors.bare < simplicity * least_bare)
            surface->best = form, least_bare = errors.bare;
        for (int point = 0; point < count; point++)
            misses[point] += share * own_misses[point];
    }
    for (int form = 0; form < law->form_count; form++)
        surface->shares[form] /= total;
    for (int point = 0; point < count; point++) {
        misses[point] /= total;
        residuals[point] = log(data->values[point] / surface_trend(surface, data->inputs[point]));
    }
    kriging_solve(data->field, residuals, surface->residual_weights);
}

martlet_status surface_fit(const model_law *law, const surface_data *data, model_surface *surface, double *misses)
{
    int64_t count = data->field->count;
    *surface = (model_surface){.law = law};
    double *scratch = NULL;
    MARTLET_TRY(MEMORY_NEW(surface->residual_weights, count));
    MARTLET_TRY(MEMORY_NEW(scratch, 2 * count));
    memset(misses, 0, count * sizeof *misses);
    blend_forms(data, surface, scratch, misses);
    free(scratch);
    return MARTLET_OK;
}

double surface_best_form(const model_surface *surface, model_input input)
{
    return surface->law->evaluate(surface->terms[surface->best], input);
}

double surface_at(const model_surface *surface, const kriging *field, model_input input)
{
    return surface_trend(surface, input) * exp(kriging_at(field, surface->residual_weights, input));
}
