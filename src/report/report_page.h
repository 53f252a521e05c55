/* One self-contained page from any records. The browser draws it, and takes every string in them as text. */
#ifndef MARTLET_REPORT_REPORT_PAGE_H
#define MARTLET_REPORT_REPORT_PAGE_H

#include <jansson.h>
#include <stdio.h>

/* `records` is a list of objects, each with a record's `file` name and the `record`. */
void report_page_write(const json_t *records, FILE *out);

#endif
