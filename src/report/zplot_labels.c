/* A panel's labels. Those for which there is no room are left out. */
#include "report/zplot_panel.h"

#include <math.h>

enum { MOST_POINT_LABELS = 24, RUN_RADIUS = 4, MARK_RADIUS = 8, LABEL_GAP = 3 };

static const label_reach mark_reach = {MARK_RADIUS + LABEL_GAP, 260, .may_cover_lines = true};
static const label_reach long_reach = {RUN_RADIUS + LABEL_GAP, 40};
static const label_reach short_reach = {RUN_RADIUS + LABEL_GAP, 13};

static void reserve_path(z_panel *panel, z_path path, path_course course, int weight)
{
    for (int i = 1; i < path.count; i++)
        if (path_joins_previous(path, course, i))
            layout_add_line(&panel->layout, frame_pixel(&panel->frame, &path.points[i - 1]),
                            frame_pixel(&panel->frame, &path.points[i]), weight);
}

void panel_reserve_runs(z_panel *panel)
{
    const z_plot *plot = panel->plot;
    panel->layout.size = panel->frame.size;
    for (const z_series *series = plot->series; series < plot->series + plot->series_count; series++) {
        reserve_path(panel, series->runs, path_find_course(series->runs), 6);
        reserve_path(panel, series->curves, path_find_course(series->curves), 6);
        for (const z_point *run = series->runs.points; run < series->runs.points + series->runs.count; run++)
            layout_add_marker(&panel->layout, frame_pixel(&panel->frame, run), RUN_RADIUS);
    }
    reserve_path(panel, plot->front, ALONG_ALL, 10);
    for (int i = 0; i < plot->mark_count; i++)
        layout_add_marker(&panel->layout, frame_pixel(&panel->frame, &plot->marks[i]), MARK_RADIUS);
}

/* The box is roomy, so the text keeps to the side of what it names. */
static void write_label(const z_panel *panel, const char *text, const label_box *box, pixel named, const char *colour)
{
    int side = (named.x > box->centre.x + box->half_size.x) - (named.x < box->centre.x - box->half_size.x);
    pixel size = panel->frame.size;
    fputs("set label ", panel->figure->script);
    figure_quote(panel->figure, text);
    fprintf(panel->figure->script, " at graph %.4f, %.4f %s front textcolor '%s'\n",
            (box->centre.x + side * (box->half_size.x - 2)) / size.x, box->centre.y / size.y,
            (const char *[]){"left", "center", "right"}[side + 1], colour);
}

/* A label that is not right beside its point gets a line to it, which stops at the marker's radius. */
static bool label_point(z_panel *panel, const z_point *point, const char *text, label_reach reach, const char *colour)
{
    pixel at = frame_pixel(&panel->frame, point);
    pixel size = panel->frame.size;
    label_box box;
    if (!frame_holds(&panel->frame, point) || isinf(layout_place_near(&panel->layout, text, at, reach, &box)))
        return false;
    write_label(panel, text, &box, at, colour);
    pixel edge = label_box_nearest(&box, at);
    double stop = (reach.nearest - LABEL_GAP) / hypot(edge.x - at.x, edge.y - at.y);
    if (stop < 0.5)
        fprintf(panel->figure->script,
                "set arrow from graph %.4f, %.4f to graph %.4f, %.4f nohead front lw 0.7 lc '%s'\n", edge.x / size.x,
                edge.y / size.y, (at.x + (edge.x - at.x) * stop) / size.x, (at.y + (edge.y - at.y) * stop) / size.y,
                colour);
    return true;
}

/* The mark at a place in one of their orders, which are counted in the factorial number system. */
static const z_point *mark_in_order(const z_plot *plot, int order, int place)
{
    int left[ZPLOT_MOST_MARKS] = {0, 1, 2, 3};
    int chosen = 0;
    for (int count = plot->mark_count; count >= plot->mark_count - place && count > 0; order /= count--) {
        chosen = left[order % count];
        left[order % count] = left[count - 1];
    }
    return &plot->marks[chosen];
}

static double order_cost(const z_panel *panel, int order, double to_beat)
{
    const double unlabelled = 1e6;
    label_layout trial = panel->layout;
    double cost = 0;
    for (int place = 0; place < panel->plot->mark_count && cost < to_beat; place++) {
        const z_point *mark = mark_in_order(panel->plot, order, place);
        label_box box;
        cost += fmin(layout_place_near(&trial, mark->label, frame_pixel(&panel->frame, mark), mark_reach, &box),
                     unlabelled);
    }
    return cost;
}

/* Marks lie close together, so one's label can bar another's way. Every order is tried. */
static void label_marks(z_panel *panel)
{
    int orders = 1;
    for (int count = 2; count <= panel->plot->mark_count; count++)
        orders *= count;
    int best = 0;
    double least = INFINITY;
    for (int order = 0; order < orders; order++) {
        double cost = order_cost(panel, order, least);
        if (cost < least)
            least = cost, best = order;
    }
    for (int place = 0; place < panel->plot->mark_count; place++) {
        const z_point *mark = mark_in_order(panel->plot, best, place);
        label_point(panel, mark, mark->label, mark_reach, "black");
    }
}

static bool line_crosses(const z_panel *panel, const iso_line *line, label_box box)
{
    for (int i = 0; i < ISO_SAMPLES; i++)
        if (label_box_holds(&box, frame_pixel(&panel->frame, &line->samples[i])))
            return true;
    return false;
}

/* A label on two lines of one kind would name both. */
static double crossing_cost(const z_panel *panel, iso_kind own_kind, const iso_line *own, label_box box)
{
    double cost = 0;
    for (iso_kind kind = 0; kind < ISO_KINDS; kind++)
        for (const iso_line *line = panel->isos[kind]; line < panel->isos[kind] + panel->iso_counts[kind]; line++)
            if (line != own && line_crosses(panel, line, box))
                cost += kind == own_kind ? INFINITY : 100;
    return cost;
}

static bool label_iso_line(z_panel *panel, iso_kind kind, const iso_line *line)
{
    label_box best = {0};
    double least = INFINITY;
    for (int i = 0; i < ISO_SAMPLES; i += 2) {
        label_box box = label_box_around(line->text, frame_pixel(&panel->frame, &line->samples[i]));
        label_box clearing = {box.centre, {box.half_size.x + LABEL_GAP, box.half_size.y + LABEL_GAP}};
        double cost = layout_cost(&panel->layout, &clearing) > 0 ? INFINITY : 100.0 * i / ISO_SAMPLES;
        cost += cost < least ? crossing_cost(panel, kind, line, box) : 0;
        if (cost < least)
            least = cost, best = box;
    }
    if (isinf(least))
        return false;
    layout_add_text(&panel->layout, &best);
    write_label(panel, line->text, &best, best.centre, kind == ISO_POWER ? "#" POWER_COLOUR : "#" EDP_COLOUR);
    return true;
}

static void label_iso_lines(z_panel *panel, iso_kind kind)
{
    for (int i = panel->iso_counts[kind] - 1; i >= 0; i--)
        if (!label_iso_line(panel, kind, &panel->isos[kind][i]))
            panel->isos[kind][i] = panel->isos[kind][--panel->iso_counts[kind]];
}

static bool is_marked(const z_plot *plot, const z_point *run)
{
    for (int i = 0; i < plot->mark_count; i++)
        if (plot->marks[i].seconds == run->seconds && plot->marks[i].joules == run->joules)
            return true;
    return false;
}

/* A line of equal cores is named at its slow end, or at its fast end if only that is in sight. */
static bool carries_cores(const z_panel *panel, z_path runs, const z_point *run)
{
    bool is_last = run + 1 == runs.points + runs.count || run[1].cores != run->cores;
    const z_point *first = run;
    while (first > runs.points && first[-1].cores == run->cores && (is_last || first == run))
        first--;
    return run->cores > 0 && (run == first || (is_last && !frame_holds(&panel->frame, first)));
}

/* A mark's label already names its setting. */
static void label_runs(z_panel *panel, const z_series *series, bool names_settings)
{
    const char *colour = series_colour(panel->plot, series);
    const char *unit = " cores";
    for (const z_point *run = series->runs.points; run < series->runs.points + series->runs.count; run++) {
        char text[32];
        snprintf(text, sizeof text, "%.0f%.*s", run->cores, run->cores == 1 ? 5 : 6, unit);
        if (panel->names_marks && is_marked(panel->plot, run))
            continue;
        if (run->label && *run->label && names_settings)
            label_point(panel, run, run->label, long_reach, colour);
        else if (carries_cores(panel, series->runs, run) &&
                 label_point(panel, run, text, *unit ? long_reach : short_reach, colour))
            unit = "";
    }
}

void panel_write_labels(z_panel *panel)
{
    const z_plot *plot = panel->plot;
    int runs = 0;
    for (int i = 0; i < plot->series_count; i++)
        runs += plot->series[i].runs.count;
    if (panel->names_marks)
        label_marks(panel);
    for (int i = 0; i < plot->series_count; i++)
        label_runs(panel, &plot->series[i], runs <= MOST_POINT_LABELS);
    for (iso_kind kind = 0; kind < ISO_KINDS; kind++)
        panel->iso_counts[kind] = frame_iso_lines(&panel->frame, kind, panel->isos[kind]);
    for (iso_kind kind = 0; kind < ISO_KINDS; kind++)
        label_iso_lines(panel, kind);
}
