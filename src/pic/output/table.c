#include "pic/output/table.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Or 0 if it has other columns. A last row that was cut short is not kept. */
static off_t bytes_to_keep(FILE *file, const char *header, int64_t first_step)
{
    char *line = NULL;
    size_t room = 0;
    off_t kept = 0;
    for (ssize_t length = 0; (length = getline(&line, &room, file)) > 0 && line[length - 1] == '\n'; kept += length)
        if (kept == 0 ? strcmp(line, header) != 0 : strtoll(line, NULL, 10) >= first_step)
            break;
    free(line);
    return kept;
}

static bool carry_on(table_request request, const char *header, output_file *table)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.csv", request.folder, request.stem);
    FILE *file = fopen(path, "re");
    off_t kept = file ? bytes_to_keep(file, header, request.first_step) : 0;
    if (file)
        fclose(file);
    return kept > 0 && output_file_continue(path, kept, table) == MARTLET_OK;
}

static martlet_status start_afresh(table_request request, const char *header, output_file *table)
{
    MARTLET_TRY(output_file_open(request.folder, request.stem, table));
    fputs(header, table->file);
    return output_file_commit(table);
}

martlet_status table_open(table_request request, output_file *table)
{
    char *header = NULL;
    size_t length = 0;
    FILE *text = open_memstream(&header, &length);
    if (text)
        request.write_header(text, request.subject);
    martlet_status status = text && fclose(text) == 0 ? MARTLET_OK : MARTLET_FAIL(MARTLET_FAILED, "out of memory");
    if (status == MARTLET_OK && (request.first_step == 0 || !carry_on(request, header, table)))
        status = start_afresh(request, header, table);
    free(header);
    return status;
}
