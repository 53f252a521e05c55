/* --set NAME=A,B,C: a run for each value, and for each combination where there are several lists. */
#ifndef MARTLET_CLI_SETTING_LISTS_H
#define MARTLET_CLI_SETTING_LISTS_H

#include "cli/script_input.h"

enum { MOST_SWEEP_POINTS = 10000 };

typedef struct {
    int points; /* 1 if there is no list */
    int count;
    const char *given[MOST_SETTINGS];
    int lengths[MOST_SETTINGS]; /* 0 for one that a later one overrides */
    char *chosen[MOST_SETTINGS];
    char label[256];  /* of the point in hand, such as "wake=5us x=8" */
    int first_length; /* of the first list's part of that */
} setting_lists;

/* Close them afterwards, even on failure. */
martlet_status setting_lists_open(const script_input *input, setting_lists *lists);
/* Gives the input its settings back as they were typed. */
void setting_lists_close(setting_lists *lists, script_input *input);

/* Gives the input one point's settings. The last list varies fastest. */
void setting_lists_choose(setting_lists *lists, int point, script_input *input);

/* A result's keys for the point in hand: its values by name, and labels by which a Z-plot joins the first list's. */
json_t *setting_lists_json(const setting_lists *lists);
/* Its `set` alone. */
json_t *setting_lists_values(const setting_lists *lists);

#endif
