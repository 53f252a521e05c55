#include "base/memory.h"
#include "pic/deck_private.h"

#include <stdlib.h>

martlet_status deck_open(const script_source *source, pic_deck **deck)
{
    MARTLET_TRY(MEMORY_NEW(*deck, 1));
    (*deck)->time = (deck_time){.stop = -1, .steps = -1};
    (*deck)->history.every = 20;
    (*deck)->window.speed = 1;
    (*deck)->numerics.balance_every = 50;
    (*deck)->openpmd.fields = (*deck)->openpmd.currents = (*deck)->openpmd.densities = true;
    (*deck)->figures.component = -1;
    (*deck)->checkpoint.keep = 2;
    MARTLET_TRY(script_open(source, deck_section_list, *deck, &(*deck)->script));
    MARTLET_TRY(deck_complete_plasma(*deck));
    MARTLET_TRY(deck_complete_walls(*deck));
    return deck_complete_output(*deck);
}

void deck_close(pic_deck *deck)
{
    if (deck)
        script_close(deck->script);
    free(deck);
}

martlet_status deck_sample_density(const pic_deck *deck, const deck_species *species, int64_t count,
                                   const double (*points)[3], double *densities)
{
    MARTLET_TRY(script_sample(deck->script, &species->density, "the density", 1, count, points, densities));
    for (int64_t i = 0; i < count; i++)
        if (densities[i] < 0)
            return SCRIPT_REFUSE(deck->script, species->density.line, NULL,
                                 "the density of %s is negative, %g, at (%g, %g, %g); it must be 0 or more",
                                 species->name, densities[i], points[i][0], points[i][1], points[i][2]);
    return MARTLET_OK;
}
