/* The main function of a test that runs on every rank. */
#ifndef MARTLET_TESTS_MPI_TEST_H
#define MARTLET_TESTS_MPI_TEST_H

#include "node/launcher.h"
#include "node/message.h"
#include "support/test.h"

#include <stdlib.h>

#define RUN_MPI_TESTS(tests) run_mpi_tests(#tests, tests, COUNT_OF(tests))

static inline int run_mpi_tests(const char *name, const struct CMUnitTest *tests, int count)
{
    setenv("CMOCKA_TEST_ABORT", "1", true); /* or a failure on one rank would hang the rest */
    if (launcher_start_mpi() != MARTLET_OK)
        return 1;
    int failures = _cmocka_run_group_tests(name, tests, count, NULL, NULL);
    MPI_Finalize();
    return failures;
}

#endif
