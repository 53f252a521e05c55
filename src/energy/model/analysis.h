/* Everything that is worked out from a study: models, advice and the Pareto front. */
#ifndef MARTLET_ENERGY_ANALYSIS_H
#define MARTLET_ENERGY_ANALYSIS_H

#include "energy/import/import.h"
#include "energy/model/advice.h"

typedef struct {
    const energy_series *series;
    const char *obstacle; /* why it has no model; NULL if it has one */
    energy_model model;
    model_traits traits;
    energy_advice advice;
} series_analysis;

/* Starts as zeros, but for the limits. It must be destroyed even on failure. */
typedef struct {
    advice_limits limits;
    energy_study study;
    series_analysis series[MOST_SERIES];
    bool is_textbook;
    operating_point *front; /* of all the series: the points that no other beats in both time and energy */
    int front_count;
} study_analysis;

/* Of the study that has been imported into it. */
martlet_status analysis_run(study_analysis *analysis);

/* Of the textbook model's own points, on up to so many cores, from 1 to 4 GHz. */
martlet_status analysis_of_textbook(textbook_chip chip, int cores, study_analysis *analysis);

void analysis_destroy(study_analysis *analysis);

bool analysis_is_on_front(const study_analysis *analysis, const operating_point *point);

/* The series that does best at a goal. */
const series_analysis *analysis_best(const study_analysis *analysis, advice_goal goal);

/* The series whose choice takes the least energy; NULL if none has one within the limits. */
const series_analysis *analysis_choice(const study_analysis *analysis);

#endif
