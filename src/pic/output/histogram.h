/* Histograms of particles. The first two calls are collective, and need a settled simulation. */
#ifndef MARTLET_PIC_OUTPUT_HISTOGRAM_H
#define MARTLET_PIC_OUTPUT_HISTOGRAM_H

#include "base/output_file.h"
#include "pic/simulation.h"

/* The real particles in each bin, with the first axis varying fastest. They are whole on the root. Free them always. */
martlet_status histogram_count(const pic_simulation *simulation, const deck_histogram *histogram, double **bins);

/* Sets the ends of one of its axes, so that it holds all of the selection. */
martlet_status histogram_fit_axis(const pic_simulation *simulation, deck_histogram *histogram, int axis);

static inline int64_t histogram_bins(const deck_histogram *histogram)
{
    return histogram->axes[0].bins * (histogram->axis_count > 1 ? histogram->axes[1].bins : 1);
}

static inline double histogram_middle(const histogram_axis *axis, int64_t bin)
{
    return axis->least + (axis->most - axis->least) * ((double)bin + 0.5) / (double)axis->bins;
}

/* histogram_NAME.csv */
martlet_status histogram_open(const deck_histogram *histogram, const char *folder, int64_t first_step,
                              output_file *table);
martlet_status histogram_write(const pic_simulation *simulation, const deck_histogram *histogram, const double *bins,
                               output_file *table);

#endif
