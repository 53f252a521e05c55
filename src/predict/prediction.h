/* What a workload would do on a machine that exists only as a file. Plain data. See docs/predict.md. */
#ifndef MARTLET_PREDICT_PREDICTION_H
#define MARTLET_PREDICT_PREDICTION_H

#include "base/observer.h"
#include "linpack/account.h"
#include "linpack/suite.h"
#include "pic/deck.h"
#include "sim/job.h"

/* The module holds a second build of the schedules, so it shows nothing else. */
#define PREDICT_EXPORT __attribute__((visibility("default")))

typedef enum { DRAW_CPU, DRAW_ACCELERATOR, DRAW_NETWORK, DRAW_KINDS } power_draw;

enum { MOST_POWER_SPANS = 64 };

typedef struct {
    int64_t ranks, nodes;
    double seconds;
    int64_t steps, simulated_steps; /* panels, for Linpack */
    double sampling_error;          /* estimated, as a share of the time */
    int64_t messages;               /* that were simulated between nodes */
    double joules[DRAW_KINDS];      /* NaN for a part that has no model */
    int span_count;                 /* the run, cut into equal times */
    double watts[MOST_POWER_SPANS][DRAW_KINDS];
} prediction;

/* Zero leaves a choice to the prediction. */
typedef struct {
    const machine_file *machine;
    int64_t ranks_per_node;
    network_model model;
    int64_t steps;         /* to simulate */
    run_observer observer; /* hears of the share that is done, in the host's seconds */
} predict_request;

typedef enum { MATRIX_ANYWHERE, MATRIX_STREAMED, MATRIX_RESIDENT } matrix_place;

typedef struct {
    lu_test test; /* N, NB and the grid may each be 0 */
    double memory_share, memory_bytes;
    bool keeps_equal;
    matrix_place place;
} linpack_question;

typedef struct {
    prediction whole;
    lu_test test;
    lu_account account;
    bool is_weighted, is_resident;
} linpack_prediction;

typedef struct {
    prediction whole;
    double particles;
    int64_t tiles;
} pic_prediction;

PREDICT_EXPORT martlet_status predict_linpack(const predict_request *request, const linpack_question *question,
                                              linpack_prediction *answer);

/* The deck must outlive the call. `ranks` may be 0, for the whole machine. */
PREDICT_EXPORT martlet_status predict_pic(const predict_request *request, const pic_deck *deck, int64_t ranks,
                                          pic_prediction *answer);

#endif
