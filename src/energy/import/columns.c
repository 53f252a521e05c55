#include "energy/import/columns.h"

#include "base/record.h"
#include "base/suggest.h"
#include "energy/import/heading.h"

#include <string.h>
#include <strings.h>

martlet_status columns_choose(column_choices *choices, const char *choice)
{
    size_t length = strcspn(choice, "=");
    for (column_role role = 0; role < ROLE_COUNT && choice[length]; role++) {
        char typed[32] = "";
        strncat(typed, choice, length < sizeof typed ? length : sizeof typed - 1);
        if (strcasecmp(typed, role_name(role)) == 0 || heading_matches(typed, role) == MATCH_EXACT) {
            choices->names[role] = choice + length + 1;
            return MARTLET_OK;
        }
    }
    return MARTLET_FAIL(MARTLET_BAD_INPUT,
                        "\"%.40s\" is not ROLE=NAME, where the roles are cores, clock, time, energy, power, series, "
                        "setting and repeat",
                        choice);
}

json_t *columns_json(const column_choices *choices)
{
    json_t *names = json_object();
    for (column_role role = 0; role < ROLE_COUNT; role++)
        if (choices->names[role])
            json_object_set_new(names, role_name(role), record_text(choices->names[role]));
    return names;
}

static suggestion offer_names(const text_table *table, const char *typed)
{
    suggestion search = {.typed = typed};
    for (int column = 0; column < table->rows[0].count; column++)
        if (*table_cell(table, 0, column))
            suggestion_offer(&search, table_cell(table, 0, column));
    return search;
}

/* Whether the longer name is the shorter with something in brackets after it. */
static bool adds_unit(const char *longer, const char *shorter)
{
    size_t length = strlen(shorter);
    return length > 0 && strncasecmp(longer, shorter, length) == 0 &&
           strspn(longer + length + strspn(longer + length, " "), "[(") > 0;
}

martlet_status columns_find_named(const text_table *table, const char *name, int *column)
{
    *column = table_find_column(table, name);
    for (int i = 0; i < table->rows[0].count && *column == NO_COLUMN; i++)
        if (adds_unit(table_cell(table, 0, i), name) || adds_unit(name, table_cell(table, 0, i)))
            *column = i;
    if (*column != NO_COLUMN)
        return MARTLET_OK;
    suggestion search = offer_names(table, name);
    return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s: there is no column \"%.60s\"%s", table->path, name,
                        suggestion_phrase(&search, "there are").text);
}

static martlet_status find_by_heading(const text_table *table, column_role role, int *column)
{
    heading_match best = MATCH_NONE;
    int rival = NO_COLUMN;
    for (int i = 0; i < table->rows[0].count; i++) {
        heading_match match = heading_matches(table_cell(table, 0, i), role);
        if (match > best)
            best = match, *column = i, rival = NO_COLUMN;
        else if (match == best && match != MATCH_NONE)
            rival = i;
    }
    if (rival == NO_COLUMN)
        return MARTLET_OK;
    status_set_message("the %s could be column \"%.60s\" or column \"%.60s\"; choose with --column %s=NAME",
                       role_name(role), table_cell(table, 0, *column), table_cell(table, 0, rival), role_name(role));
    return table_blame(table, 0, NO_COLUMN, MARTLET_BAD_INPUT);
}

martlet_status columns_find(const text_table *table, const column_choices *choices, column_role role,
                            table_column *column)
{
    *column = (table_column){NO_COLUMN, 0};
    const char *chosen = choices->names[role];
    if (chosen && *chosen)
        MARTLET_TRY(columns_find_named(table, chosen, &column->index));
    else if (!chosen && table->roles[role])
        column->index = table_find_column(table, table->roles[role]);
    else if (!chosen && !table->has_fixed_roles)
        MARTLET_TRY(find_by_heading(table, role, &column->index));
    if (column->index == NO_COLUMN || role > ROLE_POWER)
        return MARTLET_OK;
    const char *heading = table_cell(table, 0, column->index);
    return table_blame(table, 0, column->index,
                       heading_unit(chosen && adds_unit(chosen, heading) ? chosen : heading, role, &column->unit));
}

martlet_status columns_refuse_missing(const text_table *table, const char *what, const char *choice)
{
    status_set_message("no column looks like %s; name one with --column %s=NAME, out of %s", what, choice,
                       offer_names(table, "").all);
    return table_blame(table, 0, NO_COLUMN, MARTLET_BAD_INPUT);
}
