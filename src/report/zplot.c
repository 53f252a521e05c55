#include "report/zplot.h"

#include "base/arith.h"
#include "base/memory.h"
#include "report/zplot_panel.h"

#include <math.h>
#include <stdlib.h>

enum { LEFT_MARGIN = 76, RIGHT_MARGIN = 84, TOP_MARGIN = 14, AXIS_MARGIN = 58, KEY_ROW = 18, KEY_SAMPLE = 56 };
enum { WIDTH = LEFT_MARGIN + PLOT_WIDTH + RIGHT_MARGIN };

/* The inset keeps a gap to the plot's corner, and has its numbers to its left and below it. */
enum { INSET_GAP = 10, INSET_LEFT = 54, INSET_BELOW = 28 };

typedef struct {
    gnuplot_figure figure;
    int height;
    z_panel whole, inset;
} z_drawing;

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

/* `gap` is from the upper right corner of the whole plot. */
static void write_axes(const z_drawing *drawing, const z_frame *frame, int gap)
{
    FILE *script = drawing->figure.script;
    double top = drawing->height - TOP_MARGIN - gap;
    double right = LEFT_MARGIN + PLOT_WIDTH - gap;
    fprintf(script, "set lmargin at screen %g\nset rmargin at screen %g\n", (right - frame->size.x) / WIDTH,
            right / WIDTH);
    fprintf(script, "set tmargin at screen %g\nset bmargin at screen %g\n", top / drawing->height,
            (top - frame->size.y) / drawing->height);
    fprintf(script, "set xrange [%.9g:%.9g]\nset yrange [%.9g:%.9g]\n", frame->x.least, frame->x.most, frame->y.least,
            frame->y.most);
}

static void write_captions(const z_drawing *drawing, int key_rows)
{
    FILE *script = drawing->figure.script;
    const z_frame *frame = &drawing->whole.frame;
    const char *origin = drawing->whole.plot->energy_origin;
    double height = drawing->height;
    double bottom = (height - TOP_MARGIN - PLOT_HEIGHT) / height;
    fprintf(script, "set tics out nomirror scale 0.6\nset clip two\n");
    fprintf(script, "set xlabel 'Performance [runs per %s]'\n", frame->time_name);
    fprintf(script, "set ylabel 'Energy to solution%s%s [%sJ]'\n", origin ? ", " : "", origin ? origin : "",
            frame->energy_prefix);
    fprintf(script, "set key at screen 0.5, %g center top Left reverse samplen 2.5 width 1 maxrows %d\n",
            bottom - AXIS_MARGIN / height, key_rows);
    if (!panel_colours_by_clock(&drawing->whole))
        return;
    fprintf(script, "set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725')\n");
    fprintf(script, "set cbrange [%g:%g]\nset cblabel 'Clock [GHz]'\n", frame->ghz.least, frame->ghz.most);
    fprintf(script, "set colorbox user origin screen %g, %g size screen 0.016, %g\n",
            (double)(LEFT_MARGIN + PLOT_WIDTH) / WIDTH + 0.014, bottom, PLOT_HEIGHT / height);
}

/* Slow runs cost much energy and fast ones little, which leaves the upper right corner free. */
static bool reserve_inset(z_drawing *drawing)
{
    static const pixel sizes[] = {{400, 250}, {360, 230}, {330, 210}, {300, 170}};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        pixel half = {(sizes[i].x + INSET_LEFT + INSET_GAP) / 2, (sizes[i].y + INSET_BELOW + INSET_GAP) / 2};
        label_box room = {{PLOT_WIDTH - 1 - half.x, PLOT_HEIGHT - 1 - half.y}, half};
        if (layout_cost(&drawing->whole.layout, &room) == 0) {
            layout_add_text(&drawing->whole.layout, &room);
            drawing->inset.frame.size = sizes[i];
            return true;
        }
    }
    return false;
}

static void write_inset(z_drawing *drawing)
{
    FILE *script = drawing->figure.script;
    const z_frame *frame = &drawing->inset.frame;
    fputs("unset label\nunset arrow\nunset object\nunset key\nunset colorbox\nunset xlabel\nunset ylabel\n", script);
    fprintf(script, "set xtics %g offset 0, 0.3\nset ytics %g offset 0.4, 0\n", span_tic_step(frame->x),
            span_tic_step(frame->y));
    write_axes(drawing, frame, INSET_GAP);
    panel_reserve_runs(&drawing->inset);
    panel_write_labels(&drawing->inset);
    panel_write_plot(&drawing->inset);
    fputs("unset multiplot\n", script);
}

static martlet_status draw(z_drawing *drawing, const z_plot *plot, const char *path)
{
    int key_rows = count_key_rows(plot);
    drawing->height = TOP_MARGIN + PLOT_HEIGHT + AXIS_MARGIN + key_rows * KEY_ROW + 8;
    z_panel *whole = &drawing->whole;
    whole->plot = drawing->inset.plot = plot;
    whole->figure = drawing->inset.figure = &drawing->figure;
    whole->frame = frame_around(plot);
    const z_frame *zoom = &drawing->inset.frame;
    panel_reserve_runs(whole);
    bool has_inset = frame_magnify_marks(plot, &whole->frame, &drawing->inset.frame) && reserve_inset(drawing);
    (has_inset ? &drawing->inset : whole)->names_marks = true;

    MARTLET_TRY(figure_begin(path, WIDTH, drawing->height, &drawing->figure));
    write_axes(drawing, &whole->frame, 0);
    write_captions(drawing, key_rows);
    if (has_inset)
        fprintf(drawing->figure.script,
                "set object rectangle from %g, %g to %g, %g front fillstyle empty border lc 'black' lw 0.7\nset "
                "multiplot\n",
                zoom->x.least, zoom->y.least, zoom->x.most, zoom->y.most);
    panel_write_labels(whole);
    panel_write_plot(whole);
    if (has_inset)
        write_inset(drawing);
    return figure_finish(&drawing->figure);
}

martlet_status zplot_draw(const z_plot *plot, const char *path)
{
    z_drawing *drawing = NULL;
    MARTLET_TRY(MEMORY_NEW(drawing, 1));
    martlet_status status = draw(drawing, plot, path);
    free(drawing);
    return status;
}
