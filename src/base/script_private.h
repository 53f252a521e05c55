/* Shared by the files of the Lua reader. */
#ifndef MARTLET_BASE_SCRIPT_PRIVATE_H
#define MARTLET_BASE_SCRIPT_PRIVATE_H

#include "base/script.h"

#include <lauxlib.h>
#include <lua.h>
#include <pthread.h>

/* The name that Lua puts before a line number in its own messages. */
#define SCRIPT_CHUNK "input"

#define REFUSE(...) MARTLET_FAIL(MARTLET_BAD_INPUT, __VA_ARGS__)

enum { SCRIPT_MOST_MIB = 256 };

/* What is left to one run of the file, or one call of a function. */
typedef struct {
    int64_t instructions;
    double seconds, started; /* of the thread's time; 0 until the clock is first read */
    const char *used_up;
} script_budget;

struct lua_script {
    script_source source;
    const script_section *sections;
    void *context;
    lua_State *lua;
    size_t bytes_in_use;
    int line_reached; /* when the instructions were last counted */
    script_budget budget;
    double last_glance; /* at the clock */
    bool file_has_run;
    char refusal[STATUS_MESSAGE_BYTES]; /* the first by a section, which a pcall in the file must not swallow */

    /* The original heads a list of the states that no thread is using: itself, and its replicas. */
    bool is_replica;
    pthread_mutex_t idle_lock;
    lua_script *idle, *next_idle;

    /* It also has a replica that takes intervals, from when one is first wanted. */
    bool takes_intervals, has_tried_bounds;
    pthread_mutex_t bounding_lock;
    lua_script *bounding;
};

static inline lua_script *script_of(lua_State *lua)
{
    return *(lua_script **)lua_getextraspace(lua);
}

/* script.c. Runs the file again in a new state, without its effects. Close it even on failure. */
martlet_status script_replicate(const lua_script *original, lua_script **replica);

/* script_limits.c */
void *limits_allocate(void *context, void *block, size_t old_bytes, size_t bytes);
/* Wraps each function of the table on top of the stack. They must have no upvalues. */
void limits_guard_library(lua_State *lua);
void limits_enforce(lua_script *script);
/* Starts a new budget, with time in proportion. */
void limits_allow(lua_script *script, int64_t instructions);
/* Raises a Lua error if that uses up the budget. */
void limits_charge(lua_State *lua, int64_t instructions, const char *resource);

/* script_sandbox.c */
lua_State *sandbox_create(lua_script *script);
/* Sets up the globals. It may raise a Lua error. */
void sandbox_furnish(lua_State *lua);
/* Like lua_pcall with no results, within so many instructions, and with any error as the message. `line` stands in if
 * it has none. */
martlet_status sandbox_call(lua_script *script, int arguments, int64_t instructions, int line);
martlet_status sandbox_explain(lua_script *script, int error, int line);
/* The line that the file has reached. */
int sandbox_line(lua_State *lua);

/* script_bounds.c */
void bounds_furnish(lua_State *lua);

/* script_text.c. A key that cannot be found gives the section's line. */
int text_line_of_key(const char *text, int section_line, const char *key);
int text_line_of_global(const char *text, const char *name);
/* Whether the section has `key = ...` on a line that does not say nil. */
bool text_expects_value(const char *text, int section_line, const char *key);

/* script_params.c */
void params_furnish(lua_State *lua);
martlet_status params_check_settings(lua_State *lua);

/* script_values.c. Each takes the value on top of the stack, and leaves it there. */
martlet_status value_read(lua_State *lua, const script_field *field, int line, void *target);
/* -1 unless the value is a table whose keys are exactly 1 to n. */
int64_t value_list_length(lua_State *lua);

/* script_fields.c. Reads the table on top of the stack, for the section called at `line`. */
martlet_status fields_read(lua_State *lua, const script_section *section, int line, void *target);

#endif
