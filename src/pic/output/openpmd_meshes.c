/* Fields and moments. Arrays are in C order with x varying fastest, so every list of axes runs from z down to x. */
#include "pic/output/mesh_reader.h"
#include "pic/output/openpmd_parts.h"

#include <inttypes.h>

typedef struct {
    const pic_deck *deck;
    mesh_reader reader;
    h5_writer *writer;
    hid_t meshes;
} mesh_output;

/* A field's components follow `field`. A moment's differ in whichever of its axes is EACH. */
enum { EACH = 4, NO_FIELD = -1 };

typedef struct {
    const char *name;
    si_unit unit;
    int field;
    pic_moment moment;
} mesh_record;

static void describe_boundaries(const mesh_output *output)
{
    static const char *const for_fields[] = {"reflecting", "other", "open", "open"};
    static const char *const for_particles[] = {"reflecting", "absorbing", "reinjecting"};
    static const char *const names[] = {"fieldBoundary", "fieldBoundaryParameters", "particleBoundary",
                                        "particleBoundaryParameters"};
    const char *texts[COUNT_OF(names)][FACES];
    int dims = output->deck->dims;
    for (int i = 0; i < 2 * dims; i++) {
        const deck_boundary *wall = &output->deck->walls[2 * (dims - 1 - i / 2) + i % 2];
        const char *const words[] = {for_fields[wall->fields], field_wall_names[wall->fields],
                                     for_particles[wall->particles], particle_wall_names[wall->particles]};
        for (int k = 0; k < COUNT_OF(names); k++)
            texts[k][i] = wall->line ? words[k] : "periodic";
    }
    for (int k = 0; k < COUNT_OF(names); k++)
        h5_set_texts(output->writer, output->meshes, names[k], 2 * dims, texts[k]);
}

static void describe_solver(const mesh_output *output)
{
    const deck_numerics *numerics = &output->deck->numerics;
    h5_writer *writer = output->writer;
    char text[64];
    h5_set_text(writer, output->meshes, "fieldSolver", "Yee");
    h5_set_text(writer, output->meshes, "currentSmoothing", numerics->smoothing ? "Binomial" : "none");
    snprintf(text, sizeof text, "period=1;numPasses=%" PRId64 ";compensator=false", numerics->smoothing);
    if (numerics->smoothing)
        h5_set_text(writer, output->meshes, "currentSmoothingParameters", text);
    h5_set_text(writer, output->meshes, "chargeCorrection", numerics->clean_every ? "Marder" : "none");
    snprintf(text, sizeof text, "period=%" PRId64, numerics->clean_every);
    if (numerics->clean_every)
        h5_set_text(writer, output->meshes, "chargeCorrectionParameters", text);
    describe_boundaries(output);
}

static void describe_mesh(const mesh_output *output, hid_t object, const mesh_record *record)
{
    const pic_deck *deck = output->deck;
    const pic_simulation *simulation = output->reader.simulation;
    h5_writer *writer = output->writer;
    const char *labels[3];
    double spacing[3];
    double offset[3];
    for (int i = 0, axis = deck->dims - 1; axis >= 0; i++, axis--) {
        labels[i] = quantity_names[axis];
        spacing[i] = deck->spacing[axis];
        offset[i] = axis == 0 ? simulation_window_offset(simulation) : 0;
    }
    bool lags =
        record->field == NO_FIELD && (record->moment.momentum != MOMENT_NONE || record->moment.velocity != MOMENT_NONE);
    describe_record(writer, object, &record->unit, lags ? momentum_time_offset(simulation) : 0);
    h5_set_text(writer, object, "geometry", "cartesian");
    h5_set_text(writer, object, "dataOrder", "C");
    h5_set_text(writer, object, "fieldSmoothing", "none");
    h5_set_texts(writer, object, "axisLabels", deck->dims, labels);
    h5_set(writer, object, "gridSpacing", H5T_NATIVE_DOUBLE, deck->dims, spacing);
    h5_set(writer, object, "gridGlobalOffset", H5T_NATIVE_DOUBLE, deck->dims, offset);
    h5_set_number(writer, object, "gridUnitSI", si_length(deck));
}

/* A rank's lines are a run of the file: the end of one plane, some whole ones, and the start of another. */
static void write_lines(const mesh_output *output, hid_t dataset, const float *values)
{
    const int64_t *cells = output->deck->cells;
    int unused = 3 - output->deck->dims;
    for (range left = output->reader.layout.lines; range_size(left) > 0;) {
        int64_t y = left.begin % cells[1];
        int64_t rows = min64(cells[1] - y, range_size(left));
        int64_t planes = rows == cells[1] ? range_size(left) / rows : 1;
        hsize_t start[] = {left.begin / cells[1], y, 0};
        hsize_t shape[] = {planes, rows, cells[0]};
        h5_write(output->writer, dataset, H5T_NATIVE_FLOAT, start + unused, shape + unused, values);
        left.begin += planes * rows;
        values += planes * rows * cells[0];
    }
}

static hid_t write_component(mesh_output *output, hid_t parent, const char *name, const mesh_record *record, int along)
{
    const pic_deck *deck = output->deck;
    hsize_t shape[3];
    double position[3];
    for (int i = 0, axis = deck->dims - 1; axis >= 0; i++, axis--) {
        shape[i] = deck->cells[axis];
        position[i] = record->field == NO_FIELD ? 0 : field_stagger(record->field + along, axis);
    }
    hid_t dataset = h5_dataset(output->writer, parent, name, H5T_NATIVE_FLOAT, deck->dims, shape);
    h5_set(output->writer, dataset, "position", H5T_NATIVE_DOUBLE, deck->dims, position);
    h5_set_number(output->writer, dataset, "unitSI", record->unit.scale);
    pic_moment moment = record->moment;
    moment.momentum = moment.momentum == EACH ? along : moment.momentum;
    moment.velocity = moment.velocity == EACH ? along : moment.velocity;
    write_lines(output, dataset,
                record->field == NO_FIELD ? mesh_read_moment(&output->reader, moment)
                                          : mesh_read_field(&output->reader, record->field + along));
    return dataset;
}

static void write_record(mesh_output *output, mesh_record record)
{
    bool is_of_species = record.field == NO_FIELD && record.moment.species != EVERY_SPECIES;
    char name[2 * SCRIPT_NAME_BYTES];
    snprintf(name, sizeof name, "%s%s", is_of_species ? output->deck->species[record.moment.species].name : "",
             record.name);
    bool is_vector = record.field != NO_FIELD || record.moment.momentum == EACH || record.moment.velocity == EACH;
    hid_t object = is_vector ? h5_group(output->writer, output->meshes, name)
                             : write_component(output, output->meshes, name, &record, 0);
    for (int axis = 0; is_vector && axis < 3; axis++)
        H5Oclose(write_component(output, object, quantity_names[axis], &record, axis));
    describe_mesh(output, object, &record);
    H5Oclose(object);
}

static void write_moments(mesh_output *output, int species)
{
    double density = si_density(output->deck);
    si_unit flux = {density * SI_LIGHT, {-2, 0, -1}};
    si_unit momentum = {flux.scale * SI_MASS, {-2, 1, -1}};
    si_unit pressure = {momentum.scale * SI_LIGHT, {-1, 1, -2}};
    write_record(output, (mesh_record){"_flux", flux, NO_FIELD, {species, MOMENT_NONE, EACH}});
    write_record(output, (mesh_record){"_momentum", momentum, NO_FIELD, {species, EACH, MOMENT_NONE}});
    write_record(output, (mesh_record){"_kinetic", pressure, NO_FIELD, {species, MOMENT_ENERGY, MOMENT_NONE}});
    for (int i = 0; i < 3; i++) {
        for (int j = i; j < 3; j++) {
            char name[16];
            snprintf(name, sizeof name, "_stress_%s%s", quantity_names[i], quantity_names[j]);
            write_record(output, (mesh_record){name, pressure, NO_FIELD, {species, i, j}});
        }
    }
}

static void write_records(mesh_output *output)
{
    const pic_deck *deck = output->deck;
    double b = SI_MASS * deck->units.frequency / SI_CHARGE;
    double n = si_density(deck);
    if (deck->openpmd.fields) {
        write_record(output, (mesh_record){"E", {b * SI_LIGHT, {1, 1, -3, -1}}, FIELD_EX});
        write_record(output, (mesh_record){"B", {b, {0, 1, -2, -1}}, FIELD_BX});
    }
    if (deck->openpmd.currents) {
        write_record(output,
                     (mesh_record){
                         "J", {n * SI_CHARGE * SI_LIGHT, {-2, 0, 0, 1}}, NO_FIELD, {EVERY_SPECIES, MOMENT_NONE, EACH}});
        write_record(
            output,
            (mesh_record){"rho", {n * SI_CHARGE, {-3, 0, 1, 1}}, NO_FIELD, {EVERY_SPECIES, MOMENT_NONE, MOMENT_NONE}});
    }
    for (int i = 0; i < deck->species_count; i++) {
        if (deck->openpmd.densities)
            write_record(output, (mesh_record){"_density", {n, {-3}}, NO_FIELD, {i, MOMENT_NONE, MOMENT_NONE}});
        if (deck->openpmd.moments)
            write_moments(output, i);
    }
}

martlet_status openpmd_write_meshes(pic_simulation *simulation, h5_writer *writer, hid_t meshes)
{
    mesh_output output = {simulation->plan->deck, .writer = writer, meshes};
    describe_solver(&output);
    martlet_status status = mesh_reader_open(simulation, &output.reader);
    if (status == MARTLET_OK)
        write_records(&output);
    mesh_reader_close(&output.reader);
    return status;
}
