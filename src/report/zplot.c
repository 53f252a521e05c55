#include "report/zplot.h"

#include "base/arith.h"
#include "base/memory.h"
#include "report/figure.h"
#include "report/zplot_frame.h"

#include <math.h>
#include <stdlib.h>

enum { LEFT_MARGIN = 76, RIGHT_MARGIN = 84, TOP_MARGIN = 14, AXIS_MARGIN = 58, KEY_ROW = 18, KEY_SAMPLE = 56 };
enum { WIDTH = LEFT_MARGIN + PLOT_WIDTH + RIGHT_MARGIN, MOST_POINT_LABELS = 40 };

static const char *const iso_colours[ISO_KINDS] = {"#c0504d", "#b8860b"};
static const char *const series_colours[] = {"#555555", "#0072b2", "#d55e00", "#009e73",
                                             "#cc79a7", "#56b4e9", "#e69f00"};
static const int series_shapes[] = {7, 5, 9, 13, 11, 15}; /* gnuplot's outline of each is the number before */

typedef struct {
    const z_plot *plot;
    z_frame frame;
    gnuplot_figure figure;
    label_layout layout;
    iso_line isos[ISO_KINDS][MOST_ISO_LINES];
    int iso_counts[ISO_KINDS];
} z_drawing;

static bool colours_by_clock(const z_drawing *drawing)
{
    return drawing->frame.ghz.most > 1.01 * drawing->frame.ghz.least;
}

static bool has_one_clock(z_path path)
{
    for (int i = 1; i < path.count; i++)
        if (fabs(path.points[i].ghz - path.points[0].ghz) > 0.01 * path.points[0].ghz)
            return false;
    return true;
}

static bool joins_previous(z_path path, int i, bool is_one_clock)
{
    const z_point *point = &path.points[i];
    return i > 0 && (is_one_clock ? point[-1].cores != point->cores
                                  : point[-1].cores == point->cores && point[-1].ghz != point->ghz);
}

/* The key has the series, and then up to five kinds of line. */
static int count_key_rows(const z_plot *plot)
{
    double widest = layout_text_width("equal energy x delay");
    int entries = 5;
    for (int i = 0; i < plot->series_count; i++) {
        widest = fmax(widest, layout_text_width(plot->series[i].name));
        entries += *plot->series[i].name != '\0';
    }
    return (int)ceil_div(entries, max64(1, (int64_t)(WIDTH / (1.15 * widest + KEY_SAMPLE))));
}

static void write_frame(const z_drawing *drawing, int height, int key_rows)
{
    FILE *script = drawing->figure.script;
    const z_frame *frame = &drawing->frame;
    const char *origin = drawing->plot->energy_origin;
    double top = (double)(height - TOP_MARGIN) / height;
    double bottom = top - (double)PLOT_HEIGHT / height;
    double right = (double)(LEFT_MARGIN + PLOT_WIDTH) / WIDTH;
    fprintf(script, "set lmargin at screen %g\nset rmargin at screen %g\n", (double)LEFT_MARGIN / WIDTH, right);
    fprintf(script, "set tmargin at screen %g\nset bmargin at screen %g\n", top, bottom);
    fprintf(script, "set xrange [%.9g:%.9g]\nset yrange [%.9g:%.9g]\nset tics out nomirror scale 0.6\n", frame->x.least,
            frame->x.most, frame->y.least, frame->y.most);
    fprintf(script, "set xlabel 'Performance [runs per %s]'\n", frame->time_name);
    fprintf(script, "set ylabel 'Energy to solution%s%s [%sJ]'\n", origin ? ", " : "", origin ? origin : "",
            frame->energy_prefix);
    fprintf(script, "set key at screen 0.5, %g center top Left reverse samplen 2.5 width 1 maxrows %d\n",
            bottom - (double)AXIS_MARGIN / height, key_rows);
    if (!colours_by_clock(drawing))
        return;
    fprintf(script, "set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725')\n");
    fprintf(script, "set cbrange [%g:%g]\nset cblabel 'Clock [GHz]'\n", frame->ghz.least, frame->ghz.most);
    fprintf(script, "set colorbox user origin screen %g, %g size screen 0.016, %g\n", right + 0.014, bottom,
            top - bottom);
}

static void reserve_path(z_drawing *drawing, z_path path, bool joins_all, int weight)
{
    bool is_one_clock = has_one_clock(path);
    for (int i = 1; i < path.count; i++)
        if (joins_all || joins_previous(path, i, is_one_clock))
            layout_add_line(&drawing->layout, frame_pixel(&drawing->frame, &path.points[i - 1]),
                            frame_pixel(&drawing->frame, &path.points[i]), weight);
}

static void reserve_ink(z_drawing *drawing)
{
    const z_plot *plot = drawing->plot;
    for (const z_series *series = plot->series; series < plot->series + plot->series_count; series++) {
        reserve_path(drawing, series->runs, false, 6);
        reserve_path(drawing, series->curves, false, 6);
        for (int i = 0; i < series->runs.count; i++)
            layout_add_marker(&drawing->layout, frame_pixel(&drawing->frame, &series->runs.points[i]), 4);
    }
    reserve_path(drawing, plot->front, true, 10);
    for (int i = 0; i < plot->mark_count; i++)
        layout_add_marker(&drawing->layout, frame_pixel(&drawing->frame, &plot->marks[i]), 8);
    for (iso_kind kind = 0; kind < ISO_KINDS; kind++)
        for (int i = 0; i < drawing->iso_counts[kind]; i++)
            reserve_path(drawing, (z_path){drawing->isos[kind][i].samples, ISO_SAMPLES}, true, 2);
}

/* The box is roomy, so the text keeps to the side of what it names. */
static void write_label(const z_drawing *drawing, const char *text, const label_box *box, pixel named,
                        const char *colour)
{
    int side = (named.x > box->centre.x + box->half_size.x) - (named.x < box->centre.x - box->half_size.x);
    fputs("set label ", drawing->figure.script);
    figure_quote(&drawing->figure, text);
    fprintf(drawing->figure.script, " at graph %.4f, %.4f %s front textcolor '%s'\n",
            (box->centre.x + side * (box->half_size.x - 2)) / PLOT_WIDTH, box->centre.y / PLOT_HEIGHT,
            (const char *[]){"left", "center", "right"}[side + 1], colour);
}

/* A label that is not right beside its point gets a line to it, which stops at the marker's radius. */
static void label_point(z_drawing *drawing, const z_point *point, const char *text, double radius, double farthest,
                        const char *colour)
{
    pixel at = frame_pixel(&drawing->frame, point);
    label_box box;
    if (!layout_place_near(&drawing->layout, text, at, radius + 3, farthest, &box))
        return;
    write_label(drawing, text, &box, at, colour);
    pixel edge = label_box_nearest(&box, at);
    double stop = radius / hypot(edge.x - at.x, edge.y - at.y);
    if (stop < 0.5)
        fprintf(drawing->figure.script,
                "set arrow from graph %.4f, %.4f to graph %.4f, %.4f nohead front lw 0.7 lc '%s'\n",
                edge.x / PLOT_WIDTH, edge.y / PLOT_HEIGHT, (at.x + (edge.x - at.x) * stop) / PLOT_WIDTH,
                (at.y + (edge.y - at.y) * stop) / PLOT_HEIGHT, colour);
}

static void label_iso_lines(z_drawing *drawing, iso_kind kind)
{
    for (int i = 0; i < drawing->iso_counts[kind]; i++) {
        const iso_line *line = &drawing->isos[kind][i];
        pixel places[ISO_SAMPLES];
        for (int k = 0; k < ISO_SAMPLES; k++)
            places[k] = frame_pixel(&drawing->frame, &line->samples[k]);
        label_box box;
        if (layout_place_on(&drawing->layout, line->text, places, ISO_SAMPLES, &box))
            write_label(drawing, line->text, &box, box.centre, iso_colours[kind]);
    }
}

static const char *colour_of(const z_drawing *drawing, const z_series *series)
{
    return series_colours[(series - drawing->plot->series + (drawing->plot->series_count > 1)) %
                          COUNT_OF(series_colours)];
}

/* Each line of equal cores is named at its slow end. Labels for which there is no room close by are left out. */
static void label_runs(z_drawing *drawing, const z_series *series)
{
    const char *unit = " cores";
    for (int i = 0; i < series->runs.count; i++) {
        const z_point *run = &series->runs.points[i];
        char text[32];
        snprintf(text, sizeof text, "%.0f%.*s", run->cores, run->cores == 1 ? 5 : 6, unit);
        if (run->label && *run->label && series->runs.count <= MOST_POINT_LABELS) {
            label_point(drawing, run, run->label, 4, 40, colour_of(drawing, series));
        } else if (run->cores > 0 && (i == 0 || run[-1].cores != run->cores)) {
            label_point(drawing, run, text, 4, 13, colour_of(drawing, series));
            unit = "";
        }
    }
}

static void write_labels(z_drawing *drawing)
{
    const z_plot *plot = drawing->plot;
    reserve_ink(drawing);
    for (int i = 0; i < plot->mark_count; i++)
        label_point(drawing, &plot->marks[i], plot->marks[i].label, 8, 260, "black");
    for (int i = 0; i < plot->series_count; i++)
        label_runs(drawing, &plot->series[i]);
    for (iso_kind kind = 0; kind < ISO_KINDS; kind++)
        label_iso_lines(drawing, kind);
}

static void write_row(const z_drawing *drawing, const z_point *point)
{
    fprintf(drawing->figure.data, "%.7g %.7g %g %g %.7g %.7g\n", frame_x(&drawing->frame, point),
            frame_y(&drawing->frame, point), point->ghz, point->cores, point->seconds, point->joules);
}

static void begin_block(z_drawing *drawing, const char *title)
{
    figure_add_block(&drawing->figure, "performance energy ghz cores seconds joules");
    fputs(" title ", drawing->figure.script);
    figure_quote(&drawing->figure, title);
}

/* They are broken wherever a label lies. */
static void plot_iso_lines(z_drawing *drawing, iso_kind kind)
{
    int rows = 0;
    bool is_broken = false;
    for (int i = 0; i < drawing->iso_counts[kind] * ISO_SAMPLES; i++) {
        const z_point *sample = &drawing->isos[kind][i / ISO_SAMPLES].samples[i % ISO_SAMPLES];
        bool is_hidden = layout_has_text_at(&drawing->layout, frame_pixel(&drawing->frame, sample));
        is_broken |= is_hidden || i % ISO_SAMPLES == 0;
        if (is_hidden)
            continue;
        if (rows++ == 0)
            begin_block(drawing, kind == ISO_POWER ? "equal power" : "equal energy \u00d7 delay");
        else if (is_broken)
            fputc('\n', drawing->figure.data);
        write_row(drawing, sample);
        is_broken = false;
    }
    if (rows > 0)
        fprintf(drawing->figure.script, " with lines lw 0.8 lc '#70%s'", iso_colours[kind] + 1);
}

static bool has_lines(z_path path)
{
    bool is_one_clock = has_one_clock(path);
    for (int i = 1; i < path.count; i++)
        if (joins_previous(path, i, is_one_clock))
            return true;
    return false;
}

/* Only the first of a kind of line goes in the key: `title` is then emptied. */
static void plot_lines(z_drawing *drawing, z_path path, const char **title, const char *style, const char *colour)
{
    if (!has_lines(path))
        return;
    bool is_one_clock = has_one_clock(path);
    begin_block(drawing, *title);
    *title = "";
    fprintf(drawing->figure.script, " with lines %s lc '%s'", style, colour);
    for (int i = 0; i < path.count; i++) {
        if (i > 0 && !joins_previous(path, i, is_one_clock))
            fputc('\n', drawing->figure.data);
        write_row(drawing, &path.points[i]);
    }
}

static void plot_rows(z_drawing *drawing, const z_point *points, int count, const char *title)
{
    begin_block(drawing, title);
    for (int i = 0; i < count; i++)
        write_row(drawing, &points[i]);
}

static void plot_runs(z_drawing *drawing, const z_series *series)
{
    FILE *script = drawing->figure.script;
    int shape = series_shapes[(series - drawing->plot->series) % COUNT_OF(series_shapes)];
    plot_rows(drawing, series->runs.points, series->runs.count, series->name);
    fprintf(script, " with points pt %d ps 1.05 lc '%s'", shape, colour_of(drawing, series));
    if (colours_by_clock(drawing) && series->runs.points[0].ghz > 0)
        fprintf(script, ", \\\n     data index %d using 1:2:3 notitle with points pt %d ps 0.8 lc palette",
                drawing->figure.blocks - 1, shape);
}

static void write_plot(z_drawing *drawing)
{
    const z_plot *plot = drawing->plot;
    for (iso_kind kind = 0; kind < ISO_KINDS; kind++)
        plot_iso_lines(drawing, kind);
    if (plot->front.count > 1) {
        plot_rows(drawing, plot->front.points, plot->front.count, "Pareto front");
        fputs(" with lines lw 7 lc '#f6c9e0'", drawing->figure.script);
    }
    const char *line_title = colours_by_clock(drawing) && plot->series->runs.points->cores > 0 ? "equal cores" : "";
    const char *curve_title = "model";
    for (const z_series *series = plot->series; series < plot->series + plot->series_count; series++) {
        plot_lines(drawing, series->runs, &line_title, "lw 0.8", colour_of(drawing, series));
        plot_lines(drawing, series->curves, &curve_title, "lw 1.4 dt (6, 6)",
                   plot->series_count > 1 ? colour_of(drawing, series) : series_colours[1]);
    }
    for (int i = 0; i < plot->series_count; i++)
        plot_runs(drawing, &plot->series[i]);
    if (plot->mark_count > 0) {
        plot_rows(drawing, plot->marks, plot->mark_count, "");
        fputs(" with points pt 6 ps 1.9 lw 1.2 lc 'black'", drawing->figure.script);
    }
}

static martlet_status draw(z_drawing *drawing, const char *path)
{
    int key_rows = count_key_rows(drawing->plot);
    int height = TOP_MARGIN + PLOT_HEIGHT + AXIS_MARGIN + key_rows * KEY_ROW + 8;
    drawing->frame = frame_around(drawing->plot);
    for (iso_kind kind = 0; kind < ISO_KINDS; kind++)
        drawing->iso_counts[kind] = frame_iso_lines(&drawing->frame, kind, drawing->isos[kind]);
    MARTLET_TRY(figure_begin(path, WIDTH, height, &drawing->figure));
    write_frame(drawing, height, key_rows);
    write_labels(drawing);
    write_plot(drawing);
    return figure_finish(&drawing->figure);
}

martlet_status zplot_draw(const z_plot *plot, const char *path)
{
    z_drawing *drawing = NULL;
    MARTLET_TRY(MEMORY_NEW(drawing, 1));
    drawing->plot = plot;
    martlet_status status = draw(drawing, path);
    free(drawing);
    return status;
}
