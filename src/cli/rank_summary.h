/* What a rank runs on and how fast, as commands print and record it. */
#ifndef MARTLET_CLI_RANK_SUMMARY_H
#define MARTLET_CLI_RANK_SUMMARY_H

#include "cli/command.h"
#include "linpack/engine.h"

#include <stdio.h>

/* Plain data, so that it can be sent to the root. */
typedef struct {
    rank_description rank;
    engine_rates rates;
    lu_placement placement;
    double memory_bytes; /* free on its node */
} rank_summary;

engine_request rank_request(const invocation *call);

/* Opens an engine and probes it, in FP64. Collective. It must be closed even on failure. */
martlet_status rank_measure(const invocation *call, compute_node *node, lu_engine *engine);
rank_summary rank_summarise(const lu_engine *engine);

/* Several lines, each a label and its value. */
void rank_print_placement(FILE *out, const rank_description *rank);
void rank_summary_print(FILE *out, const rank_summary *summary);
json_t *rank_summary_json(const rank_summary *summary);

#endif
