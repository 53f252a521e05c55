/*
 * Bounds on a Lua state's memory and work. Instructions are counted, so that every rank stops at the same one. But one
 * instruction on a long string can take any time, so the clock is watched too; and nothing can interrupt a library
 * function, so those that loop are asked beforehand how long they might.
 */
#include "base/host_clock.h"
#include "base/script_private.h"

#include <stdlib.h>
#include <string.h>

enum { INSTRUCTIONS_PER_COUNT = 1000, LARGE_BLOCK = 1 << 16, MOST_ELEMENTS = 1 << 24 };

static const double seconds_per_instruction = 5e-8, least_seconds = 0.5, most_match_steps = 5e8;

static void on_event(lua_State *lua, lua_Debug *frame);

/* Every further instruction raises the error, so that a pcall cannot carry on. */
static void use_up(lua_script *script, const char *resource)
{
    script->budget.used_up = script->budget.used_up ? script->budget.used_up : resource;
    lua_sethook(script->lua, on_event, LUA_MASKCOUNT, 1);
}

/* The thread's own time stands still in a suspended job. It is dear to read, so a cheap clock says when to. */
static void watch_clock(lua_script *script)
{
    script_budget *budget = &script->budget;
    double glance = clock_seconds(CLOCK_MONOTONIC_COARSE);
    if (glance == script->last_glance)
        return;
    script->last_glance = glance;
    double now = clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    budget->started = budget->started > 0 ? budget->started : now;
    if (now - budget->started > budget->seconds)
        use_up(script, "time");
}

static void stop_if_used_up(lua_State *lua)
{
    const char *resource = script_of(lua)->budget.used_up;
    if (!resource)
        return;
    lua_pushfstring(lua, SCRIPT_CHUNK ":%d: stopped at the limit of %s; is this an endless loop?", sandbox_line(lua),
                    resource);
    lua_error(lua);
}

void limits_charge(lua_State *lua, int64_t instructions, const char *resource)
{
    lua_script *script = script_of(lua);
    if ((script->budget.instructions -= instructions) <= 0)
        use_up(script, resource);
    watch_clock(script);
    stop_if_used_up(lua);
}

static void on_event(lua_State *lua, lua_Debug *frame)
{
    script_of(lua)->line_reached = sandbox_line(lua);
    limits_charge(lua, frame->event == LUA_HOOKCOUNT ? INSTRUCTIONS_PER_COUNT : 0, "instructions");
}

void limits_allow(lua_script *script, int64_t instructions)
{
    double seconds = (double)instructions * seconds_per_instruction;
    script->budget = (script_budget){instructions, seconds > least_seconds ? seconds : least_seconds};
}

/* Lua runs no handler when memory gives out, so the line is noted at calls too, except in a profile's short time. */
void limits_enforce(lua_script *script)
{
    lua_sethook(script->lua, on_event, LUA_MASKCOUNT | (script->file_has_run ? 0 : LUA_MASKCALL),
                INSTRUCTIONS_PER_COUNT);
}

void *limits_allocate(void *context, void *block, size_t old_bytes, size_t bytes)
{
    lua_script *script = context;
    size_t in_use = script->bytes_in_use - (block ? old_bytes : 0) + bytes;
    bool is_over = in_use > (size_t)SCRIPT_MOST_MIB << 20;
    if (script->lua && (is_over || bytes > LARGE_BLOCK))
        watch_clock(script);
    if (bytes == 0) {
        free(block);
        block = NULL;
    } else if (is_over || !(block = realloc(block, bytes))) {
        return NULL;
    }
    script->bytes_in_use = in_use;
    return block;
}

/* Past one item of a pattern: a character, a %class or a [set]. */
static const char *skip_item(const char *item, const char *end)
{
    if (*item != '[')
        return item + 1 + (*item == '%');
    const char *member = item + 1 + (item[1] == '^');
    do
        member += 1 + (member < end && *member == '%');
    while (member < end && *member != ']');
    return member + 1;
}

/* The ways to share the text out among a start and each item that can backtrack: (length + k) choose k. */
static double count_match_steps(double length, const char *pattern, const char *end)
{
    double steps = (length + 1) * (1 + (double)(end - pattern) / 32);
    int stretches = 1;
    for (const char *item = pattern, *next = NULL; item < end; item = next) {
        next = skip_item(item, end);
        bool scans = item[0] == '%' && item[1] && strchr("b123456789", item[1]);
        bool is_last = next >= end || next + strspn(next, ")") == end;
        if (scans || (*item && strchr("*+-", *item) && !is_last)) {
            stretches++;
            steps *= (length + stretches) / stretches;
        }
        steps *= *item == '?' ? 2 : 1;
    }
    return steps;
}

static void check_match(lua_State *lua)
{
    size_t length = 0;
    size_t pattern_length = 0;
    luaL_checklstring(lua, 1, &length);
    const char *pattern = luaL_checklstring(lua, 2, &pattern_length);
    if (count_match_steps((double)length, pattern, pattern + pattern_length) > most_match_steps)
        luaL_error(lua, "this pattern could pass the limit of steps on a text of %I bytes; match shorter pieces",
                   (lua_Integer)length);
}

static void check_elements(lua_State *lua, double count)
{
    if (count > MOST_ELEMENTS)
        luaL_error(lua, "more than the limit of %d elements in one call", MOST_ELEMENTS);
}

/* Any other text is stopped by the memory that it needs. */
static void check_repeat(lua_State *lua)
{
    if (lua_rawlen(lua, 1) == 0)
        check_elements(lua, lua_tonumber(lua, 2));
}

static void check_move(lua_State *lua)
{
    lua_Integer first = lua_tointeger(lua, 2);
    lua_Integer last = lua_tointeger(lua, 3);
    check_elements(lua, last > first ? (double)((lua_Unsigned)last - (lua_Unsigned)first) : 0);
}

/* A table with gaps can have any length. */
static void check_length(lua_State *lua)
{
    check_elements(lua, (double)lua_rawlen(lua, 1));
}

static int is_less(lua_State *lua)
{
    limits_charge(lua, 1, "instructions");
    lua_pushboolean(lua, lua_compare(lua, 1, 2, LUA_OPLT));
    return 1;
}

static void check_sort(lua_State *lua)
{
    check_length(lua);
    if (lua_isnoneornil(lua, 2)) {
        lua_settop(lua, 1);
        lua_pushcfunction(lua, is_less);
    }
}

static const struct {
    const char *name;
    void (*check)(lua_State *lua);
} checks[] = {
    {"find", check_match},    {"gmatch", check_match},
    {"gsub", check_match},    {"match", check_match},
    {"insert", check_length}, {"move", check_move},
    {"rep", check_repeat},    {"remove", check_length},
    {"sort", check_sort},     {0},
};

/* The closure's values are the library's function, and the index of its check. */
static int call_within_limits(lua_State *lua)
{
    void (*check)(lua_State *) = checks[lua_tointeger(lua, lua_upvalueindex(2))].check;
    limits_charge(lua, 1, "instructions");
    if (check)
        check(lua);
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

void limits_guard_library(lua_State *lua)
{
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (!lua_iscfunction(lua, -1))
            continue;
        int index = 0;
        while (checks[index].name && strcmp(checks[index].name, lua_tostring(lua, -2)) != 0)
            index++;
        lua_pushvalue(lua, -2);
        lua_pushvalue(lua, -2);
        lua_pushinteger(lua, index);
        lua_pushcclosure(lua, call_within_limits, 2);
        lua_rawset(lua, -5);
    }
}
