/* A Lua state that can compute and nothing else: no files, no processes, no endless loops, no silent nil. */
#include "base/script_private.h"
#include "base/suggest.h"

#include <lualib.h>
#include <string.h>

/* What a printed byte counts as, so that an endless loop cannot fill a log. */
enum { INSTRUCTIONS_PER_BYTE = 100 };

int sandbox_line(lua_State *lua)
{
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "l", &frame) && frame.currentline > 0)
            return frame.currentline;
    return script_of(lua)->line_reached;
}

lua_State *sandbox_create(lua_script *script)
{
    lua_State *lua = lua_newstate(limits_allocate, script);
    if (lua)
        *(lua_script **)lua_getextraspace(lua) = script;
    return lua;
}

static const char *const withheld[] = {"os",           "io",     "require", "package",      "dofile",
                                       "loadfile",     "load",   "debug",   "coroutine",    "collectgarbage",
                                       "setmetatable", "xpcall", "next",    "getmetatable", NULL};

static int undefined_variable(lua_State *lua)
{
    suggestion search = {.typed = luaL_tolstring(lua, 2, NULL)};
    for (const char *const *name = withheld; *name; name++)
        if (strcmp(search.typed, *name) == 0)
            return luaL_error(lua,
                              "\"%s\" is not available: an input file can only compute, with the math, string "
                              "and table libraries",
                              *name);
    if (lua_getglobal(lua, "math") == LUA_TTABLE && lua_getfield(lua, -1, search.typed) != LUA_TNIL)
        return luaL_error(lua, "undefined variable \"%s\"; did you mean \"math.%s\"?", search.typed, search.typed);
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING)
            suggestion_offer(&search, lua_tostring(lua, -2));
    return luaL_error(lua, "undefined variable \"%s\"%s", search.typed, suggestion_phrase(&search, NULL).text);
}

static int refuse_random(lua_State *lua)
{
    return luaL_error(lua, "math.random is not available: every rank must compute the same values");
}

static int print_to_log(lua_State *lua)
{
    const lua_script *script = script_of(lua);
    FILE *log = script->is_replica && !script->file_has_run ? NULL : script->source.log;
    int count = lua_gettop(lua);
    for (int i = 1; i <= count; i++, lua_pop(lua, 1)) {
        size_t length = 0;
        const char *text = luaL_tolstring(lua, i, &length);
        limits_charge(lua, INSTRUCTIONS_PER_BYTE * ((int64_t)length + 1), "printed text");
        if (log)
            fprintf(log, "%s%c", text, i < count ? '\t' : '\n');
    }
    return 0;
}

static int key_comes_first(lua_State *lua)
{
    limits_charge(lua, 1, "instructions");
    int type = lua_type(lua, 1);
    if (type != lua_type(lua, 2))
        lua_pushboolean(lua, type < lua_type(lua, 2));
    else
        lua_pushboolean(lua, type == LUA_TBOOLEAN ? lua_toboolean(lua, 1) < lua_toboolean(lua, 2)
                                                  : lua_compare(lua, 1, 2, LUA_OPLT));
    return 1;
}

/* The closure's values are the sorted keys, and how many have been given. */
static int next_sorted_key(lua_State *lua)
{
    lua_Integer given = lua_tointeger(lua, lua_upvalueindex(2)) + 1;
    lua_pushinteger(lua, given);
    lua_replace(lua, lua_upvalueindex(2));
    if (lua_rawgeti(lua, lua_upvalueindex(1), given) == LUA_TNIL)
        return 1;
    lua_pushvalue(lua, -1);
    lua_rawget(lua, 1);
    return 2;
}

/* Lua's own order changes from one process to the next, so ranks would disagree on, say, which species is which. */
static int sorted_pairs(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    lua_newtable(lua);
    lua_Integer count = 0;
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1)) {
        lua_pushvalue(lua, -2);
        lua_rawseti(lua, 2, ++count);
    }
    lua_pushvalue(lua, lua_upvalueindex(1)); /* table.sort */
    lua_pushvalue(lua, 2);
    lua_pushcfunction(lua, key_comes_first);
    lua_call(lua, 2, 0);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_sorted_key, 2);
    lua_insert(lua, 1);
    return 2;
}

void sandbox_furnish(lua_State *lua)
{
    luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, true);
    limits_guard_library(lua);
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1); /* arithmetic on strings */
    limits_guard_library(lua);
    lua_pop(lua, 2);
    luaL_requiref(lua, LUA_TABLIBNAME, luaopen_table, true);
    limits_guard_library(lua);
    luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, true);
    luaL_setfuncs(lua, (luaL_Reg[]){{"random", refuse_random}, {"randomseed", refuse_random}, {0}}, 0);
    luaL_requiref(lua, LUA_GNAME, luaopen_base, true);
    limits_guard_library(lua);
    for (const char *const *name = withheld; *name; name++) {
        lua_pushnil(lua);
        lua_setglobal(lua, *name);
    }
    lua_register(lua, "print", print_to_log);
    lua_getfield(lua, -3, "sort");
    lua_pushcclosure(lua, sorted_pairs, 1);
    lua_setglobal(lua, "pairs");
    lua_newtable(lua);
    luaL_setfuncs(lua, (luaL_Reg[]){{"__index", undefined_variable}, {0}}, 0);
    lua_setmetatable(lua, -2);
    lua_pop(lua, 4);
}

martlet_status sandbox_explain(lua_script *script, int error, int line)
{
    static const char prefix[] = SCRIPT_CHUNK ":";
    const char *text = lua_type(script->lua, -1) == LUA_TSTRING ? lua_tostring(script->lua, -1) : "an error was raised";
    if (error == LUA_ERRMEM)
        status_set_message("%s:%d: past the limit of %d MiB of memory", script->source.path, line, SCRIPT_MOST_MIB);
    else if (strstr(text, "C stack overflow"))
        status_set_message("%s:%d: nested deeper than the limit of about 190 levels", script->source.path, line);
    else if (strncmp(text, prefix, sizeof prefix - 1) == 0)
        status_set_message("%s:%s", script->source.path, text + sizeof prefix - 1);
    else
        status_set_message("%s:%d: %s", script->source.path, line, text);
    if (error == LUA_ERRSYNTAX && strstr(text, "near '<\\"))
        status_set_message("%s; outside quotes and comments, write only ASCII: no curly quotes or long dashes",
                           martlet_message());
    lua_pop(script->lua, 1);
    return MARTLET_BAD_INPUT;
}

static int note_line(lua_State *lua)
{
    script_of(lua)->line_reached = sandbox_line(lua);
    return 1;
}

martlet_status sandbox_call(lua_script *script, int arguments, int64_t instructions, int line)
{
    lua_State *lua = script->lua;
    int handler = lua_gettop(lua) - arguments;
    lua_pushcfunction(lua, note_line);
    lua_insert(lua, handler);
    script->line_reached = line;
    limits_allow(script, instructions);
    limits_enforce(script);
    int error = lua_pcall(lua, arguments, 0, handler);
    lua_remove(lua, handler);
    return error == LUA_OK ? MARTLET_OK : sandbox_explain(script, error, script->line_reached);
}
