#include "base/memory.h"
#include "base/script_private.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FILE_INSTRUCTIONS = 100000000, SAMPLE_INSTRUCTIONS = 10000000 };

static bool is_name_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

static bool assigns_key(const char *text, const char *at, const char *key)
{
    if ((at > text && is_name_character(at[-1])) || strncmp(at, key, strlen(key)) != 0)
        return false;
    at += strlen(key);
    at += strspn(at, " \t");
    return at[0] == '=' && at[1] != '=';
}

/* Lua keeps no line for a table's key, so this looks for "key =" in the braces that open at the section's line. */
static int line_of_key(const char *text, int section_line, const char *key)
{
    int line = 1;
    int depth = 0;
    for (const char *at = text; *at && (line <= section_line || depth > 0); at++) {
        if (strncmp(at, "--", 2) == 0)
            at += strcspn(at, "\r\n") - 1;
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
        if (line < section_line)
            continue;
        depth += (*at == '{') - (*at == '}');
        if (depth > 0 && assigns_key(text, at, key))
            return line;
    }
    return section_line;
}

martlet_status script_blame(const lua_script *script, int line, const char *key)
{
    return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s:%d: %s", script->source.path,
                        key ? line_of_key(script->source.text, line, key) : line, martlet_message());
}

/* The closure's values are the section's index and the line of its last call. */
static martlet_status read_section(lua_State *lua)
{
    lua_script *script = script_of(lua);
    const script_section *section = &script->sections[lua_tointeger(lua, lua_upvalueindex(1))];
    int earlier = (int)lua_tointeger(lua, lua_upvalueindex(2));
    int line = sandbox_line(lua);
    if (lua_gettop(lua) != 1 || !lua_istable(lua, 1))
        return SCRIPT_REFUSE(script, line, NULL, "write %s { key = value, ... }", section->name);
    if (earlier > 0 && !section->repeats)
        return SCRIPT_REFUSE(script, line, NULL, "%s was already given at line %d", section->name, earlier);
    lua_pushinteger(lua, line);
    lua_replace(lua, lua_upvalueindex(2));
    void *target = NULL;
    if (section->begin(script->context, line, &target) != MARTLET_OK)
        return script_blame(script, line, NULL);
    return fields_read(lua, section, line, target);
}

static int call_section(lua_State *lua)
{
    lua_script *script = script_of(lua);
    if (script->file_has_run)
        return luaL_error(lua, "a profile cannot call a section");
    if (!*script->refusal && read_section(lua) != MARTLET_OK)
        snprintf(script->refusal, sizeof script->refusal, "%s", martlet_message());
    return *script->refusal ? luaL_error(lua, "refused") : 0;
}

static int furnish(lua_State *lua)
{
    sandbox_furnish(lua);
    params_furnish(lua);
    const script_section *sections = script_of(lua)->sections;
    for (int i = 0; sections[i].name; i++) {
        lua_pushinteger(lua, i);
        lua_pushinteger(lua, 0);
        lua_pushcclosure(lua, call_section, 2);
        lua_setglobal(lua, sections[i].name);
    }
    return 0;
}

static int check_settings(lua_State *lua)
{
    lua_script *script = script_of(lua);
    if (params_check_settings(lua) != MARTLET_OK)
        snprintf(script->refusal, sizeof script->refusal, "%s", martlet_message());
    return 0;
}

static martlet_status run_file(lua_script *script)
{
    lua_pushcfunction(script->lua, furnish);
    MARTLET_TRY(sandbox_call(script, 0, 0, FILE_INSTRUCTIONS, 1));
    const char *text = script->source.text;
    int error = luaL_loadbufferx(script->lua, text, strlen(text), "=" SCRIPT_CHUNK, "t");
    if (error != LUA_OK)
        return sandbox_explain(script, error, 1);
    MARTLET_TRY(sandbox_call(script, 0, 0, FILE_INSTRUCTIONS, 1));
    lua_pushcfunction(script->lua, check_settings);
    return sandbox_call(script, 0, 0, FILE_INSTRUCTIONS, 1);
}

martlet_status script_open(const script_source *source, const script_section *sections, void *context,
                           lua_script **script)
{
    MARTLET_TRY(MEMORY_NEW(*script, 1));
    lua_script *self = *script;
    *self = (lua_script){*source, sections, context, .turn = PTHREAD_MUTEX_INITIALIZER};
    self->lua = sandbox_create(self);
    if (!self->lua)
        return MARTLET_FAIL(MARTLET_FAILED, "out of memory: could not start Lua");
    martlet_status status = run_file(self);
    self->file_has_run = true;
    return *self->refusal ? MARTLET_FAIL(MARTLET_BAD_INPUT, "%s", self->refusal) : status;
}

void script_close(lua_script *script)
{
    if (script && script->lua)
        lua_close(script->lua);
    free(script);
}

/* Takes `width` numbers, or one list of them, from an otherwise empty stack. Returns what is wrong, or NULL. */
static const char *take_results(lua_State *lua, int width, double *values)
{
    if (width > 1 && lua_gettop(lua) == 1 && lua_istable(lua, 1) && lua_rawlen(lua, 1) == (size_t)width) {
        for (int i = 0; i < width; i++)
            lua_rawgeti(lua, 1, i + 1);
        lua_remove(lua, 1);
    }
    for (int i = 0; i < width; i++) {
        if (lua_gettop(lua) != width || lua_type(lua, i + 1) != LUA_TNUMBER)
            return width == 1 ? "not one number" : "not three numbers";
        values[i] = lua_tonumber(lua, i + 1);
        if (!isfinite(values[i]))
            return isnan(values[i]) ? "NaN" : "infinite";
    }
    return NULL;
}

static martlet_status sample_once(lua_script *script, const script_profile *profile, const char *what, int width,
                                  const double point[3], double *values)
{
    lua_State *lua = script->lua;
    lua_settop(lua, 0);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, profile->function);
    for (int axis = 0; axis < 3; axis++)
        lua_pushnumber(lua, point[axis]);
    MARTLET_TRY(sandbox_call(script, 3, LUA_MULTRET, SAMPLE_INSTRUCTIONS, profile->line));
    const char *fault = take_results(lua, width, values);
    if (fault)
        return SCRIPT_REFUSE(script, profile->line, NULL, "%s is %s at (%g, %g, %g)", what, fault, point[0], point[1],
                             point[2]);
    return MARTLET_OK;
}

martlet_status script_sample(lua_script *script, const script_profile *profile, const char *what, int width,
                             int64_t count, const double (*points)[3], double *values)
{
    if (!profile->function) {
        for (int64_t i = 0; i < count * width; i += width)
            for (int k = 0; k < width; k++)
                values[i + k] = profile->values[k];
        return MARTLET_OK;
    }
    martlet_status status = MARTLET_OK;
    pthread_mutex_lock(&script->turn);
    for (int64_t i = 0; i < count && status == MARTLET_OK; i++)
        status = sample_once(script, profile, what, width, points[i], values + i * width);
    pthread_mutex_unlock(&script->turn);
    return status;
}
