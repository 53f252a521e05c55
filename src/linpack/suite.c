#include "linpack/suite.h"

#include <inttypes.h>
#include <stdio.h>

enum { MODIFIED_RING = 1, CROUT = 1, RIGHT_LOOKING = 2 };

lu_suite suite_default(void)
{
    lu_suite suite = {.threshold = USUAL_THRESHOLD};
    suite_set(&suite, LIST_DEPTH, 1);
    suite_set(&suite, LIST_BCAST, MODIFIED_RING);
    suite_set(&suite, LIST_RFACT, RIGHT_LOOKING);
    suite_set(&suite, LIST_PFACT, CROUT);
    suite_set(&suite, LIST_NBMIN, LU_TILE_BYTES / sizeof(double));
    suite_set(&suite, LIST_NDIV, 2);
    return suite;
}

void suite_set(lu_suite *suite, suite_list_id list, int64_t value)
{
    suite->lists[list] = (suite_list){.count = 1, .values = {value}};
}

const char *suite_list_name(suite_list_id list)
{
    static const char *const names[LIST_COUNT] = {"P",     "Q",     "N",     "NB",    "DEPTH",
                                                  "BCAST", "RFACT", "PFACT", "NBMIN", "NDIV"};
    return names[list];
}

int64_t suite_largest(const lu_suite *suite, suite_list_id list)
{
    int64_t largest = 0;
    for (int i = 0; i < suite->lists[list].count; i++)
        largest = max64(largest, suite->lists[list].values[i]);
    return largest;
}

int64_t suite_tests_within(const lu_suite *suite, suite_list_id list)
{
    int64_t tests = 1;
    for (int64_t inner = max64(list, LIST_Q) + 1; inner < LIST_COUNT; inner++)
        tests *= suite->lists[inner].count;
    return tests;
}

int64_t suite_tests(const lu_suite *suite)
{
    return suite->lists[LIST_Q].count * suite_tests_within(suite, LIST_Q);
}

lu_test suite_test(const lu_suite *suite, int64_t index)
{
    int64_t value[LIST_COUNT];
    for (suite_list_id id = 0; id < LIST_COUNT; id++)
        value[id] = suite->lists[id].values[index / suite_tests_within(suite, id) % suite->lists[id].count];
    lu_test test = {
        .grid = {(int)value[LIST_P], (int)value[LIST_Q], suite->column_major, .is_plain = suite->is_plain},
        .n = value[LIST_N],
        .nb = value[LIST_NB],
    };
    static const char order[] = "LCR";
    snprintf(test.code, sizeof test.code, "W%c%" PRId64 "%" PRId64 "%c%" PRId64 "%c%" PRId64,
             suite->column_major ? 'C' : 'R', value[LIST_DEPTH], value[LIST_BCAST], order[value[LIST_RFACT]],
             value[LIST_NDIV], order[value[LIST_PFACT]], value[LIST_NBMIN]);
    return test;
}
