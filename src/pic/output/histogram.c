#include "pic/output/histogram.h"

#include "base/memory.h"
#include "node/message.h"
#include "pic/output/selection.h"
#include "pic/output/table.h"

#include <inttypes.h>
#include <math.h>

typedef void particle_action(const deck_histogram *histogram, const chosen_particle *particle, double *totals);

static martlet_status for_each_particle(const pic_simulation *simulation, const deck_histogram *histogram,
                                        particle_action *act, double *totals)
{
    particle_basket basket = {0};
    martlet_status status = MARTLET_OK;
    for (int tile = 0; status == MARTLET_OK && tile < range_size(simulation->plan->domain.numbers); tile++) {
        basket.count = 0;
        status = basket_fill(&basket, simulation, &histogram->selection, tile);
        for (int64_t i = 0; i < basket.count; i++)
            act(histogram, &basket.particles[i], totals);
    }
    basket_destroy(&basket);
    return message_agree(simulation->plan->comm, status);
}

static void add_to_bin(const deck_histogram *histogram, const chosen_particle *particle, double *bins)
{
    int64_t bin = 0;
    for (int i = histogram->axis_count - 1; i >= 0; i--) {
        const histogram_axis *axis = &histogram->axes[i];
        double place =
            (particle->values[axis->quantity] - axis->least) / (axis->most - axis->least) * (double)axis->bins;
        if (!(place >= 0 && place < (double)axis->bins))
            return;
        bin = bin * axis->bins + (int64_t)place;
    }
    bins[bin] += particle->number;
}

martlet_status histogram_count(const pic_simulation *simulation, const deck_histogram *histogram, double **bins)
{
    MPI_Comm comm = simulation->plan->comm;
    MARTLET_TRY(message_agree(comm, MEMORY_NEW(*bins, histogram_bins(histogram))));
    MARTLET_TRY(for_each_particle(simulation, histogram, add_to_bin, *bins));
    MPI_Reduce(comm_rank(comm) == 0 ? MPI_IN_PLACE : *bins, *bins, (int)histogram_bins(histogram), MPI_DOUBLE, MPI_SUM,
               0, comm);
    return MARTLET_OK;
}

/* For each axis, the greatest value and the greatest of its negative. */
static void widen(const deck_histogram *histogram, const chosen_particle *particle, double *ends)
{
    for (int i = 0; i < 2 * histogram->axis_count; i++)
        ends[i] = fmax(ends[i], (i % 2 ? -1 : 1) * particle->values[histogram->axes[i / 2].quantity]);
}

martlet_status histogram_fit_axis(const pic_simulation *simulation, deck_histogram *histogram, int axis)
{
    double ends[2][2] = {{-INFINITY, -INFINITY}, {-INFINITY, -INFINITY}};
    MARTLET_TRY(for_each_particle(simulation, histogram, widen, (double *)ends));
    MPI_Allreduce(MPI_IN_PLACE, ends[axis], 2, MPI_DOUBLE, MPI_MAX, simulation->plan->comm);
    double most = isfinite(ends[axis][0]) ? ends[axis][0] : 0;
    double least = isfinite(ends[axis][1]) ? -ends[axis][1] : 0;
    double margin = most > least ? (most - least) / 20 : fmax(fabs(most), 1);
    histogram->axes[axis].least = least - margin;
    histogram->axes[axis].most = most + margin;
    return MARTLET_OK;
}

static void write_header(FILE *file, const void *subject)
{
    const deck_histogram *histogram = subject;
    fputs("step,time", file);
    for (int i = 0; i < histogram->axis_count; i++)
        fprintf(file, ",%s", quantity_names[histogram->axes[i].quantity]);
    fputs(",number\n", file);
}

martlet_status histogram_open(const deck_histogram *histogram, const char *folder, int64_t first_step,
                              output_file *table)
{
    char stem[2 * SCRIPT_NAME_BYTES];
    snprintf(stem, sizeof stem, "histogram_%s", histogram->name);
    return table_open((table_request){folder, stem, write_header, histogram, first_step}, table);
}

martlet_status histogram_write(const pic_simulation *simulation, const deck_histogram *histogram, const double *bins,
                               output_file *table)
{
    const histogram_axis *axes = histogram->axes;
    for (int64_t bin = 0; bin < histogram_bins(histogram); bin++) {
        fprintf(table->file, "%" PRId64 ",%.10g,%.8g", simulation->step, simulation_time(simulation),
                histogram_middle(&axes[0], bin % axes[0].bins));
        if (histogram->axis_count > 1)
            fprintf(table->file, ",%.8g", histogram_middle(&axes[1], bin / axes[0].bins));
        fprintf(table->file, ",%.8g\n", bins[bin]);
    }
    return output_file_commit(table);
}
