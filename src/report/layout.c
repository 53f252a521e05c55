#include "report/layout.h"

#include "report/figure.h"

#include <math.h>
#include <string.h>

enum { SOLID = UINT8_MAX - 1, TEXT = UINT8_MAX, DIRECTIONS = 24, RING_PIXELS = 6 };

/* Text over a line is worse than a pointer across it. */
enum { COVERING_WEIGHT = 6 };

double layout_text_width(const char *text)
{
    double ems = 0;
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (*byte >= 0xE0 || strchr("MWmw@%", *byte))
            ems += 1;
        else if (strchr(" .,:;'!|ijlIt()[]", *byte))
            ems += 0.4;
        else if ((*byte & 0xC0) != 0x80)
            ems += *byte >= 'a' && *byte <= 'z' ? 0.62 : 0.72;
    }
    return ems * FIGURE_FONT_PIXELS;
}

static bool is_inside(const label_layout *layout, pixel point)
{
    return point.x >= 0 && point.y >= 0 && point.x < layout->size.x && point.y < layout->size.y;
}

static int ink_at(const label_layout *layout, pixel point)
{
    return is_inside(layout, point) ? layout->ink[(int)point.y / LAYOUT_CELL][(int)point.x / LAYOUT_CELL] : SOLID;
}

static void add_ink(label_layout *layout, pixel point, int ink)
{
    if (is_inside(layout, point) && ink > ink_at(layout, point))
        layout->ink[(int)point.y / LAYOUT_CELL][(int)point.x / LAYOUT_CELL] = (uint8_t)ink;
}

static pixel point_in(const label_box *box, int column, int row)
{
    return (pixel){box->centre.x - box->half_size.x + column * LAYOUT_CELL,
                   box->centre.y - box->half_size.y + row * LAYOUT_CELL};
}

static void fill(label_layout *layout, const label_box *box, int ink)
{
    for (int row = 0; row * LAYOUT_CELL <= 2 * box->half_size.y; row++)
        for (int column = 0; column * LAYOUT_CELL <= 2 * box->half_size.x; column++)
            add_ink(layout, point_in(box, column, row), ink);
}

void layout_add_marker(label_layout *layout, pixel centre, double radius)
{
    fill(layout, &(label_box){centre, {radius, radius}}, SOLID);
}

void layout_add_text(label_layout *layout, const label_box *box)
{
    fill(layout, box, TEXT);
}

static int steps_between(pixel from, pixel to)
{
    return (int)fmin(ceil(hypot(to.x - from.x, to.y - from.y)), 4 * PLOT_WIDTH) + 1;
}

static pixel part_way(pixel from, pixel to, double fraction)
{
    return (pixel){from.x + (to.x - from.x) * fraction, from.y + (to.y - from.y) * fraction};
}

void layout_add_line(label_layout *layout, pixel from, pixel to, int weight)
{
    int steps = steps_between(from, to);
    for (int i = 0; i <= steps; i++)
        add_ink(layout, part_way(from, to, (double)i / steps), weight);
}

double layout_cost(const label_layout *layout, const label_box *box)
{
    double sum = 0;
    for (int row = 0; row * LAYOUT_CELL <= 2 * box->half_size.y; row++) {
        for (int column = 0; column * LAYOUT_CELL <= 2 * box->half_size.x; column++) {
            int ink = ink_at(layout, point_in(box, column, row));
            if (ink >= SOLID)
                return INFINITY;
            sum += ink;
        }
    }
    return sum;
}

static double crossed_ink(const label_layout *layout, pixel from, pixel to)
{
    double sum = 0;
    int steps = steps_between(from, to);
    for (int i = 0; i <= steps; i++) {
        int ink = ink_at(layout, part_way(from, to, (double)i / steps));
        sum += ink == TEXT ? INFINITY : fmin(ink, 60) / 4;
    }
    return sum;
}

static pixel half_size_of(const char *text)
{
    return (pixel){layout_text_width(text) / 2 + 2, FIGURE_FONT_PIXELS / 2.0 + 2};
}

label_box label_box_around(const char *text, pixel centre)
{
    return (label_box){centre, half_size_of(text)};
}

/* The box whose edge touches a circle round the point, in a direction from it. */
static label_box box_beside(pixel point, double radius, double angle, pixel half_size)
{
    pixel lean = {fmax(-1, fmin(2 * cos(angle), 1)), fmax(-1, fmin(2 * sin(angle), 1))};
    return (label_box){
        {point.x + radius * cos(angle) + lean.x * half_size.x, point.y + radius * sin(angle) + lean.y * half_size.y},
        half_size};
}

double layout_place_near(label_layout *layout, const char *text, pixel point, label_reach reach, label_box *box)
{
    double least = INFINITY;
    for (int ring = 0; reach.nearest + ring * RING_PIXELS <= fmin(reach.farthest, least); ring++) {
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            double radius = reach.nearest + ring * RING_PIXELS;
            label_box tried = box_beside(point, radius, 2 * M_PI * direction / DIRECTIONS, half_size_of(text));
            double covered = COVERING_WEIGHT * layout_cost(layout, &tried);
            if (covered >= least || (covered > 0 && !reach.may_cover_lines))
                continue;
            double cost = covered + crossed_ink(layout, point, label_box_nearest(&tried, point)) + radius;
            if (cost < least)
                least = cost, *box = tried;
        }
    }
    if (isinf(least))
        return INFINITY;
    fill(layout, box, TEXT);
    layout_add_line(layout, point, label_box_nearest(box, point), SOLID);
    return least;
}

bool layout_has_text_at(const label_layout *layout, pixel point)
{
    return ink_at(layout, point) == TEXT;
}

bool label_box_holds(const label_box *box, pixel point)
{
    return fabs(point.x - box->centre.x) <= box->half_size.x && fabs(point.y - box->centre.y) <= box->half_size.y;
}

pixel label_box_nearest(const label_box *box, pixel point)
{
    return (pixel){fmax(box->centre.x - box->half_size.x, fmin(point.x, box->centre.x + box->half_size.x)),
                   fmax(box->centre.y - box->half_size.y, fmin(point.y, box->centre.y + box->half_size.y))};
}
