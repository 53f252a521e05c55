/* An analysis as text, as a figure and as a record's results. */
#ifndef MARTLET_CLI_ZPLOT_OUTPUT_H
#define MARTLET_CLI_ZPLOT_OUTPUT_H

#include "energy/model/analysis.h"

#include <jansson.h>

enum { MOST_QUERIES = 4096 };

/* Settings at which to ask the models. */
typedef struct {
    struct {
        double cores, ghz;
    } settings[MOST_QUERIES];
    int count;
} model_queries;

typedef struct {
    char text[3 * LABEL_BYTES];
} setting_text;

/* Such as "18 cores at 1.6 GHz". `series` may be empty. */
setting_text zplot_name_setting(const char *series, const operating_point *point);

void zplot_print(const study_analysis *analysis, const model_queries *queries);
void zplot_print_runs(const energy_series *series, const study_analysis *analysis);
martlet_status zplot_save_figure(const study_analysis *analysis, const char *path);

/* The further keys of a series' result. */
json_t *zplot_result_json(const study_analysis *analysis, const series_analysis *one, const model_queries *queries);

/* For --max-slowdown and --power-cap. */
martlet_status zplot_parse_slowdown(const char *text, advice_limits *limits);
martlet_status zplot_parse_power_cap(const char *text, advice_limits *limits);
json_t *zplot_limits_json(const advice_limits *limits);

#endif
