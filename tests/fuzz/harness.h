/* What the fuzzers' harnesses share. Each harness gives any bytes to one reader, and uses what it accepts. */
#ifndef MARTLET_TESTS_FUZZ_HARNESS_H
#define MARTLET_TESTS_FUZZ_HARNESS_H

#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The harness, under the name by which libFuzzer and replay.c call it. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Aborts unless the condition holds. */
#define REQUIRE(condition) ((condition) ? (void)0 : harness_fail(#condition, __FILE__, __LINE__))
_Noreturn void harness_fail(const char *condition, const char *file, int line);

/* Whether a reader took its input. If not, it must have blamed the input, and said why. */
bool accepted(martlet_status status);

/* Up to the first NUL. The caller frees it. */
char *input_as_text(const uint8_t *data, size_t size);

/* The path of a file in memory, which holds the bytes until the next call. */
const char *input_as_file(const uint8_t *data, size_t size);

#endif
