/* Turns an analysis into the plain data of a figure. */
#include "base/arith.h"
#include "base/memory.h"
#include "cli/zplot_output.h"
#include "report/zplot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CURVES = 12, CURVE_SAMPLES = 41, LONGEST_MARKED_SETTING = 48 };

typedef struct {
    const study_analysis *analysis;
    z_plot plot;
    z_series series[MOST_SERIES];
    char names[MOST_SERIES][LABEL_BYTES + 16];
    char marks[ZPLOT_MOST_MARKS][sizeof(setting_text) + 64];
    z_point *next; /* in the array that all the paths share */
} figure_data;

static void add_point(figure_data *data, z_path *path, const operating_point *point, const char *label)
{
    path->points = path->count++ == 0 ? data->next : path->points;
    *data->next++ = (z_point){point->cores, point->ghz, point->seconds, point->joules, label};
}

static void add_curve(figure_data *data, const energy_model *model, const operating_point *from,
                      const operating_point *to, z_path *curves)
{
    for (int i = 0; i < CURVE_SAMPLES; i++) {
        double along = (double)i / (CURVE_SAMPLES - 1);
        double cores = from->cores > 0 ? from->cores * pow(to->cores / from->cores, along) : 0;
        operating_point point = model_trend(model, cores, from->ghz + (to->ghz - from->ghz) * along);
        add_point(data, curves, &point, NULL);
    }
}

/* Over the clocks of some of the core counts, spaced out; or over the cores, if no count has two clocks. */
static void add_curves(figure_data *data, const series_analysis *one, z_path *curves)
{
    const operating_point *points = one->series->points;
    const operating_point *last = points + one->series->count - 1;
    int counts = 1;
    for (const operating_point *point = points; point < last; point++)
        counts += point[1].cores != point->cores;
    double spacing = counts > MOST_CURVES ? pow(last->cores / points->cores, 2.0 / MOST_CURVES) : 1;
    double next_cores = 0;
    for (const operating_point *from = points, *to = points; from <= last; from = ++to) {
        while (to < last && to[1].cores == from->cores)
            to++;
        if (to > from && (from->cores >= next_cores || to == last) && curves->count < MOST_CURVES * CURVE_SAMPLES) {
            add_curve(data, &one->model, from, to, curves);
            next_cores = from->cores * spacing;
        }
    }
    if (curves->count == 0)
        add_curve(data, &one->model, points, last, curves);
}

static bool has_one_origin(const energy_study *study)
{
    for (int i = 1; i < study->count; i++)
        if (study->series[i].origin != study->series[0].origin)
            return false;
    return true;
}

static void add_series(figure_data *data, int index)
{
    const series_analysis *one = &data->analysis->series[index];
    const energy_series *series = one->series;
    bool says_origin = !has_one_origin(&data->analysis->study);
    snprintf(data->names[index], sizeof data->names[index], "%s%s%s", series->name,
             says_origin && *series->name ? ", " : "", says_origin ? origin_name(series->origin) : "");
    z_series *drawn = &data->series[index];
    drawn->name = data->names[index];
    bool has_settings = false;
    for (int i = 1; i < series->count; i++)
        has_settings |= strcmp(series->points[0].setting, series->points[i].setting) != 0;
    for (int i = 0; i < series->count; i++)
        add_point(data, &drawn->runs, &series->points[i], has_settings ? series->points[i].setting : NULL);
    if (!one->obstacle)
        add_curves(data, one, &drawn->curves);
}

static bool is_same(const operating_point *a, const operating_point *b)
{
    return a && b && a->seconds == b->seconds && a->joules == b->joules;
}

static void describe_place(const study_analysis *analysis, const operating_point *point, char *text, size_t bytes)
{
    operating_point brief = *point;
    if (strlen(brief.setting) > LONGEST_MARKED_SETTING)
        *brief.setting = '\0';
    if (point->cores + point->ghz > 0 || *brief.setting)
        snprintf(text, bytes, ": %s%s", zplot_name_setting("", &brief).text,
                 point->runs > 0 || analysis->is_textbook ? "" : " (model)");
}

/* Marks that fall on one point share a label. */
static void add_marks(figure_data *data)
{
    static const char *const goals[] = {"least energy", "least EDP", "least time", "recommended"};
    const operating_point *points[COUNT_OF(goals)];
    for (advice_goal goal = 0; goal < GOAL_COUNT; goal++)
        points[goal] = &analysis_best(data->analysis, goal)->advice.best[goal];
    const series_analysis *chosen = analysis_choice(data->analysis);
    points[GOAL_COUNT] =
        chosen && !is_same(&chosen->advice.choice, points[GOAL_ENERGY]) ? &chosen->advice.choice : NULL;
    for (int i = 0; i < COUNT_OF(goals); i++) {
        const operating_point *point = points[i];
        if (!point)
            continue;
        char *label = data->marks[data->plot.mark_count];
        size_t used = 0;
        for (int k = i; k < COUNT_OF(goals); k++) {
            if (!is_same(point, points[k]))
                continue;
            const char *goal = goals[k] + (used > 0 && k < GOAL_COUNT ? strlen("least ") : 0);
            used += snprintf(label + used, sizeof *data->marks - used, "%s%s", used > 0 ? ", " : "", goal);
            points[k] = NULL;
        }
        describe_place(data->analysis, point, label + used, sizeof *data->marks - used);
        data->plot.marks[data->plot.mark_count++] =
            (z_point){point->cores, point->ghz, point->seconds, point->joules, label};
    }
}

static const char *describe_origin(const study_analysis *analysis)
{
    energy_origin origin = analysis->is_textbook ? ORIGIN_MODELLED : analysis->study.series[0].origin;
    if (!has_one_origin(&analysis->study))
        return "not all measured";
    return origin == ORIGIN_MEASURED ? NULL : origin_name(origin);
}

martlet_status zplot_save_figure(const study_analysis *analysis, const char *path)
{
    const energy_study *study = &analysis->study;
    int64_t room = analysis->front_count;
    for (int i = 0; i < study->count; i++)
        room += study->series[i].count + MOST_CURVES * CURVE_SAMPLES;
    z_point *points = NULL;
    MARTLET_TRY(MEMORY_NEW(points, room));
    figure_data data = {analysis,
                        {data.series, study->count, .energy_origin = describe_origin(analysis),
                         .is_model_alone = analysis->is_textbook},
                        .next = points};
    for (int i = 0; i < study->count; i++)
        add_series(&data, i);
    for (int i = 0; i < analysis->front_count; i++)
        add_point(&data, &data.plot.front, &analysis->front[i], NULL);
    add_marks(&data);
    fflush(stdout);
    martlet_status status = zplot_draw(&data.plot, path);
    free(points);
    return status;
}
