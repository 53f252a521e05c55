/* Failures within the library: an MPI error class is passed up, and the particulars are left as the message. */
#ifndef MARTLET_SIM_MPI_ERROR_H
#define MARTLET_SIM_MPI_ERROR_H

#include "base/status.h"
#include "sim/include/mpi.h"

#define FAIL(class, ...) (status_set_message(__VA_ARGS__), (class))

/* MPI_SUCCESS if the condition holds. */
#define EXPECT(condition, class, ...) (__builtin_expect(!!(condition), 1) ? MPI_SUCCESS : FAIL(class, __VA_ARGS__))
#define EXPECT_POINTER(pointer) EXPECT(pointer, MPI_ERR_ARG, "%s is NULL", #pointer)
#define EXPECT_COUNT(count) EXPECT((count) >= 0, MPI_ERR_COUNT, "%s is %ld", #count, (long)(count))
#define EXPECT_ARRAY(array, count) ((count) > 0 ? EXPECT_POINTER(array) : EXPECT_COUNT(count))

#define TRY(call)                       \
    do {                                \
        int tried = (call);             \
        if (__builtin_expect(tried, 0)) \
            return tried;               \
    } while (0)

/* Such as "MPI_ERR_TAG (invalid tag)". Any code is accepted. */
const char *error_text(int code);

#endif
