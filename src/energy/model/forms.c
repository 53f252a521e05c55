#include "energy/model/forms.h"

#include <math.h>

#define TERM(index) (1U << (index))

static double evaluate_time(const double *terms, model_input input)
{
    double work = (terms[TIME_CLOCKED] / input.f + terms[TIME_UNCLOCKED]) * (1 / input.n + terms[TIME_SERIAL]);
    double larger = fmax(work, terms[TIME_FLOOR]);
    double smaller = fmin(work, terms[TIME_FLOOR]);
    double p = 1 + terms[TIME_SHARPNESS];
    double blended = smaller > 0 ? larger * pow(1 + pow(smaller / larger, p), 1 / p) : larger;
    return fmax(blended, terms[TIME_LIMIT]) + terms[TIME_CONTENTION] * input.n;
}

static double evaluate_power(const double *terms, model_input input)
{
    double f = input.f;
    double voltage = 1 + terms[POWER_SLOPE] * fmax(0, f - terms[POWER_KNEE]);
    double core = terms[POWER_LEAKAGE] + terms[POWER_LINEAR] * f * voltage * voltage + terms[POWER_QUADRATIC] * f * f;
    return terms[POWER_BASE] + terms[POWER_UNCORE] * f * f + input.n * core + terms[POWER_TRAFFIC] * input.rate;
}

enum {
    WITH_WAITS = TERM(TIME_CLOCKED) | TERM(TIME_UNCLOCKED),
    SATURATING = TERM(TIME_FLOOR) | TERM(TIME_SHARPNESS),
    SWITCHING = TERM(POWER_BASE) | TERM(POWER_LINEAR),
    WHOLE_CHIP = TERM(POWER_BASE) | TERM(POWER_UNCORE) | TERM(POWER_LEAKAGE),
    WITH_KNEE = SWITCHING | TERM(POWER_SLOPE) | TERM(POWER_KNEE),
};

const model_law time_law = {
    .evaluate = evaluate_time,
    .typical = {0.7, 0.1, 0.1, 0.5, 1.5, 0.02, 1.05},
    .form_count = 7,
    .forms =
        {
            {"scalable", TERM(TIME_CLOCKED)},
            {"scalable, with waits that ignore the clock", WITH_WAITS},
            {"Amdahl's law", WITH_WAITS | TERM(TIME_SERIAL)},
            {"Amdahl's law up to a hard limit", WITH_WAITS | TERM(TIME_SERIAL) | TERM(TIME_LIMIT)},
            {"a saturating resource", WITH_WAITS | SATURATING},
            {"Amdahl's law and a saturating resource", WITH_WAITS | TERM(TIME_SERIAL) | SATURATING},
            {"Amdahl's law and contention", WITH_WAITS | TERM(TIME_SERIAL) | TERM(TIME_CONTENTION)},
        },
};

const model_law power_law = {
    .evaluate = evaluate_power,
    .typical = {0.4, 0.2, 0.2, 0.1, 0.1, 0.1, 1, 0.65},
    .form_count = 7,
    .forms =
        {
            {"linear in the clock", SWITCHING},
            {"quadratic in the clock", SWITCHING | TERM(POWER_QUADRATIC)},
            {"quadratic, with a clocked uncore", WHOLE_CHIP | TERM(POWER_QUADRATIC)},
            {"quadratic, with a clocked uncore and data traffic",
             WHOLE_CHIP | TERM(POWER_QUADRATIC) | TERM(POWER_TRAFFIC)},
            {"a voltage knee", WITH_KNEE},
            {"a voltage knee and a clocked uncore", WITH_KNEE | WHOLE_CHIP},
            {"a voltage knee, a clocked uncore and data traffic", WITH_KNEE | WHOLE_CHIP | TERM(POWER_TRAFFIC)},
        },
};
