#include "energy/import/heading.h"

#include "base/units.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Lists of words have a space on each side of each. */
static const struct {
    const char *name;
    const char *words; /* run together, where a name has several */
    const char *units; /* for messages */
} roles[ROLE_COUNT] = {
    {"cores",
     " cores core ncores corecount threads thread nthreads threadcount cpus ncpus procs nprocs processes ranks np ",
     "none"},
    {"clock",
     " clock clocks clk frequency freq cpufreq clockspeed clockrate clockfrequency corefrequency corefreq coreclock f ",
     "GHz, MHz, kHz or Hz"},
    {"time", " time runtime walltime wallclock wallclocktime elapsed duration t tts ", "s, ms, us, ns, min or h"},
    {"energy", " energy e ets ", "J, mJ, uJ, kJ, MJ, Wh or kWh"},
    {"power", " power ", "W, mW, uW, kW or MW"},
    {"series", " series version variant label code codeversion "},
    {"setting", " setting powerlimit powercap configuration config "},
    {"repeat", " repeat repetition rep run trial iteration "},
    {"origin", " energyorigin "},
};

static const char fillers[] = " total avg average mean median num number of in to solution cpu active omp used ";

/* A column with one of these is about a quantity, but is not that quantity. */
static const char qualifiers[] = " limit cap idle std stddev stdev sd dev err error min max uncore mem memory dram "
                                 "delay product efficiency start end stamp origin ";

enum { MOST_WORDS = 12, WORD_BYTES = 32 };

typedef struct {
    char words[MOST_WORDS][WORD_BYTES];
    bool is_bracketed[MOST_WORDS];
    int count;
} heading_words;

const char *role_name(column_role role)
{
    return roles[role].name;
}

static bool is_listed(const char *list, const char *word)
{
    char spaced[MOST_WORDS * WORD_BYTES + 3];
    snprintf(spaced, sizeof spaced, " %s ", word);
    return !strchr(word, ' ') && strcasestr(list, spaced);
}

static double scale_of(const char *word, column_role role)
{
    static const quantity_kind kinds[] = {[ROLE_CLOCK] = QUANTITY_GHZ,
                                          [ROLE_TIME] = QUANTITY_SECONDS,
                                          [ROLE_ENERGY] = QUANTITY_JOULES,
                                          [ROLE_POWER] = QUANTITY_WATTS};
    return *word && role >= ROLE_CLOCK && role <= ROLE_POWER ? units_scale(word, kinds[role]) : 0;
}

/* It may yet be ambiguous. "ps" is more often PowerSensor than picoseconds. */
static bool is_unit_of(const char *word, column_role role)
{
    return (scale_of(word, role) > 0 && strcasecmp(word, "ps") != 0) ||
           (role == ROLE_ENERGY && is_listed(" mj mwh ", word)) || (role == ROLE_POWER && is_listed(" mw ", word));
}

static bool is_any_unit(const char *word)
{
    for (column_role role = ROLE_CLOCK; role <= ROLE_POWER; role++)
        if (is_unit_of(word, role))
            return true;
    return false;
}

static bool is_milli_or_mega(const char *word)
{
    return is_listed(" mj mw mwh ", word);
}

static martlet_status refuse_prefix(const char *unit)
{
    return MARTLET_FAIL(MARTLET_BAD_INPUT,
                        "in text of one letter case, \"%s\" may be milli or mega; write it as in \"Energy [mJ]\" or "
                        "\"Power [MW]\"",
                        unit);
}

martlet_status unit_size(const char *unit, column_role role, double *size)
{
    if (!is_unit_of(unit, role))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%.20s\" is not a unit of %s, which takes %s", unit, roles[role].name,
                            roles[role].units);
    *size = scale_of(unit, role);
    return *size > 0 ? MARTLET_OK : refuse_prefix(unit);
}

static bool is_letter(char byte)
{
    return isalnum((unsigned char)byte) || !isascii(byte);
}

/* Words end at punctuation, and where a capital starts a new one, as in WallTime but not in kJ or MHz. */
static heading_words split_words(const char *heading)
{
    heading_words split = {0};
    bool is_bracketed = false;
    while (*heading && split.count < MOST_WORDS) {
        int length = 0;
        while (is_letter(heading[length]) && !(length > 2 && islower(heading[length - 1]) && isupper(heading[length])))
            length++;
        if (length == 0) {
            is_bracketed = strchr("[(", *heading) || (is_bracketed && !strchr("])", *heading));
            heading++;
            continue;
        }
        split.is_bracketed[split.count] = is_bracketed;
        snprintf(split.words[split.count++], WORD_BYTES, "%.*s", length, heading);
        heading += length;
    }
    return split;
}

bool heading_is_unit(const char *heading)
{
    heading_words split = split_words(heading);
    return split.count == 1 && is_any_unit(split.words[0]);
}

/* As in [k J] or [1000 J]. */
static bool is_multiplier(const char *word, bool is_bracketed)
{
    return is_listed(" k m g kilo mega giga milli micro thousand million ", word) ||
           (is_bracketed && strpbrk(word, "0123456789") && strspn(word, "0123456789exEX") == strlen(word));
}

martlet_status heading_unit(const char *heading, column_role role, double *size)
{
    *size = 0;
    heading_words split = split_words(heading);
    for (int i = split.count - 1; i >= 0; i--) {
        if (!is_unit_of(split.words[i], role))
            continue;
        if (i > 0 && is_multiplier(split.words[i - 1], split.is_bracketed[i - 1]))
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%s %s\" is not one of the units %s", split.words[i - 1],
                                split.words[i], roles[role].units);
        if (is_milli_or_mega(split.words[i]) && split.count > 1 && !strpbrk(heading, "abcdefghijklmnopqrstuvwxyz"))
            return refuse_prefix(split.words[i]);
        return unit_size(split.words[i], role, size);
    }
    bool has_strange_unit = role != ROLE_CORES && split.count > 0 && split.is_bracketed[split.count - 1];
    return has_strange_unit ? unit_size(split.words[split.count - 1], role, size) : MARTLET_OK;
}

/* "Core frequency" is no count of cores, and "clock time" no clock. */
static bool suggests_later_role(const char *word, column_role role)
{
    for (column_role later = role + 1; later <= ROLE_POWER && role < ROLE_TIME; later++)
        if ((strlen(word) > 1 && is_listed(roles[later].words, word)) || is_unit_of(word, later))
            return true;
    return false;
}

heading_match heading_matches(const char *heading, column_role role)
{
    heading_words split = split_words(heading);
    char name[MOST_WORDS * WORD_BYTES] = "";
    bool has_unit = false;
    bool mentions = false;
    bool is_ruled_out = role > ROLE_POWER;
    for (int i = 0; i < split.count; i++) {
        const char *word = split.words[i];
        bool is_unit = is_unit_of(word, role) && (i > 0 || strcasecmp(word, "min") != 0);
        has_unit |= is_unit;
        mentions |= strlen(word) > 1 && is_listed(roles[role].words, word);
        is_ruled_out |= !is_unit && (is_listed(qualifiers, word) || suggests_later_role(word, role));
        is_ruled_out |= is_any_unit(word) && i > 0 && !is_unit;
        if (!is_unit && !(i > 0 && is_any_unit(word)) && !is_listed(fillers, word) &&
            !(split.is_bracketed[i] && i == split.count - 1))
            snprintf(name + strlen(name), sizeof name - strlen(name), "%s", word);
    }
    if (*name ? is_listed(roles[role].words, name) : has_unit)
        return MATCH_EXACT;
    return (mentions || has_unit) && !is_ruled_out ? MATCH_MENTION : MATCH_NONE;
}
