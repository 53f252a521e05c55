/* One reader for each format. Each fills a table from a file's whole text, which it may overwrite. */
#ifndef MARTLET_ENERGY_FORMATS_H
#define MARTLET_ENERGY_FORMATS_H

#include "energy/import/table.h"

#include <jansson.h>

/* Finds the separator, the header and the decimal mark, and leaves out titles, comments and empty rows. */
martlet_status csv_read(char *text, text_table *table);

bool likwid_recognises(const char *text);
martlet_status likwid_read(char *text, text_table *table);

bool perf_stat_recognises(const char *text);
martlet_status perf_stat_read(char *text, text_table *table);

bool sacct_recognises(const char *text);
martlet_status sacct_read(char *text, text_table *table);

/* One of Martlet's records, or a Kernel Tuner cache. */
bool json_recognises(const char *text);
martlet_status json_read(char *text, text_table *table);
martlet_status record_to_table(json_t *record, text_table *table);
martlet_status kernel_tuner_to_table(json_t *cache, text_table *table);

/* Adds a row for each of a list of objects, and a column for each key that has a plain value in any of them. */
martlet_status json_tabulate(json_t *objects, text_table *table);

#endif
