/* Times as meters and logs write them. */
#ifndef MARTLET_ENERGY_TIMESTAMP_H
#define MARTLET_ENERGY_TIMESTAMP_H

#include "base/status.h"

#include <stdbool.h>

typedef struct {
    double seconds; /* since 1970; one without a zone is read as if it were UTC */
    bool has_zone;
} timestamp;

/* ISO 8601, with or without a zone; 2023/04/29 or 29.04.2023 for its date; ctime's form; or Unix (milli)seconds. */
martlet_status timestamp_parse(const char *text, timestamp *time);

/* The zone of times that state none. */
typedef struct {
    enum { ZONE_UNKNOWN, ZONE_FIXED, ZONE_LOCAL } kind;
    double offset; /* in seconds east */
} time_zone;

/* An offset such as +02:00, UTC, or local. */
martlet_status time_zone_parse(const char *text, time_zone *zone);

/* Gives a time that has no zone this one, if it is known. */
timestamp timestamp_in_zone(timestamp time, time_zone zone);

#endif
