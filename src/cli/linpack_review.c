#include "cli/linpack_review.h"

#include "base/units.h"
#include "node/message.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static martlet_status refuse(const invocation *call, const suite_list *source)
{
    if (source->line > 0)
        status_set_message("%s:%d: %s", call->operand, source->line, martlet_message());
    return MARTLET_BAD_INPUT;
}

martlet_status review_grids(const invocation *call, const lu_suite *suite)
{
    const suite_list *p = &suite->lists[LIST_P];
    const suite_list *q = &suite->lists[LIST_Q];
    int ranks = comm_size(call->world);
    for (int i = 0; i < p->count; i++) {
        int64_t needed = p->values[i] * q->values[i];
        if (needed <= ranks)
            continue;
        status_set_message("the %" PRId64 " x %" PRId64 " grid needs %" PRId64
                           " ranks but the job has %d; start it with "
                           "mpirun -np %" PRId64 ", or use a smaller grid",
                           p->values[i], q->values[i], needed, ranks, needed);
        return refuse(call, p);
    }
    return MARTLET_OK;
}

static bool is_same_file(const char *one, const char *other)
{
    struct stat files[2];
    return stat(one, &files[0]) == 0 && stat(other, &files[1]) == 0 && files[0].st_dev == files[1].st_dev &&
           files[0].st_ino == files[1].st_ino;
}

/* Even if there is no such file yet. */
static bool is_same_place(const char *one, const char *other)
{
    char folders[2][PATH_MAX];
    snprintf(folders[0], PATH_MAX, "%.*s.", (int)(basename(one) - one), one);
    snprintf(folders[1], PATH_MAX, "%.*s.", (int)(basename(other) - other), other);
    return is_same_file(one, other) ||
           (strcmp(basename(one), basename(other)) == 0 && is_same_file(folders[0], folders[1]));
}

static martlet_status check_output_file(const invocation *call, const char *path)
{
    MARTLET_TRY(output_file_check(path));
    bool clashes = is_same_place(path, call->operand) || (call->json_path && is_same_place(path, call->json_path));
    if (clashes && !output_file_is_stream(path))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the output file, %s, is also the input or the record", path);
    return MARTLET_OK;
}

martlet_status review_output(const invocation *call, const lu_suite *suite)
{
    bool checks = call->is_root && suite->output == OUTPUT_FILE;
    return message_agree(call->world,
                         checks ? status_at(call->operand, check_output_file(call, suite->output_file)) : MARTLET_OK);
}

martlet_status review_memory(const invocation *call, const lu_job *job, const lu_suite *suite)
{
    for (int64_t i = 0; i < suite_tests(suite); i += suite_tests_within(suite, LIST_NB)) {
        lu_test test = suite_test(suite, i);
        memory_estimate memory = plan_memory(job, &test);
        if (memory_fits(memory))
            continue;
        status_set_message("N = %" PRId64 " with NB = %" PRId64 " on the %d x %d grid needs %s on %s, which has %s %s; "
                           "lower N, or let --memory 90%% choose it",
                           test.n, test.nb, test.grid.p, test.grid.q, units_format_bytes(memory.needed).text,
                           memory.host, units_format_bytes(memory.available).text, memory.source);
        return refuse(call, &suite->lists[LIST_N]);
    }
    return MARTLET_OK;
}

void review_print_plan(const invocation *call, const lu_job *job, const lu_suite *suite)
{
    int64_t variants = suite_tests_within(suite, LIST_NB);
    double total_seconds = 0;
    if (call->is_root)
        printf("%10s %6s %9s %8s %12s %12s  %s\n", "N", "NB", "grid", "tests", "node memory", "of free", "time a test");
    for (int64_t i = 0; i < suite_tests(suite); i += variants) {
        lu_test test = suite_test(suite, i);
        memory_estimate memory = plan_memory(job, &test);
        double seconds = plan_seconds(&test, job_grid_rate(job, test.grid));
        total_seconds += seconds * (double)variants;
        char grid[32];
        snprintf(grid, sizeof grid, "%dx%d", test.grid.p, test.grid.q);
        if (call->is_root)
            printf("%10" PRId64 " %6" PRId64 " %9s %8" PRId64 " %12s %12s  %s\n", test.n, test.nb, grid, variants,
                   units_format_bytes(memory.needed).text, units_format_bytes(memory.available).text,
                   units_format_seconds(seconds).text);
    }
    if (call->is_root)
        printf("\nExpected time: %s in all, modelled from the update rate. Nothing was run.\n",
               units_format_seconds(total_seconds).text);
}
