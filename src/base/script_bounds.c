/*
 * Shows that a function is constant over a box, by calling it once with intervals in place of numbers. Rounding is
 * monotonic, so the ends of an interval bound what any point would give. A comparison that could go either way, or an
 * operation that is not defined here, raises an error, and then nothing is known.
 *
 * Lua's == cannot be overloaded against a number, and gives false. But every result here is analytic over the box, so
 * an equality holds either almost nowhere or everywhere, and a plain call at the middle tells which.
 */
#include "base/script_private.h"

#include <math.h>
#include <string.h>

#define INTERVAL "interval"

enum { BOUNDING_INSTRUCTIONS = 100000 };

typedef struct {
    double low, high;
} interval;

static int give_up(lua_State *lua)
{
    lua_pushnil(lua);
    return lua_error(lua);
}

static interval interval_at(lua_State *lua, int index)
{
    if (lua_type(lua, index) == LUA_TNUMBER)
        return (interval){lua_tonumber(lua, index), lua_tonumber(lua, index)};
    return *(const interval *)luaL_checkudata(lua, index, INTERVAL);
}

/* The ends come in either order. */
static int push_interval(lua_State *lua, double a, double b)
{
    if (!isfinite(a) || !isfinite(b))
        return give_up(lua);
    *(interval *)lua_newuserdatauv(lua, sizeof(interval), 0) = (interval){fmin(a, b), fmax(a, b)};
    luaL_setmetatable(lua, INTERVAL);
    return 1;
}

static bool spans_zero(interval x)
{
    return x.low < 0 && x.high > 0;
}

/* The closure's value is Lua's code for the operation, whose extremes lie at the corners. */
static int combine(lua_State *lua)
{
    int operation = (int)lua_tointeger(lua, lua_upvalueindex(1));
    interval a = interval_at(lua, 1);
    interval b = interval_at(lua, 2);
    bool is_square = operation == LUA_OPPOW && b.low == 2 && b.high == 2;
    if ((operation == LUA_OPDIV && b.low <= 0 && b.high >= 0) || (operation == LUA_OPPOW && !is_square))
        return give_up(lua);
    interval result = {is_square && spans_zero(a) ? 0 : INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++, lua_pop(lua, 1)) {
        lua_pushnumber(lua, corner % 2 ? a.high : a.low);
        lua_pushnumber(lua, corner / 2 ? b.high : b.low);
        lua_arith(lua, operation);
        double value = lua_tonumber(lua, -1);
        if (!isfinite(value))
            return give_up(lua);
        result = (interval){fmin(result.low, value), fmax(result.high, value)};
    }
    return push_interval(lua, result.low, result.high);
}

static int negate(lua_State *lua)
{
    interval x = interval_at(lua, 1);
    return push_interval(lua, -x.low, -x.high);
}

static int answer(lua_State *lua, bool always, bool never)
{
    lua_pushboolean(lua, always);
    return always || never ? 1 : give_up(lua);
}

static int is_less(lua_State *lua)
{
    interval a = interval_at(lua, 1);
    interval b = interval_at(lua, 2);
    return answer(lua, a.high < b.low, a.low >= b.high);
}

static int is_at_most(lua_State *lua)
{
    interval a = interval_at(lua, 1);
    interval b = interval_at(lua, 2);
    return answer(lua, a.high <= b.low, a.low > b.high);
}

/* math.abs or math.sqrt, which is the closure's value. Both are monotonic on either side of 0. */
static int apply_at_ends(lua_State *lua)
{
    lua_CFunction original = lua_tocfunction(lua, lua_upvalueindex(1));
    if (!lua_isuserdata(lua, 1))
        return original(lua);
    interval x = interval_at(lua, 1);
    double ends[] = {x.low, x.high};
    for (int i = 0; i < 2; i++) {
        lua_settop(lua, 0);
        lua_pushnumber(lua, ends[i]);
        original(lua);
        ends[i] = lua_tonumber(lua, -1);
    }
    return spans_zero(x) ? give_up(lua) : push_interval(lua, ends[0], ends[1]);
}

void bounds_furnish(lua_State *lua)
{
    static const char *const operations[] = {[LUA_OPADD] = "__add",
                                             [LUA_OPSUB] = "__sub",
                                             [LUA_OPMUL] = "__mul",
                                             [LUA_OPPOW] = "__pow",
                                             [LUA_OPDIV] = "__div"};
    luaL_newmetatable(lua, INTERVAL);
    luaL_setfuncs(lua,
                  (luaL_Reg[]){{"__unm", negate},
                               {"__lt", is_less},
                               {"__le", is_at_most},
                               {"__eq", give_up},
                               {"__tostring", give_up},
                               {0}},
                  0);
    for (int operation = 0; operation <= LUA_OPDIV; operation++) {
        if (!operations[operation])
            continue;
        lua_pushinteger(lua, operation);
        lua_pushcclosure(lua, combine, 1);
        lua_setfield(lua, -2, operations[operation]);
    }
    lua_getglobal(lua, "math");
    for (const char *const *name = (const char *[]){"abs", "sqrt", NULL}; *name; name++) {
        lua_getfield(lua, -1, *name);
        lua_pushcclosure(lua, apply_at_ends, 1);
        lua_setfield(lua, -2, *name);
    }
    lua_pop(lua, 2);
}

typedef struct {
    int function;
    const double *low, *high;
    double level;
} level_query;

/* NaN unless it returns one plain number. */
static double call_over_box(lua_State *lua, const level_query *query, bool at_middle)
{
    lua_settop(lua, 0);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, query->function);
    for (int axis = 0; axis < 3; axis++) {
        if (at_middle || query->low[axis] == query->high[axis])
            lua_pushnumber(lua, (query->low[axis] + query->high[axis]) / 2);
        else
            push_interval(lua, query->low[axis], query->high[axis]);
    }
    lua_call(lua, 3, LUA_MULTRET);
    return lua_gettop(lua) == 1 && lua_type(lua, 1) == LUA_TNUMBER ? lua_tonumber(lua, 1) : NAN;
}

static int find_level(lua_State *lua)
{
    level_query *query = lua_touserdata(lua, 1);
    double level = call_over_box(lua, query, false);
    if (isfinite(level) && level == call_over_box(lua, query, true))
        query->level = level;
    return 0;
}

/* Intervals have a silent state of their own, where a function may keep them. A pcall would hide their errors. */
static lua_script *bounding_state(lua_script *script)
{
    if (script->has_tried_bounds)
        return script->bounding;
    script->has_tried_bounds = true;
    lua_script pattern = {script->source, script->sections, .takes_intervals = true};
    pattern.source.log = NULL;
    if (!strstr(script->source.text, "pcall") && script_replicate(&pattern, &script->bounding) != MARTLET_OK) {
        script_close(script->bounding);
        script->bounding = NULL;
    }
    return script->bounding;
}

double script_level(lua_script *script, const script_profile *profile, const double low[3], const double high[3])
{
    if (!profile->function)
        return profile->values[0];
    level_query query = {profile->function, low, high, NAN};
    pthread_mutex_lock(&script->bounding_lock);
    lua_script *state = bounding_state(script);
    if (state) {
        lua_pushcfunction(state->lua, find_level);
        lua_pushlightuserdata(state->lua, &query);
        (void)sandbox_call(state, 1, BOUNDING_INSTRUCTIONS, profile->line);
    }
    pthread_mutex_unlock(&script->bounding_lock);
    return query.level;
}
