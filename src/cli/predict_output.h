/* A prediction, as martlet predict prints and records it. */
#ifndef MARTLET_CLI_PREDICT_OUTPUT_H
#define MARTLET_CLI_PREDICT_OUTPUT_H

#include "predict/prediction.h"

#include <jansson.h>

typedef struct {
    const char *label; /* of its point in a sweep; empty if there is none */
    const machine_file *machine;
    const linpack_prediction *linpack; /* one of these two is NULL */
    const pic_prediction *pic;
    double wall_seconds;
} predicted_run;

void predict_print(const predicted_run *run);
void predict_print_row(const predicted_run *run, bool is_first);
void predict_record_add(json_t *record, const predicted_run *run, json_t *set);

#endif
