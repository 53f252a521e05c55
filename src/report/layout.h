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

/* Starts as zeros, but for the size. */
typedef struct {
    pixel size;
    uint8_t ink[PLOT_HEIGHT / LAYOUT_CELL][PLOT_WIDTH / LAYOUT_CELL];
} label_layout;

/* A generous estimate, for UTF-8. */
double layout_text_width(const char *text);

void layout_add_marker(label_layout *layout, pixel centre, double radius);
void layout_add_text(label_layout *layout, const label_box *box);

/* `weight`, from 1 to 20, is how much a label should mind covering it. */
void layout_add_line(label_layout *layout, pixel from, pixel to, int weight);

/* The ink that a box would cover. Infinite on a marker, on a label, or outside the plot. */
double layout_cost(const label_layout *layout, const label_box *box);

typedef struct {
    double nearest, farthest; /* from the point to the label's edge */
    bool may_cover_lines;
} label_reach;

/* Takes room near a point, with a way to it that crosses no label. Gives the cost: infinite if there is no room. */
double layout_place_near(label_layout *layout, const char *text, pixel point, label_reach reach, label_box *box);

bool layout_has_text_at(const label_layout *layout, pixel point);

label_box label_box_around(const char *text, pixel centre);
bool label_box_holds(const label_box *box, pixel point);

/* The point of the box that is nearest to another. */
pixel label_box_nearest(const label_box *box, pixel point);

#endif
