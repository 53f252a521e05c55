/*
 * The physical forms of time and power, over cores n and clock f. Each quantity has one general law, and a form is
 * that law with some of its terms left at zero. All terms are positive, and all variables are scaled to about 1.
 */
#ifndef MARTLET_ENERGY_FORMS_H
#define MARTLET_ENERGY_FORMS_H

enum { MOST_TERMS = 8, MOST_FORMS = 8 };

typedef struct {
    double n, f;
    double rate; /* the performance, which only power depends on */
} model_input;

/*
 * u = (CLOCKED / f + UNCLOCKED)(1 / n + SERIAL), and T = max(LIMIT, (u^p + FLOOR^p)^(1/p)) + CONTENTION n, where
 * p = 1 + SHARPNESS.
 */
enum { TIME_CLOCKED, TIME_UNCLOCKED, TIME_SERIAL, TIME_FLOOR, TIME_SHARPNESS, TIME_CONTENTION, TIME_LIMIT };

/*
 * W = BASE + UNCORE f^2 + n (LEAKAGE + LINEAR f V^2 + QUADRATIC f^2) + TRAFFIC rate, where the voltage
 * V = 1 + SLOPE max(0, f - KNEE) stays at its least up to a knee.
 */
enum { POWER_BASE, POWER_LINEAR, POWER_QUADRATIC, POWER_UNCORE, POWER_LEAKAGE, POWER_TRAFFIC, POWER_SLOPE, POWER_KNEE };

typedef struct {
    const char *name;
    unsigned terms; /* a bit for each that is free */
} model_form;

typedef struct {
    double (*evaluate)(const double *terms, model_input input);
    double typical[MOST_TERMS]; /* where a fit starts, and what it leans to where the data are silent */
    int form_count;
    model_form forms[MOST_FORMS];
} model_law;

extern const model_law time_law, power_law;

#endif
