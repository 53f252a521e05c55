/* Changes that leave a text well formed, and so reach past a reader's syntax: to its numbers, words and lines. */
#ifndef MARTLET_TESTS_FUZZ_MUTATION_H
#define MARTLET_TESTS_FUZZ_MUTATION_H

#include <stddef.h>
#include <stdint.h>

/* Makes one change in place, and returns the new size, which is at most `room`. */
size_t mutate_text(uint8_t *data, size_t size, size_t room, unsigned seed);

#endif
