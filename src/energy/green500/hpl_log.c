#include "energy/green500/hpl_log.h"

#include "base/memory.h"
#include "energy/import/table.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_RESULT = 200, MOST_TESTS = 10000 };

/* A result is a variant code, N, NB, P, Q, the time and the rate, perhaps after a launcher's tag. */
static bool read_result(const char *line, double *gflops)
{
    for (const char *code = strchr(line, 'W'); code; code = strchr(code + 1, 'W')) {
        char rate[32];
        char result[LONGEST_RESULT + 1] = ""; /* or sscanf would measure a long line again at every W */
        if ((code[1] == 'R' || code[1] == 'C') &&
            sscanf(strncat(result, code, LONGEST_RESULT),
                   "W%*1[RC]%*[0-9A-Z] %*[0-9] %*[0-9] %*[0-9] %*[0-9] %*[0-9.] %31[0-9.eE+-]", rate) == 1) {
            *gflops = strtod(rate, NULL);
            *gflops = isfinite(*gflops) ? *gflops : NAN;
            return true;
        }
    }
    return false;
}

static martlet_status take_line(const char *line, int number, core_phase *next, hpl_log *log)
{
    static const char start[] = "HPL_pdgesv() start time";
    static const char end[] = "HPL_pdgesv() end time";
    if (read_result(line, &next->gflops)) {
        next->line = number;
    } else if (strstr(line, start)) {
        MARTLET_TRY(timestamp_parse(strstr(line, start) + strlen(start), &next->from));
    } else if (strstr(line, end) && next->from.seconds > 0) {
        MARTLET_TRY(timestamp_parse(strstr(line, end) + strlen(end), &next->to));
        if (log->count == MOST_TESTS)
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "more than the limit of %d tests", MOST_TESTS);
        MARTLET_TRY(MEMORY_GROW(log->phases, &log->room, log->count + 1));
        next->line = next->line > 0 ? next->line : number;
        log->phases[log->count++] = *next;
        *next = (core_phase){.gflops = NAN};
    } else if (strstr(line, "||Ax-b||") && strstr(line, "FAILED") && log->count > 0) {
        log->phases[log->count - 1].has_failed = true;
    }
    return MARTLET_OK;
}

static martlet_status read_text(char *text, const char *path, hpl_log *log)
{
    core_phase next = {.gflops = NAN};
    for (int number = 1; text; number++) {
        martlet_status status = take_line(strsep(&text, "\n"), number, &next, log);
        if (status != MARTLET_OK)
            return MARTLET_FAIL(status, "%s:%d: %s", path, number, martlet_message());
    }
    if (log->count == 0)
        return MARTLET_FAIL(MARTLET_BAD_INPUT,
                            "%s: it has no \"HPL_pdgesv() start time\" and \"end time\", which HPL prints from 2.1 on; "
                            "give --from and --to",
                            path);
    return MARTLET_OK;
}

martlet_status hpl_log_read(const char *path, hpl_log *log)
{
    *log = (hpl_log){0};
    char *text = NULL;
    martlet_status status = table_read_file(path, &text);
    if (status == MARTLET_OK)
        status = read_text(text, path, log);
    free(text);
    return status;
}
