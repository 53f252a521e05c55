/* A run's CSV file, each of whose rows starts with its step. */
#ifndef MARTLET_PIC_OUTPUT_TABLE_H
#define MARTLET_PIC_OUTPUT_TABLE_H

#include "base/output_file.h"

#include <stdint.h>

typedef struct {
    const char *folder, *stem;
    void (*write_header)(FILE *file, const void *subject);
    const void *subject;
    int64_t first_step; /* of the rows to come; above 0 in a restart */
} table_request;

/* A restart carries on a table that has the same columns, from which it drops the rows that it will write again. */
martlet_status table_open(table_request request, output_file *table);

#endif
