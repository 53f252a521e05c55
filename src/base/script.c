#include "base/memory.h"
#include "base/script_private.h"

#include <stdlib.h>
#include <string.h>

enum { FILE_INSTRUCTIONS = 100000000 };

martlet_status script_blame(const lua_script *script, int line, const char *key)
{
    return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s:%d: %s", script->source.path,
                        key ? text_line_of_key(script->source.text, line, key) : line, martlet_message());
}

/* Nil if the section has none. */
static void push_answer(lua_State *lua, const script_section *section, const void *target)
{
    script_named_value values[SCRIPT_MOST_VALUES] = {0};
    if (!section->answer) {
        lua_pushnil(lua);
        return;
    }
    section->answer(target, values);
    lua_newtable(lua);
    for (int i = 0; i < SCRIPT_MOST_VALUES && values[i].name; i++) {
        lua_pushnumber(lua, values[i].value);
        lua_setfield(lua, -2, values[i].name);
    }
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
    if (script->is_replica) { /* it reads only to register the same functions under the same numbers */
        target = memset(lua_newuserdatauv(lua, section->bytes, 0), 0, section->bytes);
        lua_insert(lua, 1);
    } else if (section->begin(script->context, line, &target) != MARTLET_OK) {
        return script_blame(script, line, NULL);
    }
    MARTLET_TRY(fields_read(lua, section, line, target));
    push_answer(lua, section, target);
    return MARTLET_OK;
}

static int call_section(lua_State *lua)
{
    lua_script *script = script_of(lua);
    if (script->file_has_run)
        return luaL_error(lua, "a profile cannot call a section");
    if (!*script->refusal && read_section(lua) != MARTLET_OK)
        snprintf(script->refusal, sizeof script->refusal, "%s", martlet_message());
    return *script->refusal ? luaL_error(lua, "refused") : 1;
}

static int furnish(lua_State *lua)
{
    sandbox_furnish(lua);
    params_furnish(lua);
    if (script_of(lua)->takes_intervals)
        bounds_furnish(lua);
    const script_section *sections = script_of(lua)->sections;
    for (int i = 0; sections[i].name; i++) {
        lua_pushinteger(lua, i);
        lua_pushinteger(lua, 0);
        lua_pushcclosure(lua, call_section, 2);
        lua_setglobal(lua, sections[i].name);
    }
    return 0;
}

/* To Lua, species = { ... } is a good assignment, and the plasma would run without it. */
static martlet_status check_sections_intact(lua_State *lua)
{
    const lua_script *script = script_of(lua);
    lua_pushglobaltable(lua);
    for (const script_section *section = script->sections; section->name; section++, lua_pop(lua, 1)) {
        lua_pushstring(lua, section->name);
        lua_rawget(lua, -2);
        if (lua_tocfunction(lua, -1) != call_section)
            return SCRIPT_REFUSE(script, text_line_of_global(script->source.text, section->name), NULL,
                                 "%s is a section, not a variable; write %s { ... } with no =", section->name,
                                 section->name);
    }
    return MARTLET_OK;
}

static int check_afterwards(lua_State *lua)
{
    lua_script *script = script_of(lua);
    if (check_sections_intact(lua) != MARTLET_OK || params_check_settings(lua) != MARTLET_OK)
        snprintf(script->refusal, sizeof script->refusal, "%s", martlet_message());
    return 0;
}

static martlet_status run_file(lua_script *script)
{
    lua_pushcfunction(script->lua, furnish);
    MARTLET_TRY(sandbox_call(script, 0, FILE_INSTRUCTIONS, 1));
    const char *text = script->source.text;
    int error = luaL_loadbufferx(script->lua, text, strlen(text), "=" SCRIPT_CHUNK, "t");
    if (error != LUA_OK)
        return sandbox_explain(script, error, 1);
    MARTLET_TRY(sandbox_call(script, 0, FILE_INSTRUCTIONS, 1));
    lua_pushcfunction(script->lua, check_afterwards);
    return sandbox_call(script, 0, FILE_INSTRUCTIONS, 1);
}

static martlet_status start(lua_script outline, lua_script **script)
{
    MARTLET_TRY(MEMORY_NEW(*script, 1));
    lua_script *self = *script;
    *self = outline;
    self->idle = self;
    pthread_mutex_init(&self->idle_lock, NULL);
    pthread_mutex_init(&self->bounding_lock, NULL);
    self->lua = sandbox_create(self);
    if (!self->lua)
        return MARTLET_FAIL(MARTLET_FAILED, "out of memory: could not start Lua");
    martlet_status status = run_file(self);
    self->file_has_run = true;
    return *self->refusal ? MARTLET_FAIL(MARTLET_BAD_INPUT, "%s", self->refusal) : status;
}

martlet_status script_open(const script_source *source, const script_section *sections, void *context,
                           lua_script **script)
{
    return start((lua_script){*source, sections, context}, script);
}

martlet_status script_replicate(const lua_script *original, lua_script **replica)
{
    return start((lua_script){original->source, original->sections, .is_replica = true,
                              .takes_intervals = original->takes_intervals},
                 replica);
}

static void close_states(lua_script *script)
{
    for (lua_script *state = script ? script->idle : NULL, *next = NULL; state; state = next) {
        next = state->next_idle;
        if (state->lua)
            lua_close(state->lua);
        free(state);
    }
}

void script_close(lua_script *script)
{
    close_states(script ? script->bounding : NULL);
    close_states(script);
}
