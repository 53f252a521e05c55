/* A Z-plot's axes, and the lines of equal power and of equal energy-delay product that cross them. */
#ifndef MARTLET_REPORT_ZPLOT_FRAME_H
#define MARTLET_REPORT_ZPLOT_FRAME_H

#include "report/layout.h"
#include "report/zplot.h"

enum { ISO_SAMPLES = 240, MOST_ISO_LINES = 4 };

typedef struct {
    double least, most;
} z_span;

typedef struct {
    pixel size;
    z_span x, y; /* as plotted */
    double seconds_unit, joules_unit;
    const char *time_name, *energy_prefix;
    z_span ghz, watts, edp; /* of the runs; the last two, of those inside it */
} z_frame;

z_frame frame_around(const z_plot *plot);

/* The marks and their neighbours, with no size yet. False if that would show little more than the whole. */
bool frame_magnify_marks(const z_plot *plot, const z_frame *whole, z_frame *zoom);

/* A round step that gives about five numbers. */
double span_tic_step(z_span span);

static inline double frame_x(const z_frame *frame, const z_point *point)
{
    return frame->seconds_unit / point->seconds;
}

static inline double frame_y(const z_frame *frame, const z_point *point)
{
    return point->joules / frame->joules_unit;
}

bool frame_holds(const z_frame *frame, const z_point *point);
pixel frame_pixel(const z_frame *frame, const z_point *point);

typedef enum { ISO_POWER, ISO_EDP, ISO_KINDS } iso_kind;

typedef struct {
    char text[32];
    z_point samples[ISO_SAMPLES]; /* from one edge of the plot to another, starting at the end for the label */
} iso_line;

/* At round values among those of the runs. Returns how many. */
int frame_iso_lines(const z_frame *frame, iso_kind kind, iso_line lines[MOST_ISO_LINES]);

#endif
