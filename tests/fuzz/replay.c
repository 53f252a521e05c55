/* Stands in for libFuzzer: gives a harness each of some files, and then seeded mutations of it. */
#include "fuzz/harness.h"
#include "fuzz/mutation.h"

#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_INPUT = 1 << 16 };

static void replay(const char *path, unsigned mutations)
{
    static uint8_t data[LARGEST_INPUT];
    FILE *file = fopen(path, "r");
    REQUIRE(file);
    for (unsigned seed = 0; seed <= mutations; seed++, rewind(file)) {
        size_t size = fread(data, 1, sizeof data, file);
        fprintf(stderr, "%s, mutation %u\n", path, seed);
        LLVMFuzzerTestOneInput(data, seed ? mutate_text(data, size, sizeof data, seed) : size);
    }
    fclose(file);
}

/* MUTATIONS FILE... */
int main(int count, char **arguments)
{
    REQUIRE(count > 2);
    for (int i = 2; i < count; i++)
        replay(arguments[i], (unsigned)strtoul(arguments[1], NULL, 10));
    return 0;
}
