/* The C library's functions that remember something between calls, with a memory for each rank. */
#include "sim/linked/hooks.h"

#include <stdlib.h>
#include <string.h>

struct hidden_state {
    char *rest_of_string;
    struct drand48_data linear;
    struct random_data additive;
    int32_t table[32];
    char *table_in_use;
};

static struct hidden_state *own(void)
{
    struct hidden_state *state = martlet_sim_hidden_state(sizeof *state);
    if (!state->table_in_use)
        initstate_r(1, state->table_in_use = (char *)state->table, sizeof state->table, &state->additive);
    return state;
}

/* Returns the table that was in use, or NULL if the new one was refused. */
static char *change_table(char *table, int failure)
{
    if (failure)
        return NULL;
    char *earlier = own()->table_in_use;
    own()->table_in_use = table;
    return earlier;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's
STAND_IN char *strtok(char *text, const char *separators)
{
    return strtok_r(text, separators, &own()->rest_of_string);
}

static int32_t next_additive(void)
{
    int32_t value = 0;
    random_r(&own()->additive, &value);
    return value;
}

STAND_IN long random(void)
{
    return next_additive();
}

STAND_IN int rand(void)
{
    return next_additive();
}

STAND_IN void srandom(unsigned seed)
{
    srandom_r(seed, &own()->additive);
}

STAND_IN void srand(unsigned seed)
{
    srandom_r(seed, &own()->additive);
}

STAND_IN char *initstate(unsigned seed, char *table, size_t bytes)
{
    return change_table(table, initstate_r(seed, table, bytes, &own()->additive));
}

STAND_IN char *setstate(char *table)
{
    return change_table(table, setstate_r(table, &own()->additive));
}

STAND_IN double drand48(void)
{
    double value = 0;
    drand48_r(&own()->linear, &value);
    return value;
}

STAND_IN long lrand48(void)
{
    long value = 0;
    lrand48_r(&own()->linear, &value);
    return value;
}

STAND_IN long mrand48(void)
{
    long value = 0;
    mrand48_r(&own()->linear, &value);
    return value;
}

STAND_IN void srand48(long seed)
{
    srand48_r(seed, &own()->linear);
}

STAND_IN unsigned short *seed48(unsigned short seed[3])
{
    seed48_r(seed, &own()->linear);
    return own()->linear.__old_x;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
