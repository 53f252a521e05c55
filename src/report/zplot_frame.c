#include "report/zplot_frame.h"

#include "base/arith.h"

#include <math.h>
#include <stdio.h>

enum { FEWEST_MAGNIFIED_RUNS = 4, LEAST_MAGNIFICATION = 6 };

static const z_span empty = {INFINITY, -INFINITY};

static void widen(z_span *span, double value)
{
    *span = (z_span){fmin(span->least, value), fmax(span->most, value)};
}

/* The SI prefix that leaves a value from 1 up to 1000, and its size. */
static const char *prefix_for(double value, double *size)
{
    static const char *const prefixes[] = {"p", "n", "\u00b5", "m", "", "k", "M", "G", "T", "P", "E"};
    int64_t index = clamp64((int64_t)floor(log10(value) / 3 + 1e-9) + 4, 0, COUNT_OF(prefixes) - 1);
    *size = pow(1000, (double)index - 4);
    return prefixes[index];
}

/* An axis starts at 0, where the rays meet, unless that would crowd the runs into its last third. */
static z_span axis_over(z_span values, double unit)
{
    double margin = fmax(0.15 * (values.most - values.least), 0.002 * values.most);
    if (values.least > 0.67 * values.most && values.least < values.most)
        return (z_span){(values.least - margin) / unit, (values.most + margin) / unit};
    return (z_span){0, 1.12 * values.most / unit};
}

/* Gives how many runs are inside. */
static int find_iso_spans(const z_plot *plot, z_frame *frame)
{
    int inside = 0;
    frame->watts = frame->edp = empty;
    for (const z_series *series = plot->series; series < plot->series + plot->series_count; series++) {
        for (const z_point *run = series->runs.points; run < series->runs.points + series->runs.count; run++) {
            if (!frame_holds(frame, run))
                continue;
            widen(&frame->watts, run->joules / run->seconds);
            widen(&frame->edp, run->joules * run->seconds);
            inside++;
        }
    }
    return inside;
}

z_frame frame_around(const z_plot *plot)
{
    z_frame frame = {{PLOT_WIDTH, PLOT_HEIGHT}, .ghz = empty};
    z_span rates = empty;
    z_span energies = empty;
    for (const z_series *series = plot->series; series < plot->series + plot->series_count; series++) {
        for (const z_point *run = series->runs.points; run < series->runs.points + series->runs.count; run++) {
            widen(&rates, 1 / run->seconds);
            widen(&energies, run->joules);
            widen(&frame.ghz, run->ghz > 0 ? run->ghz : NAN);
        }
    }
    for (int i = 0; i < plot->mark_count; i++) {
        widen(&rates, 1 / plot->marks[i].seconds);
        widen(&energies, plot->marks[i].joules);
    }
    static const char *const time_names[] = {"second", "minute", "hour"};
    int unit = (rates.most < 1) + (rates.most < 1.0 / 60);
    frame.time_name = time_names[unit];
    frame.seconds_unit = pow(60, unit);
    frame.energy_prefix = prefix_for(energies.most / 3, &frame.joules_unit);
    frame.x = axis_over(rates, 1 / frame.seconds_unit);
    frame.y = axis_over(energies, frame.joules_unit);
    find_iso_spans(plot, &frame);
    return frame;
}

/* The room above and below is for the marks' labels. */
bool frame_magnify_marks(const z_plot *plot, const z_frame *whole, z_frame *zoom)
{
    z_span x = empty;
    z_span y = empty;
    for (int i = 0; i < plot->mark_count; i++) {
        widen(&x, frame_x(whole, &plot->marks[i]));
        widen(&y, frame_y(whole, &plot->marks[i]));
    }
    double width = fmax(x.most - x.least, 0.08 * (whole->x.most - whole->x.least));
    double height = fmax(y.most - y.least, 0.1 * y.least);
    *zoom = *whole;
    zoom->x = (z_span){fmax(x.least - 0.8 * width, whole->x.least), fmin(x.most + 0.25 * width, whole->x.most)};
    zoom->y = (z_span){fmax(y.least - 0.55 * height, whole->y.least), y.least + 1.8 * height};
    double factor = (whole->y.most - whole->y.least) / (zoom->y.most - zoom->y.least);
    return plot->mark_count > 0 && find_iso_spans(plot, zoom) >= FEWEST_MAGNIFIED_RUNS && factor >= LEAST_MAGNIFICATION;
}

bool frame_holds(const z_frame *frame, const z_point *point)
{
    double x = frame_x(frame, point);
    double y = frame_y(frame, point);
    return x >= frame->x.least && x <= frame->x.most && y >= frame->y.least && y <= frame->y.most;
}

pixel frame_pixel(const z_frame *frame, const z_point *point)
{
    return (pixel){frame->size.x * (frame_x(frame, point) - frame->x.least) / (frame->x.most - frame->x.least),
                   frame->size.y * (frame_y(frame, point) - frame->y.least) / (frame->y.most - frame->y.least)};
}

/* In the plot's units, power is x y and the energy-delay product is y / x. False if the line misses the plot. */
static bool sample_line(const z_frame *frame, iso_kind kind, double value, iso_line *line)
{
    bool is_power = kind == ISO_POWER;
    double constant = value / frame->joules_unit * (is_power ? frame->seconds_unit : 1 / frame->seconds_unit);
    double first = fmax(frame->x.least, is_power ? constant / frame->y.most : frame->y.least / constant);
    double last = fmin(frame->x.most, is_power ? constant / frame->y.least : frame->y.most / constant);
    for (int i = 0; i < ISO_SAMPLES; i++) {
        double along = (double)i / (ISO_SAMPLES - 1);
        double x = is_power ? first * pow(last / first, along) : fmax(last - (last - first) * along, 1e-9 * last);
        double y = is_power ? constant / x : constant * x;
        line->samples[i] = (z_point){.seconds = frame->seconds_unit / x, .joules = y * frame->joules_unit};
    }
    double size = 1;
    const char *prefix = prefix_for(value, &size);
    snprintf(line->text, sizeof line->text, "%.5g %s%s", value / size, prefix, is_power ? "W" : "J\u00b7s");
    return first < last;
}

/* The largest of 1, 2 or 5 times a power of ten that is no coarser. */
static double round_step(double step)
{
    double power = pow(10, floor(log10(step)));
    return power * (step >= 5 * power ? 5 : step >= 2 * power ? 2 : 1);
}

double span_tic_step(z_span span)
{
    return round_step((span.most - span.least) / 3);
}

int frame_iso_lines(const z_frame *frame, iso_kind kind, iso_line lines[MOST_ISO_LINES])
{
    z_span span = kind == ISO_POWER ? frame->watts : frame->edp;
    if (kind == ISO_EDP) /* steeper rays would only hug the axis */
        span.most = fmin(span.most, 40 * span.least);
    int wanted = frame->size.x < PLOT_WIDTH ? MOST_ISO_LINES / 2 : MOST_ISO_LINES;
    double closest = 1 + 0.5 * fmin(1 - frame->x.least / frame->x.most, 1 - frame->y.least / frame->y.most);
    double ratio = fmax(pow(span.most / span.least, 1.0 / (MOST_ISO_LINES - 1)), closest);
    double previous = 0;
    int count = 0;
    for (int i = 0; i < wanted; i++) {
        double exact = sqrt(span.least * span.most) * pow(ratio, i - (wanted - 1) / 2.0);
        double step = round_step(exact * fmin(0.7 * (ratio - 1), 0.6));
        double value = step * round(exact / step);
        if (value > previous && sample_line(frame, kind, value, &lines[count]))
            count++;
        previous = value;
    }
    return count;
}
