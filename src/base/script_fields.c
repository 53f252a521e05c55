/* From a section's Lua table, and the tables within it, into a C struct. */
#include "base/script_private.h"
#include "base/suggest.h"

#include <string.h>

/* A table with keys, which is on top of the stack. */
typedef struct {
    const char *name;
    const script_field *fields;
    int line;
    bool is_section;
} keyed_table;

static martlet_status read_row(lua_State *lua, const script_field *fields, int line, char *row)
{
    int64_t length = value_list_length(lua);
    suggestion form = {.typed = ""};
    int count = 0;
    for (; fields[count].key; count++)
        suggestion_offer(&form, fields[count].key);
    if (length < 0 || length > count)
        return REFUSE("must be a list of lists, each {%s}", form.all);
    for (int i = 0; i < count; i++, lua_pop(lua, 1)) {
        bool given = lua_rawgeti(lua, -1, i + 1) != LUA_TNIL;
        if ((given || fields[i].required) && value_read(lua, &fields[i], line, row) != MARTLET_OK)
            return REFUSE("has an entry whose %s %s", fields[i].key, martlet_message());
    }
    return MARTLET_OK;
}

static martlet_status read_rows(lua_State *lua, const script_field *field, int line, char *target)
{
    const script_rows *rows = field->rows;
    int64_t length = value_list_length(lua);
    if (length < 0 || length > rows->most)
        return REFUSE("must be a list of at most %d lists", rows->most);
    for (int i = 0; i < length; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, i + 1);
        MARTLET_TRY(read_row(lua, rows->fields, line, target + field->offset + i * rows->row_bytes));
    }
    *(int *)(target + rows->count_offset) = (int)length;
    return MARTLET_OK;
}

static martlet_status check_key(lua_State *lua, keyed_table table)
{
    if (lua_type(lua, -2) != LUA_TSTRING)
        return SCRIPT_REFUSE(script_of(lua), table.line, NULL,
                             "%s has a value with no key; write key = value, with a point "
                             "in decimals and braces round a list",
                             table.name);
    suggestion search = {.typed = lua_tostring(lua, -2)};
    for (const script_field *field = table.fields; field->key; field++) {
        if (strcmp(search.typed, field->key) == 0)
            return MARTLET_OK;
        suggestion_offer(&search, field->key);
    }
    return SCRIPT_REFUSE(script_of(lua), table.line, search.typed, "%s has no key \"%.80s\"%s", table.name,
                         search.typed, suggestion_phrase(&search, "its keys are").text);
}

static martlet_status check_absence(const lua_script *script, keyed_table table, const script_field *field)
{
    if (table.is_section && text_expects_value(script->source.text, table.line, field->key))
        return SCRIPT_REFUSE(script, table.line, field->key,
                             "%s: %s has no value; is a name after its = misspelt? If that is meant, add \"or nil\"",
                             table.name, field->key);
    if (field->required)
        return SCRIPT_REFUSE(script, table.line, NULL, "%s needs the key \"%s\"", table.name, field->key);
    return MARTLET_OK;
}

// NOLINTBEGIN(misc-no-recursion): only as deep as the program's own lists of fields
static martlet_status read_table(lua_State *lua, keyed_table table, char *target);

static martlet_status read_inner_tables(lua_State *lua, keyed_table outer, const script_field *field, char *target)
{
    char name[2 * SCRIPT_NAME_BYTES];
    snprintf(name, sizeof name, "%s.%s", outer.name, field->key);
    int line = text_line_of_key(script_of(lua)->source.text, outer.line, field->key);
    if (field->kind == SCRIPT_TABLE)
        return read_table(lua, (keyed_table){name, field->fields, line}, target + field->offset);
    const script_rows *rows = field->rows;
    int64_t length = value_list_length(lua);
    if (length < 0 || length > rows->most)
        return SCRIPT_REFUSE(script_of(lua), line, NULL, "%s must be a list of at most %d tables: { { ... }, { ... } }",
                             name, rows->most);
    for (int i = 0; i < length; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, i + 1);
        MARTLET_TRY(
            read_table(lua, (keyed_table){name, rows->fields, line}, target + field->offset + i * rows->row_bytes));
    }
    *(int *)(target + rows->count_offset) = (int)length;
    return MARTLET_OK;
}

static martlet_status read_field(lua_State *lua, keyed_table table, const script_field *field, char *target)
{
    if (lua_isnil(lua, -1))
        return check_absence(script_of(lua), table, field);
    if (field->kind == SCRIPT_TABLE || field->kind == SCRIPT_TABLES)
        return read_inner_tables(lua, table, field, target);
    martlet_status status = field->kind == SCRIPT_ROWS ? read_rows(lua, field, table.line, target)
                                                       : value_read(lua, field, table.line, target);
    if (status != MARTLET_OK)
        return SCRIPT_REFUSE(script_of(lua), table.line, field->key, "%s: %s %s", table.name, field->key,
                             martlet_message());
    return MARTLET_OK;
}

static martlet_status read_table(lua_State *lua, keyed_table table, char *target)
{
    if (!lua_istable(lua, -1))
        return SCRIPT_REFUSE(script_of(lua), table.line, NULL, "%s must be a table: { key = value, ... }", table.name);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        MARTLET_TRY(check_key(lua, table));
    for (const script_field *field = table.fields; field->key; field++, lua_pop(lua, 1)) {
        lua_getfield(lua, -1, field->key);
        MARTLET_TRY(read_field(lua, table, field, target));
    }
    return MARTLET_OK;
}
// NOLINTEND(misc-no-recursion)

martlet_status fields_read(lua_State *lua, const script_section *section, int line, void *target)
{
    return read_table(lua, (keyed_table){section->name, section->fields, line, .is_section = true}, target);
}
