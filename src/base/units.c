#include "base/units.h"

#include "base/arith.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

/* Reads a leading decimal number, and returns what follows it past any spaces; NULL if there is no number. */
static const char *split_number(const char *text, double *value)
{
    text += strspn(text, " ");
    char *end = NULL;
    *value = strtod(text, &end);
    bool decimal = strspn(text, DIGITS "+-.eE") >= (size_t)(end - text); /* strtod also takes hex, inf and nan */
    return end != text && decimal && isfinite(*value) ? end + strspn(end, " ") : NULL;
}

martlet_status units_parse_number(const char *text, double *value)
{
    const char *rest = split_number(text, value);
    if (rest && *rest == '\0')
        return MARTLET_OK;
    if (rest && *rest == ',')
        return MARTLET_FAIL(MARTLET_BAD_INPUT,
                            "\"%.40s\" has a comma; write numbers like 10000 or 16.5, with spaces between them", text);
    return MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%.40s\" is not a number", text);
}

static bool point_may_group_thousands(const char *text)
{
    const char *point = strchr(text, '.');
    return point && strspn(point + 1, DIGITS) == 3 && !strpbrk(point, "eE");
}

martlet_status units_parse_integer(const char *text, int64_t least, int64_t most, int64_t *value)
{
    double number = 0;
    MARTLET_TRY(units_parse_number(text, &number));
    if (point_may_group_thousands(text))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%.40s\" is ambiguous; write a whole number with no separator", text);
    if (number != floor(number) || number < (double)least || number > (double)most)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%.40s\" is not a whole number from %" PRId64 " to %" PRId64, text,
                            least, most);
    *value = (int64_t)number;
    return MARTLET_OK;
}

/* The bytes in a unit, or 0 if it is none. A lone prefix is binary, as in batch systems' --mem=4G. */
static double bytes_in_unit(const char *unit)
{
    if (*unit == '\0' || strcasecmp(unit, "B") == 0)
        return 1;
    static const char prefixes[] = "KMGTP";
    for (int i = 0; prefixes[i]; i++) {
        if (strncasecmp(unit, &prefixes[i], 1) != 0)
            continue;
        if (strcasecmp(unit + 1, "B") == 0)
            return pow(1000, i + 1);
        if (unit[1] == '\0' || strcasecmp(unit + 1, "iB") == 0)
            return pow(1024, i + 1);
    }
    return 0;
}

martlet_status units_parse_bytes(const char *text, double *bytes)
{
    const char *unit = split_number(text, bytes);
    *bytes *= unit ? bytes_in_unit(unit) : 0;
    if (*bytes > 0 && isfinite(*bytes))
        return MARTLET_OK;
    return MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%.40s\" is not a size such as 500MB or 1.5GiB", text);
}

martlet_status units_parse_percentage(const char *text, double *fraction)
{
    const char *unit = split_number(text, fraction);
    *fraction /= 100;
    if (unit && strcmp(unit, "%") == 0 && *fraction > 0 && *fraction <= 1)
        return MARTLET_OK;
    return MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%.40s\" is not a percentage above 0%% and up to 100%%", text);
}

units_text units_format_bytes(double bytes)
{
    static const char *const names[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    int unit = 0;
    for (; bytes >= 999.5 && unit + 1 < COUNT_OF(names); unit++)
        bytes /= 1024;
    units_text formatted;
    snprintf(formatted.text, sizeof formatted.text, "%.3g %s", bytes, names[unit]);
    return formatted;
}

units_text units_format_seconds(double seconds)
{
    units_text formatted;
    double whole = round(seconds);
    if (seconds < 10)
        snprintf(formatted.text, sizeof formatted.text, "%.2g s", seconds);
    else if (whole < 120)
        snprintf(formatted.text, sizeof formatted.text, "%.0f s", whole);
    else if (whole < 7200)
        snprintf(formatted.text, sizeof formatted.text, "%.0f min %.0f s", floor(whole / 60), fmod(whole, 60));
    else
        snprintf(formatted.text, sizeof formatted.text, "%.1f h", whole / 3600);
    return formatted;
}
