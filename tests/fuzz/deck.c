/* A deck, its plan, and if that fits, its loading and its first steps. */
#include "fuzz/harness.h"
#include "fuzz/plasma.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = input_as_text(data, size);
    small_plasma plasma;
    if (accepted(plasma_open(text, &plasma)) && simulation_load(&plasma.simulation) == MARTLET_OK)
        plasma_step(&plasma);
    plasma_close(&plasma);
    free(text);
    return 0;
}
