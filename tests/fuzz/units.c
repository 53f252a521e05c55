/* A value as it is typed in an option, read as every kind of value that there is. */
#include "base/units.h"
#include "energy/green500/timestamp.h"
#include "energy/sweep/value_list.h"
#include "fuzz/harness.h"

#include <math.h>
#include <stdlib.h>

/* What is printed of a quantity can be typed again. */
static void check_quantity(double value, quantity_kind kind)
{
    REQUIRE(isfinite(value) && value >= 0);
    REQUIRE(*units_format_seconds(value).text && *units_format_bytes(value).text);
    bool prefix_is_known = value >= 1 && value < 1e8 && kind != QUANTITY_GHZ && kind != QUANTITY_METRES;
    units_text text = units_format_prefixed(value, 6, units_symbol(kind));
    double again = 0;
    REQUIRE(!prefix_is_known ||
            (accepted(units_parse_quantity(text.text, kind, &again)) && fabs(again - value) <= 1e-5 * value));
}

static void read_numbers(const char *text)
{
    double value = 0;
    int64_t whole = 0;
    REQUIRE(!accepted(units_parse_number(text, &value)) || isfinite(value));
    REQUIRE(!accepted(units_parse_integer(text, 0, INT64_MAX, &whole)) || (whole >= 0 && (double)whole == value));
    REQUIRE(!accepted(units_parse_bytes(text, &value)) || (value > 0 && isfinite(value)));
    REQUIRE(!accepted(units_parse_percentage(text, &value)) || (value > 0 && value <= 1));
    for (quantity_kind kind = QUANTITY_BYTES; kind <= QUANTITY_FLOPS; kind++)
        if (accepted(units_parse_quantity(text, kind, &value)))
            check_quantity(value, kind);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = input_as_text(data, size);
    read_numbers(text);
    value_list list;
    REQUIRE(!accepted(value_list_parse(text, value_parse_cores, 1, &list)) || list.count > 0);
    REQUIRE(!accepted(value_list_parse(text, value_parse_clock, 0.1, &list)) || list.count > 0);
    time_zone zone;
    REQUIRE(!accepted(time_zone_parse(text, &zone)) || isfinite(zone.offset));
    timestamp time;
    if (accepted(timestamp_parse(text, &time)))
        REQUIRE(isfinite(timestamp_in_zone(time, (time_zone){ZONE_LOCAL}).seconds));
    free(text);
    return 0;
}
