/* Evaluating profiles. A Lua state serves one thread at a time, so a thread that finds none idle runs the file again.
 */
#include "base/script_private.h"

#include <math.h>

enum { SAMPLE_INSTRUCTIONS = 10000000 };

typedef struct {
    int function, width;
    int64_t count;
    const double (*points)[3];
    double *values;
    int64_t done;
    const char *fault; /* what is wrong with the value at that point */
} sample_batch;

/* Takes `width` numbers, or one list of them, from an otherwise empty stack. Returns what is wrong, or NULL. */
static const char *take_results(lua_State *lua, int width, double *values)
{
    if (width > 1 && lua_gettop(lua) == 1 && lua_istable(lua, 1) && lua_rawlen(lua, 1) == (size_t)width) {
        for (int i = 0; i < width; i++)
            lua_rawgeti(lua, 1, i + 1);
        lua_remove(lua, 1);
    }
    if (lua_gettop(lua) == 0)
        return "not returned by its function";
    for (int i = 0; i < width; i++) {
        if (lua_gettop(lua) != width || lua_type(lua, i + 1) != LUA_TNUMBER)
            return width == 1 ? "not one number" : "not three numbers";
        values[i] = lua_tonumber(lua, i + 1);
        if (!isfinite(values[i]))
            return isnan(values[i]) ? "NaN" : "infinite";
    }
    return NULL;
}

static int call_for_each_point(lua_State *lua)
{
    sample_batch *batch = lua_touserdata(lua, 1);
    for (; batch->done < batch->count; batch->done++) {
        limits_allow(script_of(lua), SAMPLE_INSTRUCTIONS);
        lua_settop(lua, 0);
        lua_rawgeti(lua, LUA_REGISTRYINDEX, batch->function);
        for (int axis = 0; axis < 3; axis++)
            lua_pushnumber(lua, batch->points[batch->done][axis]);
        lua_call(lua, 3, LUA_MULTRET);
        if ((batch->fault = take_results(lua, batch->width, batch->values + batch->done * batch->width)))
            break;
    }
    return 0;
}

static martlet_status borrow_state(lua_script *script, lua_script **state)
{
    pthread_mutex_lock(&script->idle_lock);
    *state = script->idle;
    script->idle = *state ? (*state)->next_idle : NULL;
    pthread_mutex_unlock(&script->idle_lock);
    martlet_status status = *state ? MARTLET_OK : script_replicate(script, state);
    if (status != MARTLET_OK)
        script_close(*state);
    return status;
}

static void return_state(lua_script *script, lua_script *state)
{
    pthread_mutex_lock(&script->idle_lock);
    state->next_idle = script->idle;
    script->idle = state;
    pthread_mutex_unlock(&script->idle_lock);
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
    lua_script *state = NULL;
    MARTLET_TRY(borrow_state(script, &state));
    sample_batch batch = {profile->function, width, count, points, values};
    lua_pushcfunction(state->lua, call_for_each_point);
    lua_pushlightuserdata(state->lua, &batch);
    martlet_status status = sandbox_call(state, 1, SAMPLE_INSTRUCTIONS, profile->line);
    return_state(script, state);
    if (status != MARTLET_OK || !batch.fault)
        return status;
    const double *point = points[batch.done];
    return SCRIPT_REFUSE(script, profile->line, NULL, "%s is %s at (%g, %g, %g)", what, batch.fault, point[0], point[1],
                         point[2]);
}
