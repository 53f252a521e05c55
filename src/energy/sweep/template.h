/* A command whose words may hold {cores}, {ghz}, {mhz}, {khz} and {record}. No shell ever sees them. */
#ifndef MARTLET_ENERGY_TEMPLATE_H
#define MARTLET_ENERGY_TEMPLATE_H

#include "base/status.h"

#include <stdbool.h>

typedef struct {
    double cores, ghz;
    const char *record;
} template_values;

bool template_has(const char *const *words, const char *placeholder);
bool template_sets_clock(const char *const *words);

/* Release the words with template_release, even on failure. */
martlet_status template_fill(const char *const *words, template_values values, char ***filled);
void template_release(char **filled);

#endif
