/* Kernel Tuner's cache: a row for each configuration that ran. */
#include "energy/import/formats.h"
#include "energy/series.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PARAMETERS = 256 };

static const char clock_parameter[] = "nvml_gr_clock";

/* The values of the parameters that were tuned, other than the clock. */
static json_t *describe_setting(json_t *cache, json_t *entry)
{
    char text[LABEL_BYTES] = "";
    const char *name = NULL;
    json_t *tried = NULL;
    json_object_foreach (json_object_get(cache, "tune_params"), name, tried) {
        if (json_array_size(tried) < 2 || strcmp(name, clock_parameter) == 0)
            continue;
        char *value = json_dumps(json_object_get(entry, name), JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s=%s", *text ? " " : "", name,
                 value ? value : "");
        free(value);
    }
    return json_string_nocheck(text);
}

/* NULL for a configuration that failed, which has a word or 1e20 as its time. */
static json_t *describe_run(json_t *cache, json_t *entry)
{
    double milliseconds = json_number_value(json_object_get(entry, "time"));
    if (milliseconds <= 0 || milliseconds >= 1e20)
        return NULL;
    json_t *run = json_copy(entry);
    json_object_set(run, "time [ms]", json_object_get(entry, "time"));
    json_object_del(run, "time");
    json_object_set_new(run, "setting", describe_setting(cache, entry));
    return run;
}

static const char *first_present(json_t *run, const char *first, const char *second)
{
    return json_object_get(run, first) ? first : second;
}

martlet_status kernel_tuner_to_table(json_t *cache, text_table *table)
{
    if (json_object_size(json_object_get(cache, "tune_params")) > MOST_PARAMETERS)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s: more than the limit of %d parameters", table->path,
                            MOST_PARAMETERS);
    json_t *runs = json_array();
    const char *key = NULL;
    json_t *entry = NULL;
    json_object_foreach (json_object_get(cache, "cache"), key, entry)
        json_array_append_new(runs, describe_run(cache, entry));
    json_t *first = json_array_get(runs, 0);
    table->roles[ROLE_CLOCK] = clock_parameter;
    table->roles[ROLE_TIME] = "time [ms]";
    table->roles[ROLE_SETTING] = "setting";
    table->roles[ROLE_POWER] = first_present(first, "ps_power", "nvml_power");
    if (!json_object_get(first, table->roles[ROLE_POWER]))
        table->roles[ROLE_ENERGY] = first_present(first, "ps_energy", "nvml_energy");
    martlet_status status = json_tabulate(runs, table);
    json_decref(runs);
    return status;
}
