/* What the names of units mean. Letter case is free, except where it tells two units apart: mW and MW, Gb and GB. */
#include "base/units.h"

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *name;
    double scale;
    bool is_exact_case;
} unit_name;

static double look_up(const char *unit, const unit_name *names)
{
    for (; names->name; names++)
        if ((names->is_exact_case ? strcmp : strcasecmp)(unit, names->name) == 0)
            return names->scale;
    return 0;
}

/* One of the names, perhaps after a prefix from k to E. */
static double look_up_large(const char *unit, const unit_name *names, bool may_be_binary)
{
    static const char prefixes[] = "KMGTPE";
    const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    if (!prefix)
        return look_up(unit, names);
    bool is_binary = may_be_binary && tolower((unsigned char)unit[1]) == 'i';
    return pow(is_binary ? 1024 : 1000, (double)(prefix - prefixes + 1)) * look_up(unit + 1 + is_binary, names);
}

/* A lone prefix is binary, as in batch systems' --mem=4G. */
static double bytes_in(const char *unit)
{
    if (strlen(unit) == 1 && toupper((unsigned char)*unit) != 'B')
        return look_up_large((char[]){*unit, 'i', 'B', '\0'}, (const unit_name[]){{"B", 1}, {0}}, true);
    return look_up_large(unit, (const unit_name[]){{"B", 1}, {"byte", 1}, {"bytes", 1}, {0}}, true);
}

static double bytes_a_second_in(const char *unit)
{
    static const unit_name names[] = {
        {"B/s", 1, true}, {"B/sec", 1, true}, {"Bps", 1, true},     {"byte/s", 1},        {"bytes/s", 1},
        {"bit/s", 0.125}, {"bits/s", 0.125},  {"b/s", 0.125, true}, {"bps", 0.125, true}, {0}};
    bool case_says_nothing = strchr("mgt", *unit) && strcmp(unit + 1, "b/s") == 0;
    return case_says_nothing ? 0 : look_up_large(unit, names, true);
}

static const unit_name times[] = {{"s", 1},
                                  {"sec", 1},
                                  {"seconds", 1},
                                  {"ms", 1e-3},
                                  {"msec", 1e-3},
                                  {"us", 1e-6},
                                  {"usec", 1e-6},
                                  {"\u00b5s", 1e-6},
                                  {"\u03bcs", 1e-6},
                                  {"ns", 1e-9},
                                  {"nsec", 1e-9},
                                  {"ps", 1e-12},
                                  {"min", 60},
                                  {"h", 3600},
                                  {"secs", 1},
                                  {"second", 1},
                                  {"milliseconds", 1e-3},
                                  {"microseconds", 1e-6},
                                  {"nanoseconds", 1e-9},
                                  {"minutes", 60},
                                  {"hours", 3600},
                                  {0}};
static const unit_name clocks[] = {{"GHz", 1}, {"MHz", 1e-3}, {"kHz", 1e-6}, {"Hz", 1e-9}, {0}};
static const unit_name powers[] = {
    {"W", 1},           {"watt", 1},  {"watts", 1},      {"kW", 1e3},       {"MW", 1e6, true},
    {"mW", 1e-3, true}, {"uW", 1e-6}, {"\u00b5W", 1e-6}, {"\u03bcW", 1e-6}, {0}};
static const unit_name energies[] = {
    {"J", 1},           {"joule", 1}, {"joules", 1},        {"Ws", 1},          {"kJ", 1e3},  {"MJ", 1e6, true},
    {"mJ", 1e-3, true}, {"uJ", 1e-6}, {"\u00b5J", 1e-6},    {"\u03bcJ", 1e-6},  {"nJ", 1e-9}, {"Wh", 3600},
    {"kWh", 3.6e6},     {"GJ", 1e9},  {"MWh", 3.6e9, true}, {"mWh", 3.6, true}, {0}};
static const unit_name lengths[] = {{"m", 1},          {"cm", 1e-2},      {"mm", 1e-3}, {"um", 1e-6},
                                    {"\u00b5m", 1e-6}, {"\u03bcm", 1e-6}, {"nm", 1e-9}, {0}};
static const unit_name flop_rates[] = {{"FLOP/s", 1}, {"FLOPS", 1}, {"F/s", 1}, {0}};

double units_scale(const char *unit, quantity_kind kind)
{
    if (*unit == '\0')
        return 1;
    switch (kind) {
    case QUANTITY_BYTES:
        return bytes_in(unit);
    case QUANTITY_BYTES_A_SECOND:
        return bytes_a_second_in(unit);
    case QUANTITY_SECONDS:
        return look_up(unit, times);
    case QUANTITY_GHZ:
        return look_up(unit, clocks);
    case QUANTITY_WATTS:
        return look_up(unit, powers);
    case QUANTITY_JOULES:
        return look_up(unit, energies);
    case QUANTITY_METRES:
        return look_up(unit, lengths);
    default:
        return look_up_large(unit, flop_rates, false);
    }
}

const char *units_symbol(quantity_kind kind)
{
    static const char *const symbols[] = {"B", "B/s", "s", "GHz", "W", "J", "m", "FLOP/s"};
    return symbols[kind];
}
