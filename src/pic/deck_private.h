/* The parts of the deck's reader. Each deck_complete checks what some sections say together, and fills in the rest. */
#ifndef MARTLET_PIC_DECK_PRIVATE_H
#define MARTLET_PIC_DECK_PRIVATE_H

#include "pic/deck.h"

#define REFUSE(section, key, ...) SCRIPT_REFUSE(deck->script, (section).line, key, __VA_ARGS__)

extern const script_section deck_section_list[];

martlet_status deck_complete_plasma(pic_deck *deck);
martlet_status deck_complete_units(pic_deck *deck);
martlet_status deck_complete_walls(pic_deck *deck);
martlet_status deck_complete_output(pic_deck *deck);

/* What units { ... } returns: the size of each common unit, in those of the deck. */
void deck_si_factors(const void *units, script_named_value values[SCRIPT_MOST_VALUES]);

martlet_status deck_find_species(const pic_deck *deck, const char *section, int line, const char *key,
                                 species_choice *choice);

#endif
