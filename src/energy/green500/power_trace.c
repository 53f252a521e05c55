#include "energy/green500/power_trace.h"

#include "base/memory.h"
#include "energy/import/cell.h"
#include "energy/import/formats.h"
#include "energy/median.h"
#include "energy/trace.h"

#include <math.h>
#include <string.h>

static const double largest_reading = 1e18;

typedef struct {
    text_table table;
    const trace_options *options;
    int date, time; /* the date has no column unless it is apart from the time */
    table_column value;
    bool is_unnamed; /* its heading does not say whether it is power or energy */
} trace_reader;

static bool is_about_time(const text_table *table, int column)
{
    const char *heading = table_cell(table, 0, column);
    return strcasestr(heading, "time") || strcasestr(heading, "date") || heading_matches(heading, ROLE_TIME) ||
           strchr(table_cell(table, 1, column), ':');
}

static bool is_clock_alone(const char *cell)
{
    return cell[strspn(cell, "0123456789")] == ':';
}

static bool is_date_alone(const char *cell)
{
    char midnight[64];
    snprintf(midnight, sizeof midnight, "%s 00:00:00", cell);
    bool is_slashed = strchr(cell, '/') != strrchr(cell, '/') && !strchr(cell, ':'); /* and so perhaps ambiguous */
    return timestamp_parse(midnight, &(timestamp){0}) == MARTLET_OK || (is_slashed && cell_is_numeric(cell));
}

static int find_by_first_cell(const text_table *table, bool (*fits)(const char *cell))
{
    for (int column = 0; column < table->rows[0].count; column++)
        if (fits(table_cell(table, 1, column)))
            return column;
    return NO_COLUMN;
}

static martlet_status find_time(trace_reader *reader)
{
    const text_table *table = &reader->table;
    reader->date = NO_COLUMN;
    if (reader->options->columns.names[ROLE_TIME])
        return columns_find_named(table, reader->options->columns.names[ROLE_TIME], &reader->time);
    while (reader->time < table->rows[0].count && !is_about_time(table, reader->time))
        reader->time++;
    if (reader->time == table->rows[0].count)
        return columns_refuse_missing(table, "a time", "time");
    int date = find_by_first_cell(table, is_date_alone);
    int clock = find_by_first_cell(table, is_clock_alone);
    if (date != NO_COLUMN && clock != NO_COLUMN && (reader->time == date || reader->time == clock))
        reader->date = date, reader->time = clock;
    return MARTLET_OK;
}

static bool has_number(const text_table *table, int column)
{
    for (int64_t row = 1; row < table->count; row++)
        if (cell_is_numeric(table_cell(table, row, column)))
            return true;
    return false;
}

static martlet_status find_only_other(trace_reader *reader)
{
    const text_table *table = &reader->table;
    int found = 0;
    for (int column = 0; column < table->rows[0].count; column++)
        if (column != reader->time && column != reader->date && *table_cell(table, 0, column) &&
            !is_about_time(table, column) && has_number(table, column))
            reader->value.index = column, found++;
    reader->is_unnamed = true;
    return found == 1 ? MARTLET_OK : columns_refuse_missing(table, "the power or the energy", "power");
}

/* Energy is preferred, as it serves every level. A unit from the user says which of the two is meant. */
static martlet_status find_value(trace_reader *reader, power_trace *trace)
{
    const trace_options *options = reader->options;
    double unit = 0;
    bool wants_energy = options->unit ? unit_size(options->unit, ROLE_ENERGY, &unit) == MARTLET_OK
                                      : options->columns.names[ROLE_ENERGY] != NULL;
    if (options->unit && !wants_energy && unit_size(options->unit, ROLE_POWER, &unit) != MARTLET_OK)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "--unit: \"%.20s\" is not W, kW, MW, J, kJ, MJ, Wh, kWh or MWh",
                            options->unit);
    bool wants_power = !wants_energy && (options->unit || options->columns.names[ROLE_POWER]);
    reader->value.index = NO_COLUMN;
    if (!wants_power)
        MARTLET_TRY(columns_find(&reader->table, &options->columns, ROLE_ENERGY, &reader->value));
    trace->is_energy = wants_energy || reader->value.index != NO_COLUMN;
    if (!trace->is_energy)
        MARTLET_TRY(columns_find(&reader->table, &options->columns, ROLE_POWER, &reader->value));
    if (reader->value.index == NO_COLUMN)
        MARTLET_TRY(find_only_other(reader));
    reader->value.unit = unit > 0 ? unit : reader->value.unit;
    return MARTLET_OK;
}

static martlet_status read_time(const trace_reader *reader, int64_t row, power_trace *trace, double *seconds)
{
    const char *text = table_cell(&reader->table, row, reader->time);
    char joined[128];
    if (reader->date != NO_COLUMN) {
        snprintf(joined, sizeof joined, "%s %s", table_cell(&reader->table, row, reader->date), text);
        text = joined;
    }
    timestamp time;
    MARTLET_TRY(timestamp_parse(text, &time));
    time = timestamp_in_zone(time, reader->options->zone);
    if (trace->count > 0 && time.has_zone != trace->has_zone)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "only some times have a zone; give that of the rest with --zone");
    trace->has_zone = time.has_zone;
    *seconds = time.seconds;
    return MARTLET_OK;
}

static martlet_status read_rows(const trace_reader *reader, power_trace *trace)
{
    const text_table *table = &reader->table;
    MARTLET_TRY(MEMORY_NEW(trace->readings, table->count));
    column_role role = trace->is_energy ? ROLE_ENERGY : ROLE_POWER;
    bool is_sorted = true;
    for (int64_t row = 1; row < table->count; row++) {
        trace_reading *reading = &trace->readings[trace->count];
        reading->row = row;
        MARTLET_TRY(cell_read(table, row, reader->value.index, role, reader->value.unit > 0 ? reader->value.unit : 1,
                              &reading->value));
        if (isnan(reading->value))
            continue;
        if (reading->value < 0 || reading->value > largest_reading)
            return table_blame(table, row, reader->value.index,
                               MARTLET_FAIL(MARTLET_BAD_INPUT, "%g is out of range; a reading is from 0 to %g",
                                            reading->value, largest_reading));
        MARTLET_TRY(table_blame(table, row, reader->time, read_time(reader, row, trace, &reading->time)));
        is_sorted &= trace->count == 0 || reading[-1].time <= reading->time;
        trace->count++;
    }
    if (trace->count < 2)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s: a trace needs two readings or more", table->path);
    if (!is_sorted)
        qsort(trace->readings, trace->count, sizeof *trace->readings, compare_doubles);
    return MARTLET_OK;
}

static martlet_status check_readings(const trace_reader *reader, power_trace *trace)
{
    const text_table *table = &reader->table;
    int64_t rises = 0;
    for (const trace_reading *reading = trace->readings + 1; reading < trace->readings + trace->count; reading++) {
        if (reading->time == reading[-1].time)
            return table_blame(table, reading->row, reader->time,
                               MARTLET_FAIL(MARTLET_BAD_INPUT, "this time comes twice; a trace has one row for each, "
                                                               "with all its meters summed"));
        if (trace->is_energy && reading->value < reading[-1].value)
            return table_blame(
                table, reading->row, reader->value.index,
                MARTLET_FAIL(MARTLET_BAD_INPUT, "the energy falls; it must be a total since some start"));
        rises += reading->value > reading[-1].value;
    }
    const char *cell = table_cell(table, trace->readings->row, reader->value.index);
    bool has_unit = reader->value.unit > 0 || strpbrk(cell, "JWjw");
    trace->assumes_watts = !has_unit;
    if (!has_unit && (trace->is_energy || (reader->is_unnamed && rises == trace->count - 1)))
        return table_blame(table, 0, reader->value.index,
                           MARTLET_FAIL(MARTLET_BAD_INPUT, "it has no unit; give one, such as --unit kWh or --unit J"));
    return MARTLET_OK;
}

static martlet_status read_text(char *text, trace_reader *reader, power_trace *trace)
{
    trace->is_on_chip = strstr(text, TRACE_TITLE);
    MARTLET_TRY(csv_read(text, &reader->table));
    if (reader->table.count < 2)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s: it has no readings", reader->table.path);
    MARTLET_TRY(find_time(reader));
    MARTLET_TRY(find_value(reader, trace));
    MARTLET_TRY(read_rows(reader, trace));
    return check_readings(reader, trace);
}

martlet_status power_trace_read(const char *path, const trace_options *options, power_trace *trace)
{
    *trace = (power_trace){0};
    trace_reader reader = {{path}, options};
    char *text = NULL;
    martlet_status status = table_read_file(path, &text);
    if (status == MARTLET_OK)
        status = read_text(text, &reader, trace);
    table_destroy(&reader.table);
    free(text);
    return status;
}
