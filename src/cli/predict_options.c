#include "cli/predict_options.h"

#include "cli/options.h"
#include "sim/placement.h"

#include <string.h>

#define SETTINGS ((predict_settings *)settings)

static martlet_status take_as_linpack(const char *name, const char *text, void *settings)
{
    const command_option *option = linpack_options;
    while (strcmp(option->name, name) != 0)
        option++;
    SETTINGS->linpack_option = name;
    return option->take(text, &SETTINGS->linpack);
}

#define AS_LINPACK(name)                                                \
    static martlet_status take_##name(const char *text, void *settings) \
    {                                                                   \
        return take_as_linpack(#name, text, settings);                  \
    }

AS_LINPACK(n)
AS_LINPACK(nb)
AS_LINPACK(memory)
AS_LINPACK(balance)
AS_LINPACK(schedule)
AS_LINPACK(placement)

static martlet_status take_grids(const char *text, void *settings)
{
    predict_settings *chosen = settings;
    chosen->p.count = chosen->q.count = 0;
    for (bool has_more = true; has_more; text += has_more) {
        char grid[64];
        size_t length = strcspn(text, ",");
        snprintf(grid, sizeof grid, "%.*s", (int)length, text);
        if (chosen->p.count == SUITE_LONGEST_LIST)
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "more than the limit of %d grids", SUITE_LONGEST_LIST);
        MARTLET_TRY(take_as_linpack("grid", grid, settings));
        chosen->p.values[chosen->p.count++] = chosen->linpack.p;
        chosen->q.values[chosen->q.count++] = chosen->linpack.q;
        text += length;
        has_more = *text == ',';
    }
    return MARTLET_OK;
}

static martlet_status take_ranks(const char *text, void *settings)
{
    return units_parse_integer(text, 1, SIM_MOST_RANKS, &SETTINGS->ranks);
}

static martlet_status take_per_node(const char *text, void *settings)
{
    return units_parse_integer(text, 1, SIM_MOST_RANKS, &SETTINGS->ranks_per_node);
}

static martlet_status take_sample(const char *text, void *settings)
{
    SETTINGS->steps = INT64_MAX;
    return strcasecmp(text, "all") == 0 ? MARTLET_OK : units_parse_integer(text, 1, INT32_MAX, &SETTINGS->steps);
}

static martlet_status take_model(const char *text, void *settings)
{
    int word = 0;
    MARTLET_TRY(options_choose(text, (const char *[]){"flow", "packet", NULL}, &word));
    SETTINGS->uses_packets = word;
    return MARTLET_OK;
}

const command_option predict_options[] = {
    {"n", "N", "Linpack: order of the matrix (default: by --memory)", take_n},
    {"nb", "NB", "Linpack: block size (default: as a real run would choose)", take_nb},
    {"grid", "PxQ,...", "Linpack: grids of ranks (default: the whole machine)", take_grids},
    {"memory", "80%|SIZE", "Linpack: the largest N whose matrix fits in this much of each node (default: 80%)",
     take_memory},
    {"balance", "auto|equal", "Linpack: share the matrix by the ranks' speed (default), or equally", take_balance},
    {"schedule", "overlapped|plain", "Linpack: plain takes HPL's steps in HPL's order", take_schedule},
    {"placement", "WHERE", "Linpack: streamed from the host, resident on the accelerators, or auto", take_placement},
    {"ranks", "N", "pic: ranks in the job (default: the whole machine)", take_ranks},
    {"per-node", "N", "ranks on each node (default: the file's, or as few as hold the job)", take_per_node},
    {"sample", "N|all", "panels or steps to simulate (default: about ten seconds' worth)", take_sample},
    {"model", "flow|packet", "the network's model (default: flow)", take_model},
    {0},
};
