#include "energy/model/kriging.h"

#include "base/memory.h"

#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

/* The kernel's length, in spans of the data; and what keeps its matrix definite when points nearly coincide. */
static const double kernel_length = 3;
static const double nugget = 1e-9;

static double kernel(const double a[2], const double b[2])
{
    return exp(-fabs(a[0] - b[0]) - fabs(a[1] - b[1]));
}

static double dot(const double *a, const double *b, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Inputs are at most 1. A clock that only jitters is not stretched into an axis of its own. */
static void find_scales(const model_input *inputs, kriging *field)
{
    double n_span = 0.5;
    double f_span = 0.5;
    for (int i = 0; i < field->count; i++) {
        n_span = fmax(n_span, -log(inputs[i].n));
        f_span = fmax(f_span, -log(inputs[i].f));
    }
    field->n_scale = 1 / (kernel_length * n_span);
    field->f_scale = 1 / (kernel_length * f_span);
}

martlet_status kriging_create(const model_input *inputs, int count, kriging *field)
{
    *field = (kriging){.count = count};
    MARTLET_TRY(MEMORY_NEW(field->places, count));
    MARTLET_TRY(MEMORY_NEW(field->inverse, (int64_t)count * count));
    find_scales(inputs, field);
    double *matrix = field->inverse;
    for (int64_t i = 0; i < count; i++) {
        field->places[i][0] = log(inputs[i].n) * field->n_scale;
        field->places[i][1] = log(inputs[i].f) * field->f_scale;
        for (int64_t k = 0; k <= i; k++)
            matrix[i * count + k] = kernel(field->places[i], field->places[k]) + (i == k ? nugget : 0);
    }
    if (LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'U', count, matrix, count) != 0 ||
        LAPACKE_dpotri(LAPACK_COL_MAJOR, 'U', count, matrix, count) != 0)
        return MARTLET_FAIL(MARTLET_FAILED, "the points are too close together to interpolate");
    for (int64_t i = 0; i < count; i++)
        for (int64_t k = 0; k < i; k++)
            matrix[k * count + i] = matrix[i * count + k];
    return MARTLET_OK;
}

void kriging_destroy(kriging *field)
{
    free(field->places);
    free(field->inverse);
}

void kriging_solve(const kriging *field, const double *values, double *weights)
{
    for (int64_t i = 0; i < field->count; i++)
        weights[i] = dot(field->inverse + i * field->count, values, field->count);
}

double kriging_at(const kriging *field, const double *weights, model_input input)
{
    const double place[2] = {log(input.n) * field->n_scale, log(input.f) * field->f_scale};
    double sum = 0;
    for (int i = 0; i < field->count; i++)
        sum += weights[i] * kernel(place, field->places[i]);
    return sum;
}

/* The closed form of leaving one out, which needs no second factorisation. */
double kriging_miss(const kriging *field, const double *values, int point)
{
    const double *row = field->inverse + (int64_t)point * field->count;
    return dot(row, values, field->count) / row[point];
}
