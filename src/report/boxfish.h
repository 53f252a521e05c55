/* A torus or a mesh as tables for Boxfish, LLNL's viewer, which opens boxfish_meta.yaml. */
#ifndef MARTLET_REPORT_BOXFISH_H
#define MARTLET_REPORT_BOXFISH_H

#include "base/output_file.h"
#include "report/network_map.h"

typedef struct {
    const network_map *map;
    const float *links; /* SHOWN_VALUES for each */
    const double *router_watts;
    int64_t ranks;
    const int32_t *node_of_rank;
} boxfish_run;

enum { BOXFISH_FILES = 4 };

/* The files are left for the caller to close, even on failure. */
martlet_status boxfish_write(const boxfish_run *run, const char *folder, output_file files[BOXFISH_FILES]);

#endif
