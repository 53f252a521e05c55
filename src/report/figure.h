/* A figure drawn by gnuplot. Its script and data are kept beside it, as FIGURE.gp and FIGURE.dat, to be restyled. */
#ifndef MARTLET_REPORT_FIGURE_H
#define MARTLET_REPORT_FIGURE_H

#include "base/output_file.h"

/* Sizes are in pixels of the SVG. The other formats are the same picture, scaled. */
enum { FIGURE_FONT_PIXELS = 12 };

enum { FIGURE_SCRIPT, FIGURE_DATA, FIGURE_IMAGE, FIGURE_FILES };

typedef struct {
    const char *path;
    FILE *script, *data;
    int blocks;
    bool is_in_plot;
    output_file files[FIGURE_FILES];
} gnuplot_figure;

/* The name must end in .svg, .png or .pdf. */
martlet_status figure_check_path(const char *path);

/* Opens the files and starts the script. Multiply point sizes by its `marker`. On success, figure_finish is due. */
martlet_status figure_begin(const char *path, int width, int height, gnuplot_figure *figure);

/* Writes any one line of UTF-8 to the script, as a string that can only ever be shown. */
void figure_quote(const gnuplot_figure *figure, const char *text);

/* Starts a block of data, and a clause of the script's plot command that reads it. Each block needs a row. */
void figure_add_block(gnuplot_figure *figure, const char *columns);
void figure_end_plot(gnuplot_figure *figure);

/* Runs gnuplot, and replaces all three files or none. If gnuplot is at fault, the script and data are saved alone. */
martlet_status figure_finish(gnuplot_figure *figure);

#endif
