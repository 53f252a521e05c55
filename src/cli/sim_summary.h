/* A simulation's result, on standard output (sim_summary.c) and in the record (sim_record.c). */
#ifndef MARTLET_CLI_SIM_SUMMARY_H
#define MARTLET_CLI_SIM_SUMMARY_H

#include "base/record.h"
#include "cli/setting_lists.h"
#include "cli/sim_options.h"

/* One run. */
typedef struct {
    sim_settings settings;
    const setting_lists *lists;
    sim_request request;
    sim_result result;
    double wall_seconds;
} sim_point;

typedef struct {
    char title[256], subtitle[384];
} sim_caption;

extern const char *const time_kind_names[TIME_KINDS];

sim_caption sim_caption_of(const invocation *call, const sim_point *point);

/* Of the network and the nodes, as far as they have models; NaN if neither has. */
double sim_joules(const sim_result *result);

void sim_print_result(const sim_point *point);
/* Compares it with the first point. With NULL it is the first, and the heading comes too. */
void sim_print_sweep_row(const sim_point *point, const sim_result *first);

json_t *sim_record_create(const invocation *call, const sim_point *first);
void sim_record_add(json_t *record, const sim_point *point);

#endif
