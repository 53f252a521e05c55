#include "report/zplot_frame.h"

#include "base/arith.h"

#include <math.h>
#include <stdio.h>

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
    double margin = fmax(0.15 * (values.most - values.least), 0.02 * values.most);
    double least = values.least > 0.67 * values.most ? values.least - margin : 0;
    return (z_span){least / unit, (values.most + 0.12 * (values.most - least)) / unit};
}

z_frame frame_around(const z_plot *plot)
{
    const z_span empty = {INFINITY, -INFINITY};
    z_frame frame = {.ghz = empty, .watts = empty, .edp = empty};
    z_span rates = empty;
    z_span energies = empty;
    for (const z_series *series = plot->series; series < plot->series + plot->series_count; series++) {
        for (const z_point *run = series->runs.points; run < series->runs.points + series->runs.count; run++) {
            widen(&rates, 1 / run->seconds);
            widen(&energies, run->joules);
            widen(&frame.watts, run->joules / run->seconds);
            widen(&frame.edp, run->joules * run->seconds);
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
    return frame;
}

pixel frame_pixel(const z_frame *frame, const z_point *point)
{
    return (pixel){PLOT_WIDTH * (frame_x(frame, point) - frame->x.least) / (frame->x.most - frame->x.least),
                   PLOT_HEIGHT * (frame_y(frame, point) - frame->y.least) / (frame->y.most - frame->y.least)};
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
    snprintf(line->text, sizeof line->text, "%.3g %s%s", value / size, prefix, is_power ? "W" : "J\u00b7s");
    return first < last;
}

/* To the nearest multiple of 1, 2 or 5 times a power of ten that is no coarser than `step`. */
static double round_to_step(double value, double step)
{
    double power = pow(10, floor(log10(step)));
    double unit = power * (step >= 5 * power ? 5 : step >= 2 * power ? 2 : 1);
    return unit * round(value / unit);
}

int frame_iso_lines(const z_frame *frame, iso_kind kind, iso_line lines[MOST_ISO_LINES])
{
    z_span span = kind == ISO_POWER ? frame->watts : frame->edp;
    if (kind == ISO_EDP) /* steeper rays would only hug the axis */
        span.most = fmin(span.most, 40 * span.least);
    const int wanted = MOST_ISO_LINES - 1;
    double ratio = fmax(pow(span.most / span.least, 1.0 / (wanted - 1)), 1.03);
    double previous = 0;
    int count = 0;
    for (int i = 0; i < wanted; i++) {
        double exact = sqrt(span.least * span.most) * pow(ratio, i - (wanted - 1) / 2.0);
        double value = round_to_step(exact, exact * fmin(0.7 * (ratio - 1), 0.6));
        if (value > previous && sample_line(frame, kind, value, &lines[count]))
            count++;
        previous = value;
    }
    return count;
}
