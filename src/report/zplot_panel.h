/* One pair of axes of a Z-plot: the whole, or the inset that magnifies the best settings. */
#ifndef MARTLET_REPORT_ZPLOT_PANEL_H
#define MARTLET_REPORT_ZPLOT_PANEL_H

#include "report/figure.h"
#include "report/zplot_frame.h"

#define POWER_COLOUR "c0504d"
#define EDP_COLOUR "b8860b"

typedef struct {
    const z_plot *plot;
    gnuplot_figure *figure;
    z_frame frame;
    bool names_marks;
    label_layout layout;
    iso_line isos[ISO_KINDS][MOST_ISO_LINES];
    int iso_counts[ISO_KINDS];
} z_panel;

static inline bool panel_colours_by_clock(const z_panel *panel)
{
    return panel->frame.ghz.most > 1.01 * panel->frame.ghz.least;
}

const char *series_colour(const z_plot *plot, const z_series *series);

/* What a path's lines run along. */
typedef enum { ALONG_CLOCK, ALONG_CORES, ALONG_ALL, ALONG_NOTHING } path_course;

path_course path_find_course(z_path path);
bool path_joins_previous(z_path path, path_course course, int index);

/* The steps, in order. */

/* Puts the runs and their lines on the layout. */
void panel_reserve_runs(z_panel *panel);

/* Chooses the iso-lines too, since one that cannot be labelled is not drawn. */
void panel_write_labels(z_panel *panel);
void panel_write_plot(z_panel *panel);

#endif
