#include "energy/import/import.h"

#include "base/arith.h"
#include "base/memory.h"
#include "energy/import/cell.h"
#include "energy/import/formats.h"
#include "energy/import/runs.h"
#include "energy/median.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

martlet_status import_add_condition(import_options *options, const char *condition)
{
    if (*condition == '=' || !strchr(condition, '='))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%.40s\" is not of the form NAME=VALUE", condition);
    if (options->condition_count == MOST_CONDITIONS)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "given more than the limit of %d times", MOST_CONDITIONS);
    options->conditions[options->condition_count++] = condition;
    return MARTLET_OK;
}

static martlet_status tabulate(char *text, text_table *table)
{
    static const struct {
        bool (*recognises)(const char *text);
        martlet_status (*read)(char *text, text_table *table);
    } formats[] = {
        {json_recognises, json_read},
        {likwid_recognises, likwid_read},
        {perf_stat_recognises, perf_stat_read},
        {sacct_recognises, sacct_read},
    };
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].recognises(text))
            return formats[i].read(text, table);
    return csv_read(text, table);
}

typedef struct {
    int columns[MOST_CONDITIONS];
    const char *values[MOST_CONDITIONS];
    int count;
} row_filter;

/* As text, or as numbers, so that 2 is also 2,0. */
static bool cell_equals(const text_table *table, int64_t row, int column, const char *value)
{
    char *end = NULL;
    double wanted = strtod(value, &end);
    double found = 0;
    return strcasecmp(table_cell(table, row, column), value) == 0 ||
           (end != value && !*end && cell_read(table, row, column, ROLE_CORES, 1, &found) == MARTLET_OK &&
            found == wanted);
}

static bool passes(const text_table *table, int64_t row, const void *context)
{
    const row_filter *filter = context;
    for (int i = 0; i < filter->count && row > 0; i++) {
        bool is_met = false;
        for (int k = 0; k < filter->count && !is_met; k++)
            is_met = filter->columns[k] == filter->columns[i] &&
                     cell_equals(table, row, filter->columns[k], filter->values[k]);
        if (!is_met)
            return false;
    }
    return true;
}

static martlet_status apply_conditions(const import_options *options, text_table *table)
{
    row_filter filter = {.count = options->condition_count};
    for (int i = 0; i < filter.count; i++) {
        char name[LABEL_BYTES];
        int length = (int)strcspn(options->conditions[i], "=");
        snprintf(name, sizeof name, "%.*s", length, options->conditions[i]);
        MARTLET_TRY(columns_find_named(table, name, &filter.columns[i]));
        filter.values[i] = options->conditions[i] + length + 1;
    }
    table_keep_rows(table, passes, &filter);
    if (filter.count > 0 && table->count == 1)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s: no row meets the conditions of --where", table->path);
    return MARTLET_OK;
}

static martlet_status read_text(char *text, const import_options *options, int file, text_table *table, run_list *list)
{
    MARTLET_TRY(tabulate(text, table));
    MARTLET_TRY(table_check_whole(table));
    MARTLET_TRY(apply_conditions(options, table));
    return runs_read(table, &options->columns, file, list);
}

static martlet_status read_file(const char *path, const import_options *options, int file, run_list *list)
{
    char *text = NULL;
    text_table table = {.path = path};
    martlet_status status = table_read_file(path, &text);
    if (status == MARTLET_OK)
        status = read_text(text, options, file, &table, list);
    table_destroy(&table);
    free(text);
    return status;
}

/* The list is sorted. */
static bool files_overlap(const run_list *list)
{
    for (int64_t i = 1; i < list->count; i++)
        if (list->runs[i - 1].file != list->runs[i].file && runs_compare(&list->runs[i - 1], &list->runs[i]) == 0)
            return true;
    return false;
}

/* The file's name less its extension, unless another file has that too. */
static void name_after_file(const char *const *paths, int count, imported_run *run)
{
    const char *name = basename(paths[run->file]);
    const char *extension = strrchr(name, '.');
    size_t length = extension && extension > name ? (size_t)(extension - name) : strlen(name);
    for (int other = 0; other < count; other++) {
        const char *rival = basename(paths[other]);
        if (other != run->file && strncmp(rival, name, length) == 0 && strchr(".", rival[length])) {
            name = paths[run->file], length = strlen(name);
            break;
        }
    }
    char label[2 * LABEL_BYTES];
    snprintf(label, sizeof label, "%.*s%s%s", (int)length, name, *run->series ? ": " : "", run->series);
    label_set(run->series, label);
}

static operating_point merge_repeats(const imported_run *runs, int count, double *scratch)
{
    operating_point point = runs->point;
    point.runs = count;
    for (int i = 0; i < count; i++)
        scratch[i] = runs[i].point.seconds;
    point.seconds = median(scratch, count);
    for (int i = 0; i < count; i++)
        scratch[i] = runs[i].point.joules;
    point.joules = median(scratch, count);
    point.spread = (scratch[count - 1] - scratch[0]) / point.joules;
    return point;
}

static int compare_places(const void *a, const void *b)
{
    const imported_run *left = a;
    const imported_run *right = b;
    int order = runs_compare_but_for_setting(left, right);
    order = order != 0 ? order : left->file - right->file;
    return order != 0 ? order : (left->row > right->row) - (left->row < right->row);
}

/* Leaves one run for each point. Settings keep the order of their first rows, since 500 ns comes before 5 us. */
static void merge_all_repeats(run_list *list, double *scratch)
{
    int64_t kept = 0;
    for (int64_t first = 0, end = 0; first < list->count; first = end) {
        imported_run merged = list->runs[first];
        for (; end < list->count && runs_compare(&merged, &list->runs[end]) == 0; end++)
            merged.row = min64(merged.row, list->runs[end].row);
        merged.point = merge_repeats(&list->runs[first], (int)(end - first), scratch);
        list->runs[kept++] = merged;
    }
    list->count = kept;
    qsort(list->runs, list->count, sizeof *list->runs, compare_places);
}

static martlet_status group(run_list *list, double *scratch, energy_study *study)
{
    merge_all_repeats(list, scratch);
    MARTLET_TRY(MEMORY_NEW(study->points, list->count));
    operating_point *next = study->points;
    energy_series *series = NULL;
    for (const imported_run *run = list->runs; run < list->runs + list->count; run++) {
        if (!series || strcmp(series->name, run->series) != 0 || series->origin != run->origin) {
            if (study->count == MOST_SERIES)
                return MARTLET_FAIL(MARTLET_BAD_INPUT, "more than the limit of %d series; keep some with --where",
                                    MOST_SERIES);
            series = &study->series[study->count++];
            *series = (energy_series){.origin = run->origin, .points = next};
            memcpy(series->name, run->series, LABEL_BYTES);
        }
        *next++ = run->point;
        series->count++;
    }
    return MARTLET_OK;
}

static martlet_status read_files(const char *const *paths, int count, const import_options *options, run_list *list)
{
    for (int file = 0; file < count; file++)
        MARTLET_TRY(read_file(paths[file], options, file, list));
    if (list->count == 0)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "name a file of runs; --help shows the usage");
    qsort(list->runs, list->count, sizeof *list->runs, runs_compare);
    if (!files_overlap(list))
        return MARTLET_OK;
    for (int64_t i = 0; i < list->count; i++)
        name_after_file(paths, count, &list->runs[i]);
    qsort(list->runs, list->count, sizeof *list->runs, runs_compare);
    return MARTLET_OK;
}

martlet_status study_import(const char *const *paths, int count, const import_options *options, energy_study *study)
{
    *study = (energy_study){0};
    run_list list = {.allows_no_energy = options->allows_no_energy};
    double *scratch = NULL;
    martlet_status status = read_files(paths, count, options, &list);
    if (status == MARTLET_OK)
        status = MEMORY_NEW(scratch, list.count);
    if (status == MARTLET_OK)
        status = group(&list, scratch, study);
    study->incomplete = list.incomplete;
    free(scratch);
    free(list.runs);
    return status;
}

void study_destroy(energy_study *study)
{
    free(study->points);
    study->points = NULL;
}
