/* The C library's functions that remember something between calls, with a memory for each rank. */
#include "sim/linked/hooks.h"

#include <stdlib.h>
#include <string.h>

struct hidden_state {
    char *rest_of_string;
    struct drand48_data linear;
    struct random_data additive;
    int32_t table[32];
};

static struct hidden_state *own(void)
{
    struct hidden_state *state = martlet_sim_hidden_state(sizeof *state);
    if (!state->additive.state)
        initstate_r(1, (char *)state->table, sizeof state->table, &state->additive);
    return state;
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
