/* What the JSON formats share. */
#include "base/record.h"
#include "energy/import/formats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool json_recognises(const char *text)
{
    return text[strspn(text, " \t\r\n")] == '{';
}

/* Kernel Tuner leaves its cache open, after a comma, until the tuning ends. */
static json_t *load_unfinished_cache(const char *text)
{
    int length = (int)strlen(text);
    while (length > 0 && strchr(", \t\r\n", text[length - 1]))
        length--;
    char *closed = NULL;
    if (!strstr(text, "\"tune_params_keys\"") || asprintf(&closed, "%.*s}}", length, text) < 0)
        return NULL;
    json_t *cache = json_loads(closed, 0, NULL);
    free(closed);
    return cache;
}

static martlet_status convert(json_t *root, text_table *table)
{
    if (json_is_array(json_object_get(root, "results")) && json_object_get(root, "format"))
        return record_to_table(root, table);
    if (json_is_object(json_object_get(root, "cache")))
        return kernel_tuner_to_table(root, table);
    return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s: this JSON is neither a Martlet record nor a Kernel Tuner cache",
                        table->path);
}

martlet_status json_read(char *text, text_table *table)
{
    MARTLET_TRY(status_at(table->path, record_check_size(text)));
    json_error_t error;
    json_t *root = json_loads(text, 0, &error);
    if (!root && !(root = load_unfinished_cache(text)))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s:%d: %s", table->path, error.line, error.text);
    martlet_status status = convert(root, table);
    json_decref(root);
    return status;
}

static void add_value(const json_t *value, text_table *table)
{
    if (json_is_number(value))
        table_add_number(table, json_number_value(value));
    else if (json_is_boolean(value))
        table_add_text(table, json_is_true(value) ? "true" : "false");
    else
        table_add_text(table, json_is_string(value) ? json_string_value(value) : "");
}

martlet_status json_tabulate(json_t *objects, text_table *table)
{
    if (json_array_size(objects) == 0)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s: it has no results", table->path);
    json_t *keys = json_object();
    size_t index = 0;
    const char *key = NULL;
    json_t *object = NULL;
    json_t *value = NULL;
    json_array_foreach (objects, index, object)
        json_object_foreach (object, key, value)
            if (!json_is_array(value) && !json_is_object(value))
                json_object_set(keys, key, value);
    table_add_header(table, (const char *[]){NULL});
    json_object_foreach (keys, key, value)
        table_add_text(table, key);
    json_array_foreach (objects, index, object) {
        if (table->fault)
            break;
        table_add_row(table, 0);
        json_object_foreach (keys, key, value)
            add_value(json_object_get(object, key), table);
    }
    json_decref(keys);
    return MARTLET_OK;
}
