/* A panel's lines and markers. */
#include "base/arith.h"
#include "report/zplot_panel.h"

#include <math.h>

enum { MOST_JOINED_SETTINGS = 16 };

static const char *const series_colours[] = {"#555555", "#0072b2", "#d55e00", "#009e73",
                                             "#cc79a7", "#56b4e9", "#e69f00"};
static const int series_shapes[] = {7, 5, 9, 13, 11, 15}; /* gnuplot's outline of each is the number before */

const char *series_colour(const z_plot *plot, const z_series *series)
{
    return series_colours[(series - plot->series + (plot->series_count > 1)) % COUNT_OF(series_colours)];
}

path_course path_find_course(z_path path)
{
    bool cores_vary = false;
    for (int i = 1; i < path.count; i++) {
        const z_point *point = &path.points[i];
        if (fabs(point->ghz - path.points->ghz) > 0.01 * path.points->ghz)
            return ALONG_CLOCK;
        cores_vary |= point->cores != path.points->cores;
    }
    if (cores_vary)
        return ALONG_CORES;
    return path.count <= MOST_JOINED_SETTINGS ? ALONG_ALL : ALONG_NOTHING;
}

bool path_joins_previous(z_path path, path_course course, int index)
{
    const z_point *point = &path.points[index];
    if (course == ALONG_CLOCK)
        return point[-1].cores == point->cores && point[-1].ghz != point->ghz;
    return course == ALONG_CORES ? point[-1].cores != point->cores : course == ALONG_ALL;
}

static void write_row(const z_panel *panel, const z_point *point)
{
    fprintf(panel->figure->data, "%.7g %.7g %g %g %.7g %.7g\n", frame_x(&panel->frame, point),
            frame_y(&panel->frame, point), point->ghz, point->cores, point->seconds, point->joules);
}

static void begin_block(z_panel *panel, const char *title)
{
    figure_add_block(panel->figure, "performance energy ghz cores seconds joules");
    fputs(" title ", panel->figure->script);
    figure_quote(panel->figure, title);
}

/* They are broken wherever a label lies. */
static void plot_iso_lines(z_panel *panel, iso_kind kind)
{
    int rows = 0;
    bool is_broken = false;
    for (int i = 0; i < panel->iso_counts[kind] * ISO_SAMPLES; i++) {
        const z_point *sample = &panel->isos[kind][i / ISO_SAMPLES].samples[i % ISO_SAMPLES];
        bool is_hidden = layout_has_text_at(&panel->layout, frame_pixel(&panel->frame, sample));
        is_broken |= is_hidden || i % ISO_SAMPLES == 0;
        if (is_hidden)
            continue;
        if (rows++ == 0)
            begin_block(panel, kind == ISO_POWER ? "equal power" : "equal energy \u00d7 delay");
        else if (is_broken)
            fputc('\n', panel->figure->data);
        write_row(panel, sample);
        is_broken = false;
    }
    if (rows > 0)
        fprintf(panel->figure->script, " with lines lw 0.8 lc '#70%s'", kind == ISO_POWER ? POWER_COLOUR : EDP_COLOUR);
}

static bool has_lines(z_path path)
{
    path_course course = path_find_course(path);
    for (int i = 1; i < path.count; i++)
        if (path_joins_previous(path, course, i))
            return true;
    return false;
}

/* Only the first of a kind of line goes in the key: `title` is then emptied. */
static void plot_lines(z_panel *panel, z_path path, const char **title, const char *style, const char *colour)
{
    if (!has_lines(path))
        return;
    path_course course = path_find_course(path);
    begin_block(panel, *title);
    *title = "";
    fprintf(panel->figure->script, " with lines %s lc '%s'", style, colour);
    for (int i = 0; i < path.count; i++) {
        if (i > 0 && !path_joins_previous(path, course, i))
            fputc('\n', panel->figure->data);
        write_row(panel, &path.points[i]);
    }
}

static void plot_rows(z_panel *panel, const z_point *points, int count, const char *title)
{
    begin_block(panel, title);
    for (int i = 0; i < count; i++)
        write_row(panel, &points[i]);
}

static void plot_runs(z_panel *panel, const z_series *series)
{
    FILE *script = panel->figure->script;
    int shape = series_shapes[(series - panel->plot->series) % COUNT_OF(series_shapes)];
    plot_rows(panel, series->runs.points, series->runs.count, series->name);
    fprintf(script, " with points pt %d ps 1.05 * marker lc '%s'", shape, series_colour(panel->plot, series));
    if (panel_colours_by_clock(panel) && series->runs.points[0].ghz > 0)
        fprintf(script, ", \\\n     data index %d using 1:2:3 notitle with points pt %d ps 0.8 * marker lc palette",
                panel->figure->blocks - 1, shape);
}

void panel_write_plot(z_panel *panel)
{
    const z_plot *plot = panel->plot;
    for (iso_kind kind = 0; kind < ISO_KINDS; kind++)
        plot_iso_lines(panel, kind);
    if (plot->front.count > 1) {
        plot_rows(panel, plot->front.points, plot->front.count, "Pareto front");
        fputs(" with lines lw 7 lc '#f6c9e0'", panel->figure->script);
    }
    const char *line_title = panel_colours_by_clock(panel) && plot->series->runs.points->cores > 0 ? "equal cores" : "";
    const char *curve_title = "model";
    for (const z_series *series = plot->series; series < plot->series + plot->series_count; series++) {
        if (!plot->is_model_alone)
            plot_lines(panel, series->runs, &line_title, "lw 0.8", series_colour(panel->plot, series));
        plot_lines(panel, series->curves, &curve_title, plot->is_model_alone ? "lw 1" : "lw 1.4 dt (6, 6)",
                   plot->series_count > 1 ? series_colour(panel->plot, series) : series_colours[1]);
    }
    for (int i = 0; i < plot->series_count; i++)
        plot_runs(panel, &plot->series[i]);
    if (plot->mark_count > 0) {
        plot_rows(panel, plot->marks, plot->mark_count, "");
        fputs(" with points pt 6 ps 1.9 * marker lw 1.2 lc 'black'", panel->figure->script);
    }
    figure_end_plot(panel->figure);
}
