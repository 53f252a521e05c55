/* Which setting to use. */
#ifndef MARTLET_ENERGY_ADVICE_H
#define MARTLET_ENERGY_ADVICE_H

#include "energy/model/model.h"

typedef enum { GOAL_ENERGY, GOAL_EDP, GOAL_TIME, GOAL_COUNT } advice_goal;

/* Zeros set no limit. */
typedef struct {
    bool has_slowdown;
    double slowdown;      /* the most time that may be added to the least, as a fraction */
    double watts;         /* the most mean power */
    const double *clocks; /* if there are any, the only ones that can be set */
    int clock_count;
} advice_limits;

typedef struct {
    operating_point best[GOAL_COUNT]; /* with no regard to the limits */
    bool has_choice;
    operating_point choice; /* of least energy within the limits */
} energy_advice;

/* Chooses among the points and, if there is a model, among its predictions between them; never beyond them. The
 * limit on slowdown comes as `most_seconds`, since it counts from the fastest of all the series. */
energy_advice advice_find(const energy_series *series, const energy_model *model, const advice_limits *limits,
                          double most_seconds);

/* Whether there are points on all sides of a setting. */
bool series_surrounds(const energy_series *series, double cores, double ghz);

double goal_cost(advice_goal goal, const operating_point *point);

#endif
