#include "energy/sweep/value_list.h"

#include "base/units.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

martlet_status value_parse_cores(const char *text, double *cores)
{
    int64_t count = 0;
    MARTLET_TRY(units_parse_integer(text, 1, INT32_MAX, &count));
    *cores = (double)count;
    return MARTLET_OK;
}

martlet_status value_parse_clock(const char *text, double *ghz)
{
    MARTLET_TRY(units_parse_quantity(text, QUANTITY_GHZ, ghz));
    if (*ghz < 1e-3 || *ghz >= 20)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%g GHz is no processor's clock; write one such as 2.4 or 800MHz", *ghz);
    return MARTLET_OK;
}

void value_list_add(value_list *list, double value)
{
    value = round(value * 1e6) / 1e6;
    for (int i = 0; i < list->count; i++)
        if (list->values[i] == value)
            return;
    if (list->count < LIST_MOST_VALUES)
        list->values[list->count++] = value;
}

static martlet_status add_range(char *item, value_parser parse, double step, value_list *list)
{
    char *ends = strsep(&item, ":");
    const char *first_text = strsep(&ends, "-");
    double first = 0;
    double last = 0;
    MARTLET_TRY(parse(first_text, &first));
    MARTLET_TRY(parse(ends ? ends : first_text, &last));
    if (item)
        MARTLET_TRY(parse(item, &step));
    if (last < first || (item && !ends))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "a range is FIRST-LAST or FIRST-LAST:STEP, and goes up");
    for (int i = 0; first + i * step <= last + 1e-9; i++) {
        int before = list->count;
        value_list_add(list, first + i * step);
        if (before == LIST_MOST_VALUES)
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "more than the limit of %d values", LIST_MOST_VALUES);
        if (before == list->count)
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "%g comes twice; commas separate values, and decimals take a point",
                                first + i * step);
    }
    return MARTLET_OK;
}

martlet_status value_list_parse(const char *text, value_parser parse, double default_step, value_list *list)
{
    list->count = 0;
    do {
        char item[64];
        int length = (int)strcspn(text, ",");
        if (snprintf(item, sizeof item, "%.*s", length, text) >= (int)sizeof item)
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%.40s...\" is too long for a value or a range", text);
        MARTLET_TRY(add_range(item, parse, default_step, list));
        text += length;
    } while (*text++);
    return MARTLET_OK;
}
