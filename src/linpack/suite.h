/* A list of Linpack tests, in HPL's terms: every combination of some grids, sizes and variants. */
#ifndef MARTLET_LINPACK_SUITE_H
#define MARTLET_LINPACK_SUITE_H

#include "linpack/grid.h"

enum { SUITE_LONGEST_LIST = 64, SUITE_NAME_BYTES = 1024, USUAL_THRESHOLD = 16 };

/* In the order of HPL's loops, outermost first. P and Q go in step. From DEPTH on, values only label the result. */
typedef enum {
    LIST_P,
    LIST_Q,
    LIST_N,
    LIST_NB,
    LIST_DEPTH,
    LIST_BCAST,
    LIST_RFACT,
    LIST_PFACT,
    LIST_NBMIN,
    LIST_NDIV,
    LIST_COUNT
} suite_list_id;

typedef struct {
    int count; /* 0 while Martlet has yet to choose */
    int line;  /* in the HPL.dat; 0 if it came from elsewhere */
    int64_t values[SUITE_LONGEST_LIST];
} suite_list;

typedef enum { OUTPUT_STDOUT, OUTPUT_STDERR, OUTPUT_FILE } suite_output;

/* Plain data, so that one rank can read it and send it to the rest. */
typedef struct {
    suite_list lists[LIST_COUNT];
    lu_precision precision;
    bool column_major, is_plain; /* as in grid_shape */
    double threshold;            /* for the residual; 0 or less skips the check */
    suite_output output;
    char output_file[SUITE_NAME_BYTES];
} lu_suite;

typedef struct {
    grid_shape grid;
    int64_t n, nb;
    char code[48]; /* such as WR11C2R4 */
} lu_test;

/* No sizes or grid yet, and the variants that come nearest to what really runs. */
lu_suite suite_default(void);
void suite_set(lu_suite *suite, suite_list_id list, int64_t value);

/* HPL's name for a list, such as NBMIN. */
const char *suite_list_name(suite_list_id list);

/* 0 if the list is empty. */
int64_t suite_largest(const lu_suite *suite, suite_list_id list);

int64_t suite_tests(const lu_suite *suite);
lu_test suite_test(const lu_suite *suite, int64_t index);

/* How many consecutive tests share a value of this list, and of those outside it. */
int64_t suite_tests_within(const lu_suite *suite, suite_list_id list);

#endif
