/* A meter's reading, as keys of a record. */
#ifndef MARTLET_ENERGY_READING_JSON_H
#define MARTLET_ENERGY_READING_JSON_H

#include "energy/reading.h"

#include <jansson.h>

/* Sets a result's joules, energy_origin and watts, and says which domains are behind them. See docs/record.md. */
json_t *reading_into_json(const energy_reading *reading, json_t *result);

#endif
