#include "fuzz/study.h"

#include "cli/zplot_output.h"
#include "fuzz/harness.h"
#include "report/figure.h"

#include <math.h>

/* The linker puts these two in the place of figure.c's. */
martlet_status begin_unseen(const char *path, int width, int height,
                            gnuplot_figure *figure) __asm__("__wrap_figure_begin");
martlet_status finish_unseen(gnuplot_figure *figure) __asm__("__wrap_figure_finish");

martlet_status begin_unseen(const char *path, int width, int height, gnuplot_figure *figure)
{
    REQUIRE(width > 0 && height > 0);
    *figure = (gnuplot_figure){.path = path, .script = stdout, .data = stdout};
    return MARTLET_OK;
}

martlet_status finish_unseen(gnuplot_figure *figure)
{
    REQUIRE(figure->blocks > 0);
    return MARTLET_OK;
}

static void report(const study_analysis *analysis)
{
    static const model_queries queries = {{{2, 1.5}}, 1};
    zplot_print(analysis, &queries);
    for (const series_analysis *one = analysis->series; one < analysis->series + analysis->study.count; one++) {
        const operating_point *points = one->series->points;
        for (const operating_point *point = points; point < points + one->series->count; point++)
            REQUIRE(isnormal(point->seconds) && point->seconds > 0 && isnormal(point->joules) && point->joules > 0);
        json_decref(zplot_result_json(analysis, one, &queries));
    }
    accepted(zplot_save_figure(analysis, "figure.svg"));
}

/* Models and figures take a thousand times as long as reading. The first few have them, so that a finding repeats. */
static bool is_due(void)
{
    static unsigned studies;
    return ++studies < 16 || studies % 64 == 0;
}

void study_file(const char *path, const import_options *options)
{
    static study_analysis analysis;
    static FILE *sink;
    sink = sink ? sink : freopen("/dev/null", "w", stdout);
    analysis = (study_analysis){0};
    if (accepted(study_import(&path, 1, options, &analysis.study)) && is_due() && accepted(analysis_run(&analysis)))
        report(&analysis);
    analysis_destroy(&analysis);
}
