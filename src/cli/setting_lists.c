#include "cli/setting_lists.h"

#include "base/memory.h"
#include "base/record.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *first_value(const char *setting)
{
    return strchr(setting, '=') + 1;
}

/* NULL after the last. */
static const char *next_value(const char *value)
{
    const char *comma = strchr(value, ',');
    return comma ? comma + 1 : NULL;
}

/* In 1,5us the 1 could be a second, a microsecond, or the start of one and a half; and 10,000 could be one number. */
static martlet_status measure_list(const char *setting, int *length)
{
    bool has_bare = false;
    bool has_unit = false;
    bool has_padded = false;
    for (const char *value = first_value(setting); value; value = next_value(value), ++*length) {
        char *end = NULL;
        double number = strtod(value, &end);
        bool is_bare = strspn(end, " ") == strcspn(end, ",");
        if (end == value && is_bare && strchr(setting, ','))
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "--set %.80s: the list has an empty value", setting);
        has_bare |= is_bare && number != 0;
        has_unit |= !is_bare && end != value;
        has_padded |= *length > 0 && value[0] == '0' && isdigit((unsigned char)value[1]);
    }
    if (has_padded || (has_bare && has_unit))
        return MARTLET_FAIL(MARTLET_BAD_INPUT,
                            "--set %.80s is ambiguous: commas divide a list, so give each value its unit, "
                            "and write numbers as 1.5 and 10000",
                            setting);
    return MARTLET_OK;
}

static bool is_overridden(const setting_lists *lists, int index)
{
    size_t length = (size_t)(first_value(lists->given[index]) - lists->given[index]);
    for (int later = index + 1; later < lists->count; later++)
        if (strncmp(lists->given[index], lists->given[later], length) == 0)
            return true;
    return false;
}

martlet_status setting_lists_open(const script_input *input, setting_lists *lists)
{
    *lists = (setting_lists){1, input->source.setting_count};
    memcpy(lists->given, input->settings, sizeof lists->given);
    for (int i = 0; i < lists->count; i++) {
        if (is_overridden(lists, i))
            continue;
        MARTLET_TRY(measure_list(lists->given[i], &lists->lengths[i]));
        MARTLET_TRY(MEMORY_NEW(lists->chosen[i], (int64_t)strlen(lists->given[i]) + 1));
        if ((int64_t)lists->points * lists->lengths[i] > MOST_SWEEP_POINTS)
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "--set: the lists make more than the limit of %d runs",
                                MOST_SWEEP_POINTS);
        lists->points *= lists->lengths[i];
    }
    return MARTLET_OK;
}

void setting_lists_close(setting_lists *lists, script_input *input)
{
    memcpy(input->settings, lists->given, sizeof lists->given);
    for (int i = 0; i < lists->count; i++)
        free(lists->chosen[i]);
}

static void choose_value(const char *setting, int choice, char *chosen)
{
    const char *value = first_value(setting);
    int name_length = (int)(value - setting);
    for (; choice > 0; choice--)
        value = next_value(value);
    value += strspn(value, " ");
    int length = (int)strcspn(value, ",");
    while (length > 0 && value[length - 1] == ' ')
        length--;
    sprintf(chosen, "%.*s%.*s", name_length, setting, length, value);
}

void setting_lists_choose(setting_lists *lists, int point, script_input *input)
{
    *lists->label = '\0';
    for (int i = 0, stride = lists->points; i < lists->count; i++) {
        if (lists->lengths[i] < 2)
            continue;
        stride /= lists->lengths[i];
        choose_value(lists->given[i], point / stride % lists->lengths[i], lists->chosen[i]);
        input->settings[i] = lists->chosen[i];
        size_t used = strlen(lists->label);
        snprintf(lists->label + used, sizeof lists->label - used, "%s%s", used ? " " : "", lists->chosen[i]);
        lists->first_length = used ? lists->first_length : (int)strlen(lists->label);
    }
}

json_t *setting_lists_values(const setting_lists *lists)
{
    json_t *values = json_object();
    for (int i = 0; i < lists->count; i++) {
        if (lists->lengths[i] < 2)
            continue;
        const char *value = first_value(lists->chosen[i]);
        json_object_setn_new(values, lists->chosen[i], (size_t)(value - 1 - lists->chosen[i]), record_text(value));
    }
    return values;
}

json_t *setting_lists_json(const setting_lists *lists)
{
    if (lists->points == 1)
        return json_object();
    char first[sizeof lists->label];
    snprintf(first, sizeof first, "%.*s", lists->first_length, lists->label);
    json_t *keys = RECORD_OBJECT({"set", setting_lists_values(lists)}, {"setting", record_text(first)});
    if (lists->label[lists->first_length])
        json_object_set_new(keys, "series", record_text(lists->label + lists->first_length + 1));
    return keys;
}
