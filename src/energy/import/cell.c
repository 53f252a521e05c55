#include "energy/import/cell.h"

#include "base/arith.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

/* The leading digits, points and commas of a cell, less any spaces or apostrophes between thousands. */
typedef struct {
    char text[64];
    int points, commas;
    bool is_negative;
    const char *rest;
} numeral;

static const char *skip_spaces(const char *text)
{
    while (*text == ' ')
        text++;
    return text;
}

static bool is_in_numeral(char letter)
{
    return (letter >= '0' && letter <= '9') || letter == '.' || letter == ',';
}

bool cell_is_numeric(const char *text)
{
    text = skip_spaces(text);
    text += *text == '-' || *text == '+';
    text += *text == '.' || *text == ',';
    return isdigit((unsigned char)*text);
}

/* Among them are UTF-8's thin spaces and curly apostrophe. */
static const char *skip_gap(const char *text)
{
    static const char *const gaps[] = {" ", "'", "\u202f", "\u2009", "\u2019"};
    for (int i = 0; i < COUNT_OF(gaps); i++)
        if (strncmp(text, gaps[i], strlen(gaps[i])) == 0)
            return text + strlen(gaps[i]);
    return text;
}

static numeral split_numeral(const char *text)
{
    text = skip_spaces(text);
    numeral number = {.is_negative = *text == '-'};
    text += *text == '-' || *text == '+';
    for (size_t used = 0; used + 1 < sizeof number.text && is_in_numeral(*text); used++) {
        number.points += *text == '.';
        number.commas += *text == ',';
        number.text[used] = *text++;
        if (*text && !is_in_numeral(*text) && strspn(skip_gap(text), DIGITS) == 3)
            text = skip_gap(text);
    }
    number.rest = text;
    return number;
}

/* Whether the text, up to its end or to the other mark, is digits that this mark groups in threes. */
static bool is_grouped(const char *text, char mark)
{
    size_t lead = strspn(text, DIGITS);
    if (lead < 1 || lead > 3 || *text == '0' || text[lead] != mark)
        return false;
    for (text += lead; *text == mark; text += 4)
        if (strspn(text + 1, DIGITS) != 3)
            return false;
    return !strchr(text, mark);
}

static char other_mark(char mark)
{
    return mark == '.' ? ',' : '.';
}

static bool has_exponent(const numeral *number)
{
    return tolower(*number->rest) == 'e' && cell_is_numeric(number->rest + 1);
}

/* Whether the numeral is well formed if this is its decimal mark. */
static bool allows(const numeral *number, char mark)
{
    int marks = mark == '.' ? number->points : number->commas;
    bool has_groups = number->points + number->commas > marks;
    return marks <= 1 && (!has_groups || (is_grouped(number->text, other_mark(mark)) && !has_exponent(number)));
}

static char only_mark(const numeral *number)
{
    bool allows_point = allows(number, '.');
    return (char)(allows_point == allows(number, ',') ? 0 : allows_point ? '.' : ',');
}

char cell_decimal_mark(const char *text)
{
    numeral number = split_numeral(text);
    return (char)(cell_is_numeric(text) ? only_mark(&number) : 0);
}

static martlet_status choose_mark(const char *text, const numeral *number, char table_mark, char *mark)
{
    if (!cell_is_numeric(text) || !(allows(number, '.') || allows(number, ',')))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%.40s\" is not a number", text);
    *mark = only_mark(number);
    if (!*mark && (table_mark == '.' || table_mark == ','))
        *mark = table_mark;
    if (!*mark && number->commas == 0 && (table_mark || number->points == 0))
        *mark = '.';
    if (!*mark)
        return MARTLET_FAIL(MARTLET_BAD_INPUT,
                            "\"%.40s\" is ambiguous: its mark may be decimal or may group thousands; save the numbers "
                            "without grouping, or with another count of decimals",
                            text);
    return MARTLET_OK;
}

/* Gives the text after the number too. */
static martlet_status read_number(const char *text, char table_mark, double *value, const char **rest)
{
    numeral number = split_numeral(text);
    char mark = 0;
    MARTLET_TRY(choose_mark(text, &number, table_mark, &mark));
    char plain[sizeof number.text + 24];
    size_t used = 0;
    for (const char *letter = number.text; *letter; letter++)
        if (*letter != other_mark(mark))
            plain[used++] = (char)(*letter == mark ? '.' : *letter);
    char *end = NULL;
    bool is_scaled = has_exponent(&number);
    plain[used] = '\0';
    if (is_scaled)
        snprintf(plain + used, sizeof plain - used, "e%ld", strtol(number.rest + 1, &end, 10));
    *value = strtod(plain, NULL) * (number.is_negative ? -1 : 1);
    *rest = skip_gap(is_scaled ? end : number.rest);
    return isfinite(*value) ? MARTLET_OK : MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%.40s\" is too large", text);
}

static martlet_status read_duration(const char *text, double *seconds)
{
    char parts[4][12] = {"0"};
    char extra = 0;
    const char *clock = strchr(text, '-') ? strchr(text, '-') + 1 : text;
    if ((clock != text && sscanf(text, "%9[0-9]-", parts[0]) != 1) ||
        sscanf(clock, "%9[0-9]:%2[0-9]:%11[0-9.,] %c", parts[1], parts[2], parts[3], &extra) != 3)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%.40s\" is not a time such as 83.5 or 0:01:23.5", text);
    if (strchr(parts[3], ','))
        *strchr(parts[3], ',') = '.';
    *seconds = ((strtod(parts[0], NULL) * 24 + strtod(parts[1], NULL)) * 60 + strtod(parts[2], NULL)) * 60 +
               strtod(parts[3], NULL);
    return MARTLET_OK;
}

static bool is_missing(const char *text)
{
    static const char *const words[] = {"", "-", "--", "na", "n/a", "#n/a", "nan", "-nan", "null", "none"};
    for (int i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    return false;
}

static martlet_status read_quantity(const char *text, char table_mark, column_role role, double unit, double *value)
{
    *value = NAN;
    if (!cell_is_numeric(text) && is_missing(text))
        return MARTLET_OK;
    if (role == ROLE_TIME && strchr(text, ':'))
        return read_duration(text, value);
    const char *rest = NULL;
    MARTLET_TRY(read_number(text, table_mark, value, &rest));
    rest = skip_spaces(rest);
    if (*rest)
        MARTLET_TRY(status_at(text, unit_size(rest, role, &unit)));
    *value *= unit;
    return MARTLET_OK;
}

double cell_number(const char *text, char mark)
{
    double value = NAN;
    const char *rest = "";
    return read_number(text, mark, &value, &rest) == MARTLET_OK && !*rest ? value : NAN;
}

martlet_status cell_read(const text_table *table, int64_t row, int column, column_role role, double unit, double *value)
{
    const char *text = table_cell(table, row, column);
    return table_blame(table, row, column, read_quantity(text, table->decimal_mark, role, unit, value));
}
