/* The quick look: the energy history, a slice of one field, and each species' phase space. */
#include "base/folder.h"
#include "base/memory.h"
#include "cli/pic_writer.h"
#include "node/message.h"
#include "pic/output/histogram.h"
#include "pic/output/mesh_reader.h"
#include "report/figure.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 380, MOST_COLUMNS = 1200, MOST_ROWS = 600, MOST_POINTS = 20000 };

/* A step below 0 is left out of the name. */
static martlet_status begin_figure(const char *folder, const char *name, int64_t step, char *path,
                                   gnuplot_figure *figure)
{
    snprintf(path, PATH_MAX, "%s/figures", folder);
    MARTLET_TRY(folder_create(path));
    snprintf(path, PATH_MAX, step < 0 ? "%s/figures/%s.png" : "%s/figures/%s_%" PRId64 ".png", folder, name, step);
    MARTLET_TRY(figure_begin(path, WIDTH, HEIGHT, figure));
    fputs("set tics nomirror out\nset format '%g'\n", figure->script);
    return MARTLET_OK;
}

martlet_status pic_draw_history(const pic_deck *deck, const char *folder)
{
    char path[PATH_MAX];
    gnuplot_figure figure;
    MARTLET_TRY(begin_figure(folder, "energy", -1, path, &figure));
    fputs("set datafile separator ','\nset datafile columnheaders\nset border 3\nset key outside right top\nset "
          "logscale y\n"
          "set xlabel 'time (1/ω)'\nset ylabel 'energy'\nset style data lines\nhistory = '../history.csv'\n"
          "field(name) = column('energy_'.name.'x') + column('energy_'.name.'y') + column('energy_'.name.'z')\n"
          "stats history using 'time':'energy_total' nooutput\ntop = STATS_max_y > 0 ? 2 * STATS_max_y : 1\n"
          "set xrange [0:STATS_max_x > 0 ? STATS_max_x : 1]\nset yrange [top / 1e7:top]\n"
          "plot history using 'time':'energy_total' linewidth 2 linecolor 'black' title 'total', \\\n"
          "    '' using 'time':(field('e')) title 'E', '' using 'time':(field('b')) title 'B'",
          figure.script);
    for (const deck_species *species = deck->species; species < deck->species + deck->species_count; species++)
        if (!species->frozen)
            fprintf(figure.script, ", \\\n    '' using 'time':'kinetic_%s' title '%s'", species->name, species->name);
    return figure_finish(&figure);
}

/* Values on a regular grid, with the first axis varying fastest. One with a single row is drawn as a curve. */
typedef struct {
    const char *name, *labels[3];
    double first[2], step[2];
    int64_t points[2];
    bool is_signed;
    double *values;
} picture;

static double picture_coordinate(const picture *image, int axis, int64_t index)
{
    return image->first[axis] + (double)index * image->step[axis];
}

static void write_curve(const picture *image, gnuplot_figure *figure)
{
    figure_add_block(figure, "x, and the value");
    fputs(" with lines linecolor '#1f6fb2'", figure->script);
    for (int64_t i = 0; i < image->points[0]; i++)
        fprintf(figure->data, "%.9g %.4g\n", picture_coordinate(image, 0, i), image->values[i]);
}

/* The coordinates are in the data, since gnuplot makes system calls for each expression at each point. */
static void write_image(const picture *image, double least, gnuplot_figure *figure)
{
    figure_add_block(figure, "the count of columns and each x; then on each line, y and a row of the picture");
    fputs(" nonuniform matrix with image", figure->script);
    fprintf(figure->data, "%" PRId64, image->points[0]);
    for (int64_t i = 0; i < image->points[0]; i++)
        fprintf(figure->data, " %.9g", picture_coordinate(image, 0, i));
    for (int64_t row = 0; row < image->points[1]; row++) {
        fprintf(figure->data, "\n%.9g", picture_coordinate(image, 1, row));
        for (int64_t i = 0; i < image->points[0]; i++)
            fprintf(figure->data, " %.4g", fmax(image->values[row * image->points[0] + i], least));
    }
    fputc('\n', figure->data);
}

static void plot_picture(const picture *image, gnuplot_figure *figure)
{
    double peak = 0;
    for (int64_t i = 0; i < image->points[0] * image->points[1]; i++)
        peak = fmax(peak, fabs(image->values[i]));
    peak = peak > 0 ? peak : 1;
    bool is_curve = image->points[1] == 1;
    fprintf(figure->script, "unset key\nset autoscale fix\nset xlabel '%s'\nset ylabel '%s'\nset cblabel '%s'\n",
            image->labels[0], image->labels[is_curve ? 2 : 1], image->labels[2]);
    fputs(is_curve ? "" : "set rmargin at screen 0.8\n", figure->script);
    if (is_curve)
        fprintf(figure->script, "set yrange [%g:%g]\n", -1.05 * peak, 1.05 * peak);
    else if (image->is_signed)
        fprintf(figure->script, "set palette defined (0 '#1f4f92', 1 'white', 2 '#b1293b')\nset cbrange [%g:%g]\n",
                -peak, peak);
    else
        fprintf(figure->script,
                "set palette defined (0 'white', 1 '#9fc9e8', 2 '#1f6fb2', 3 '#0b1f3a')\nset logscale cb\n"
                "set cbrange [%g:%g]\n",
                peak / 1e5, peak);
    if (is_curve)
        write_curve(image, figure);
    else
        write_image(image, image->is_signed ? -peak : peak / 1e9, figure); /* a logarithm needs more than 0 */
}

static martlet_status draw_picture(const pic_simulation *simulation, const char *folder, const picture *image)
{
    char path[PATH_MAX];
    gnuplot_figure figure;
    if (comm_rank(simulation->plan->comm) != 0)
        return MARTLET_OK;
    MARTLET_TRY(begin_figure(folder, image->name, simulation->step, path, &figure));
    fprintf(figure.script, "set title '%s at t = %.5g'\n", image->name, simulation_time(simulation));
    plot_picture(image, &figure);
    return figure_finish(&figure);
}

/* Unless the deck names one. A series has all that are not zero, as the strongest changes from frame to frame. */
static bool is_drawn(const pic_simulation *simulation, int component)
{
    const deck_figures *figures = &simulation->plan->deck->figures;
    const double *energies = simulation->measures.sums + SUM_FIELD_ENERGY;
    if (figures->component >= 0)
        return component == figures->component;
    if (figures->every > 0)
        return energies[component] > 0;
    int strongest = 0;
    for (int i = 1; i < FIELD_COMPONENTS; i++)
        strongest = energies[i] > energies[strongest] ? i : strongest;
    return component == strongest;
}

/* The middle plane in z, at every so many nodes. */
static void slice_field(mesh_reader *reader, int component, const int64_t skip[2], picture *image)
{
    const int64_t *cells = reader->simulation->plan->deck->cells;
    MPI_Comm comm = reader->simulation->plan->comm;
    const float *line = mesh_read_field(reader, component);
    for (int64_t number = reader->layout.lines.begin; number < reader->layout.lines.end; number++, line += cells[0]) {
        int64_t y = number % cells[1];
        for (int64_t i = 0; number / cells[1] == cells[2] / 2 && y % skip[1] == 0 && i < image->points[0]; i++)
            image->values[y / skip[1] * image->points[0] + i] = line[i * skip[0]];
    }
    MPI_Reduce(comm_rank(comm) == 0 ? MPI_IN_PLACE : image->values, image->values,
               (int)(image->points[0] * image->points[1]), MPI_DOUBLE, MPI_SUM, 0, comm);
}

static martlet_status draw_field(pic_simulation *simulation, const char *folder, int component)
{
    const pic_deck *deck = simulation->plan->deck;
    MPI_Comm comm = simulation->plan->comm;
    picture image = {field_names[component], {"x (c/ω)", "y (c/ω)", field_names[component]}, .is_signed = true};
    int64_t skip[] = {ceil_div(deck->cells[0], deck->dims == 1 ? MOST_POINTS : MOST_COLUMNS),
                      ceil_div(deck->cells[1], MOST_ROWS)};
    for (int axis = 0; axis < 2; axis++) {
        image.points[axis] = ceil_div(deck->cells[axis], skip[axis]);
        image.step[axis] = (double)skip[axis] * deck->spacing[axis];
        image.first[axis] = field_stagger(component, axis) * deck->spacing[axis];
    }
    image.first[0] += simulation_window_offset(simulation);
    mesh_reader reader;
    martlet_status status = mesh_reader_open(simulation, &reader);
    if (status == MARTLET_OK)
        status = message_agree(comm, MEMORY_NEW(image.values, image.points[0] * image.points[1]));
    if (status == MARTLET_OK) {
        slice_field(&reader, component, skip, &image);
        status = message_agree(comm, draw_picture(simulation, folder, &image));
    }
    mesh_reader_close(&reader);
    free(image.values);
    return status;
}

static martlet_status draw_phase_space(const pic_simulation *simulation, const char *folder, int species)
{
    const pic_deck *deck = simulation->plan->deck;
    deck_histogram histogram = {
        .selection = {{.index = species}, .fraction = 1},
        .axis_count = 2,
        .axes = {{QUANTITY_X, 0, deck_length(deck, 0), clamp64(deck->cells[0], 2, 320)}, {QUANTITY_UX, .bins = 160}},
    };
    MARTLET_TRY(histogram_fit_axis(simulation, &histogram, 1));
    char name[2 * SCRIPT_NAME_BYTES];
    snprintf(name, sizeof name, "phase_%s", deck->species[species].name);
    picture image = {name, {"x (c/ω)", "ux", "particles in a bin"}};
    for (int i = 0; i < 2; i++) {
        image.points[i] = histogram.axes[i].bins;
        image.first[i] = histogram_middle(&histogram.axes[i], 0);
        image.step[i] = histogram_middle(&histogram.axes[i], 1) - image.first[i];
    }
    image.first[0] += simulation_window_offset(simulation);
    martlet_status status = histogram_count(simulation, &histogram, &image.values);
    if (status == MARTLET_OK)
        status = message_agree(simulation->plan->comm, draw_picture(simulation, folder, &image));
    free(image.values);
    return status;
}

martlet_status pic_draw_step(pic_simulation *simulation, const char *folder)
{
    const pic_deck *deck = simulation->plan->deck;
    for (int component = 0; component < FIELD_COMPONENTS; component++)
        if (is_drawn(simulation, component))
            MARTLET_TRY(draw_field(simulation, folder, component));
    for (int i = 0; i < deck->species_count; i++)
        if (!deck->species[i].frozen)
            MARTLET_TRY(draw_phase_space(simulation, folder, i));
    return MARTLET_OK;
}
