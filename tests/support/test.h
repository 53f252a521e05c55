/* cmocka, a seeded generator for property tests, and a few assertions. */
#ifndef MARTLET_TESTS_TEST_H
#define MARTLET_TESTS_TEST_H

#include "base/arith.h"
#include "base/status.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

typedef struct {
    uint64_t state;
} test_random;

/* SplitMix64. */
static inline uint64_t random_bits(test_random *random)
{
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

/* Both ends are included. */
static inline int random_between(test_random *random, int least, int most)
{
    return least + (int)(random_bits(random) % (uint64_t)(most - least + 1));
}

/* From 0 up to 1. */
static inline double random_unit(test_random *random)
{
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

#define RANDOM_CHOICE(random, array) ((array)[random_between(random, 0, COUNT_OF(array) - 1)])

#define assert_ok(call) check_status(call, MARTLET_OK, "", __FILE__, __LINE__)
#define assert_refused(call, fragment) check_status(call, MARTLET_BAD_INPUT, fragment, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance) check_near(value, expected, tolerance, __FILE__, __LINE__)

static inline void check_status(martlet_status status, martlet_status expected, const char *fragment, const char *file,
                                int line)
{
    if (status == expected && strstr(martlet_message(), fragment))
        return;
    print_error("status %d with \"%s\"; expected %d with \"%s\"\n", status, martlet_message(), expected, fragment);
    _fail(file, line);
}

static inline void check_near(double value, double expected, double tolerance, const char *file, int line)
{
    if (fabs(value - expected) <= tolerance)
        return;
    print_error("%.17g is not within %g of %.17g\n", value, tolerance, expected);
    _fail(file, line);
}

#endif
