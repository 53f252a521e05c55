/* The options of martlet predict. */
#ifndef MARTLET_CLI_PREDICT_OPTIONS_H
#define MARTLET_CLI_PREDICT_OPTIONS_H

#include "cli/linpack_options.h"
#include "predict/prediction.h"

/* Zero where an option is not given. */
typedef struct {
    linpack_settings linpack;
    suite_list p, q;
    int64_t ranks, ranks_per_node, steps;
    bool uses_packets;
    const char *linpack_option; /* the last that only Linpack takes */
} predict_settings;

extern const command_option predict_options[];

#endif
