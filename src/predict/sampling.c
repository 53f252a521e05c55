#include "predict/sampling.h"

#include <math.h>

enum { FILLING_PANELS = 2, DRAINING_PANELS = 1, SHORTEST_WINDOW = 6, USUAL_WINDOW = 10, FEWEST_WINDOWS = 4 };

panel_sample sample_choose(int64_t panels, int64_t wanted)
{
    int count = (int)clamp64(wanted / USUAL_WINDOW, FEWEST_WINDOWS, MOST_WINDOWS);
    int64_t length = max64(wanted / count, SHORTEST_WINDOW);
    if (4 * length * count > 3 * panels)
        return (panel_sample){panels, 1, {{0, panels}}};
    panel_sample sample = {panels, count};
    for (int i = 0; i < count; i++) {
        int64_t begin = (panels - length) * i / (count - 1);
        sample.windows[i] = (range){begin, begin + length};
    }
    return sample;
}

/* The panels of a window that run as they would in the whole: once the pipeline is full, and before it drains. */
static range sample_steady_panels(const panel_sample *sample, int window)
{
    range panels = sample->windows[window];
    return (range){panels.begin + (window > 0 ? FILLING_PANELS : 0),
                   panels.end - (window + 1 < sample->count ? DRAINING_PANELS : 0)};
}

/* A window's mean panel. The nodes' energy goes with the square of what remains, so its root is what is interpolated.
 */
typedef struct {
    double centre, excess, root_joules[DRAW_NETWORK], network_watts;
} window_mean;

static window_mean mean_of(const panel_sample *sample, int window, const double *loads, const run_stretch *panels)
{
    range steady = sample_steady_panels(sample, window);
    steady.begin = max64(steady.begin, FILLING_PANELS);
    double count = (double)range_size(steady);
    window_mean mean = {(double)(steady.begin + steady.end - 1) / 2};
    run_stretch sum = {0};
    for (int64_t k = steady.begin; k < steady.end; k++) {
        mean.excess += (panels[k].seconds - loads[k]) / count;
        sum.seconds += panels[k].seconds;
        for (power_draw part = 0; part < DRAW_KINDS; part++)
            sum.joules[part] += panels[k].joules[part];
    }
    for (power_draw part = 0; part < DRAW_NETWORK; part++)
        mean.root_joules[part] = sqrt(sum.joules[part] / count);
    mean.network_watts = sum.joules[DRAW_NETWORK] / sum.seconds;
    return mean;
}

static window_mean between(const window_mean *low, const window_mean *high, double panel)
{
    double along = (panel - low->centre) / (high->centre - low->centre);
    window_mean mean = {panel, low->excess + along * (high->excess - low->excess),
                        .network_watts = low->network_watts + along * (high->network_watts - low->network_watts)};
    for (power_draw part = 0; part < DRAW_NETWORK; part++)
        mean.root_joules[part] = low->root_joules[part] + along * (high->root_joules[part] - low->root_joules[part]);
    return mean;
}

/* The error is what the sum would move by if each inner window in turn were left out, added in quadrature. */
double sample_fill(const panel_sample *sample, const double *loads, run_stretch *panels)
{
    window_mean means[MOST_WINDOWS];
    double variance = 0;
    for (int i = 0; sample->count > 1 && i < sample->count; i++)
        means[i] = mean_of(sample, i, loads, panels);
    for (int i = 1; i < sample->count; i++) {
        for (int64_t k = sample_steady_panels(sample, i - 1).end; k < sample_steady_panels(sample, i).begin; k++) {
            window_mean mean = between(&means[i - 1], &means[i], (double)k);
            double seconds = fmax(loads[k] + mean.excess, 0);
            panels[k] = (run_stretch){seconds,
                                      {pow(mean.root_joules[DRAW_CPU], 2), pow(mean.root_joules[DRAW_ACCELERATOR], 2),
                                       mean.network_watts * seconds}};
        }
        if (i + 1 < sample->count) {
            double miss = between(&means[i - 1], &means[i + 1], means[i].centre).excess - means[i].excess;
            variance += pow(miss * (means[i + 1].centre - means[i - 1].centre) / 2, 2);
        }
    }
    return sqrt(variance);
}
