/* A code's time and energy at any cores and clock, from a few measured points. See docs/zplot.md. */
#ifndef MARTLET_ENERGY_MODEL_H
#define MARTLET_ENERGY_MODEL_H

#include "energy/model/surface.h"
#include "energy/series.h"

enum { MODEL_FEWEST_POINTS = 3, MODEL_MOST_POINTS = 2500 };

typedef struct {
    double cores, ghz, seconds, watts; /* what the surfaces' variables are multiples of; 0 for an absent axis */
    kriging field;
    model_surface time, power;
    double holdout_error; /* the mean relative error in energy of points that were held out; NaN if none were */
} energy_model;

/* Why no model can be fitted to a series; NULL if one can. */
const char *model_obstacle(const energy_series *series);

/* The model must be destroyed even on failure. */
martlet_status model_fit(const energy_series *series, energy_model *model);
void model_destroy(energy_model *model);

/* Hager, Treibig, Habich and Wellein's: W = W0 + n (W1 f + W2 f^2), and a performance of n f up to a limit. */
typedef struct {
    double w0, w1, w2;
    double most_performance; /* may be infinite */
} textbook_chip;

energy_model model_textbook(textbook_chip chip);

/* The clock of least energy on so many cores. */
double textbook_best_clock(textbook_chip chip, double cores);

/* An axis that the series did not have is ignored. */
operating_point model_predict(const energy_model *model, double cores, double ghz);

/* By the best physical forms alone: smooth, and not through the measured points. */
operating_point model_trend(const energy_model *model, double cores, double ghz);

/* What the model says of the chip and the code, at the highest clock. NaN where the series cannot tell. */
typedef struct {
    double base_watts;       /* with no core busy or, where only the clock varied, with the clock stopped */
    double core_watts;       /* what each core adds, on average */
    double saturation_cores; /* from which doubling the cores gains under a quarter; NaN if not within the range */
    const char *time_form;
    const char *power_form; /* NULL if the clock did not vary */
} model_traits;

model_traits model_describe(const energy_model *model, const energy_series *series);

#endif
