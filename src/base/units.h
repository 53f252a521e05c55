/* Numbers and quantities as people type and read them. A message quotes the text and says what is accepted. */
#ifndef MARTLET_BASE_UNITS_H
#define MARTLET_BASE_UNITS_H

#include "base/status.h"

#include <stdint.h>

/* A finite decimal number. */
martlet_status units_parse_number(const char *text, double *value);

/* A whole number within limits. 010 is ten and 1e4 is ten thousand; 10,000 and 10.000 are refused as ambiguous. */
martlet_status units_parse_integer(const char *text, int64_t least, int64_t most, int64_t *value);

/* A positive size: bare bytes, or with a unit such as GB (10^9) or GiB (2^30), in any letter case. */
martlet_status units_parse_bytes(const char *text, double *bytes);

/* A percentage above 0 and up to 100, such as 80%, as a fraction. */
martlet_status units_parse_percentage(const char *text, double *fraction);

typedef struct {
    char text[32];
} units_text;

units_text units_format_bytes(double bytes);
units_text units_format_seconds(double seconds);

#endif
