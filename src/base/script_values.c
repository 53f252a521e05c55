/* From one Lua value into a C one. Each reader takes the value on top of the stack, and leaves it there. */
#include "base/script_private.h"
#include "base/suggest.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static martlet_status wrong_type(lua_State *lua, const char *wanted)
{
    if (lua_isnil(lua, -1))
        return REFUSE("is missing; it must be %s", wanted);
    return REFUSE("is a %s; it must be %s", luaL_typename(lua, -1), wanted);
}

static martlet_status read_number(lua_State *lua, const script_field *field, double *value)
{
    bool whole = field->kind == SCRIPT_INTEGER || field->kind == SCRIPT_INTEGERS;
    if (lua_type(lua, -1) != LUA_TNUMBER)
        return wrong_type(lua, whole ? "a whole number" : "a number");
    *value = lua_tonumber(lua, -1);
    if (!isfinite(*value))
        return REFUSE("is %s; it must be a finite number", isnan(*value) ? "NaN" : "infinite");
    if (whole && *value != floor(*value))
        return REFUSE("is %.15g; it must be a whole number", *value);
    if (field->least < field->most && (*value < field->least || *value > field->most))
        return REFUSE("is %.15g; it must be from %.10g to %.10g", *value, field->least, field->most);
    return MARTLET_OK;
}

int64_t value_list_length(lua_State *lua)
{
    if (!lua_istable(lua, -1))
        return -1;
    int64_t keys = 0;
    int64_t largest = 0;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1), keys++) {
        int64_t key = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        largest = key < 1 ? INT64_MAX : key > largest ? key : largest;
    }
    return largest == keys ? keys : -1;
}

static martlet_status read_quantity(lua_State *lua, const script_field *field, double *value)
{
    if (lua_type(lua, -1) == LUA_TNUMBER)
        *value = lua_tonumber(lua, -1);
    else if (lua_type(lua, -1) != LUA_TSTRING)
        return wrong_type(lua, "a number, or a number and its unit in quotes");
    else if (units_parse_quantity(lua_tostring(lua, -1), field->quantity, value) != MARTLET_OK)
        return REFUSE("%s", martlet_message());
    const char *symbol = units_symbol(field->quantity);
    if (!(*value >= field->least && *value <= field->most))
        return REFUSE("is %.6g %s; it must be from %g to %g %s", *value, symbol, field->least, field->most, symbol);
    return MARTLET_OK;
}

static martlet_status read_list(lua_State *lua, const script_field *field, int count, double *values)
{
    for (int i = 0; i < count; i++) {
        lua_rawgeti(lua, -1, i + 1);
        if (read_number(lua, field, &values[i]) != MARTLET_OK)
            return REFUSE("has an entry that %s", martlet_message());
        lua_pop(lua, 1);
    }
    return MARTLET_OK;
}

static martlet_status read_numbers(lua_State *lua, const script_field *field, script_numbers *numbers)
{
    int64_t length = lua_istable(lua, -1) ? value_list_length(lua) : 1;
    int longest = field->longest ? field->longest : 3;
    if (length < 1 || length > longest)
        return REFUSE("must be a list of 1 to %d numbers", longest);
    numbers->count = (int)length;
    return lua_istable(lua, -1) ? read_list(lua, field, numbers->count, numbers->values)
                                : read_number(lua, field, numbers->values);
}

/* The registry maps the function on top of the stack to its number, and back. */
static int register_function(lua_State *lua)
{
    lua_pushvalue(lua, -1);
    lua_rawget(lua, LUA_REGISTRYINDEX);
    int number = (int)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    if (number != 0)
        return number;
    lua_pushvalue(lua, -1);
    number = luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_pushvalue(lua, -1);
    lua_pushinteger(lua, number);
    lua_rawset(lua, LUA_REGISTRYINDEX);
    return number;
}

static martlet_status read_profile(lua_State *lua, const script_field *field, int line, script_profile *profile)
{
    *profile = (script_profile){.line = line};
    if (lua_isfunction(lua, -1)) {
        lua_Debug origin;
        lua_pushvalue(lua, -1);
        lua_getinfo(lua, ">S", &origin);
        profile->line = origin.linedefined > 0 ? origin.linedefined : line;
        profile->function = register_function(lua);
        return MARTLET_OK;
    }
    if (field->kind == SCRIPT_SCALAR_PROFILE)
        return lua_type(lua, -1) == LUA_TNUMBER ? read_number(lua, field, profile->values)
                                                : wrong_type(lua, "a number or a function(x, y, z)");
    if (value_list_length(lua) != 3)
        return REFUSE("must be a list of three numbers, or a function(x, y, z) that returns three");
    return read_list(lua, field, 3, profile->values);
}

static martlet_status read_name(lua_State *lua, char *name)
{
    if (lua_type(lua, -1) != LUA_TSTRING)
        return wrong_type(lua, "a name in quotes");
    size_t length = 0;
    const char *text = lua_tolstring(lua, -1, &length);
    if (length == 0 || length >= SCRIPT_NAME_BYTES ||
        strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != length)
        return REFUSE("is \"%.80s\"; it must be 1 to %d letters, digits or underscores", text, SCRIPT_NAME_BYTES - 1);
    memcpy(name, text, length + 1);
    return MARTLET_OK;
}

static martlet_status read_text(lua_State *lua, char *place)
{
    if (lua_type(lua, -1) != LUA_TSTRING)
        return wrong_type(lua, "text in quotes");
    size_t length = 0;
    const char *text = lua_tolstring(lua, -1, &length);
    size_t printable = 0;
    while (printable < length && !iscntrl((unsigned char)text[printable]))
        printable++;
    if (length >= SCRIPT_NAME_BYTES || printable < length)
        return REFUSE("must be one line of at most %d bytes", SCRIPT_NAME_BYTES - 1);
    memcpy(place, text, length + 1);
    return MARTLET_OK;
}

static martlet_status read_choice(lua_State *lua, const script_field *field, int *choice)
{
    if (lua_type(lua, -1) != LUA_TSTRING)
        return wrong_type(lua, "a word in quotes");
    suggestion search = {.typed = lua_tostring(lua, -1)};
    for (*choice = 0; field->choices[*choice]; ++*choice) {
        if (strcmp(search.typed, field->choices[*choice]) == 0)
            return MARTLET_OK;
        suggestion_offer(&search, field->choices[*choice]);
    }
    return REFUSE("cannot be \"%.80s\"%s", search.typed, suggestion_phrase(&search, "it must be one of").text);
}

martlet_status value_read(lua_State *lua, const script_field *field, int line, void *target)
{
    void *place = (char *)target + field->offset;
    double number = 0;
    switch (field->kind) {
    case SCRIPT_NUMBER:
        return read_number(lua, field, place);
    case SCRIPT_INTEGER:
        MARTLET_TRY(read_number(lua, field, &number));
        *(int64_t *)place = (int64_t)number;
        return MARTLET_OK;
    case SCRIPT_QUANTITY:
        return read_quantity(lua, field, place);
    case SCRIPT_BOOLEAN:
        *(bool *)place = lua_toboolean(lua, -1);
        return lua_isboolean(lua, -1) ? MARTLET_OK : wrong_type(lua, "true or false");
    case SCRIPT_TEXT:
        return read_text(lua, place);
    case SCRIPT_NAME:
        return read_name(lua, place);
    case SCRIPT_CHOICE:
        return read_choice(lua, field, place);
    case SCRIPT_NUMBERS:
    case SCRIPT_INTEGERS:
        return read_numbers(lua, field, place);
    default:
        return read_profile(lua, field, line, place);
    }
}
