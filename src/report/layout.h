/* Finds room for labels in a plot. None ever covers a marker or another label, and each avoids lines where it can. */
#ifndef MARTLET_REPORT_LAYOUT_H
#define MARTLET_REPORT_LAYOUT_H

#include <stdbool.h>
#include <stdint.h>

enum { PLOT_WIDTH = 600, PLOT_HEIGHT = 420, LAYOUT_CELL = 2 };

/* From the plot's lower left corner. */
typedef struct {
    double x, y;
} pixel;

typedef struct {
    pixel centre, half_size;
} label_box;

/* Starts as zeros. */
typedef struct {
    uint8_t ink[PLOT_HEIGHT / LAYOUT_CELL][PLOT_WIDTH / LAYOUT_CELL];
} label_layout;

/* A generous estimate, for UTF-8. */
double layout_text_width(const char *text);

void layout_add_marker(label_layout *layout, pixel centre, double radius);

/* `weight`, from 1 to 20, is how much a label should mind covering it. */
void layout_add_line(label_layout *layout, pixel from, pixel to, int weight);

/* Each of these takes the room that it finds, and returns false if there is none. */

/* On one of some places, the earlier the better. */
bool layout_place_on(label_layout *layout, const char *text, const pixel *places, int count, label_box *box);

/* With its edge from `nearest` to `farthest` pixels away from a point, and a clear way to that. */
bool layout_place_near(label_layout *layout, const char *text, pixel point, double nearest, double farthest,
                       label_box *box);

bool layout_has_text_at(const label_layout *layout, pixel point);

/* The point of the box that is nearest to another. */
pixel label_box_nearest(const label_box *box, pixel point);

#endif
