/* Energy readings, as every command prints them. */
#ifndef MARTLET_CLI_ENERGY_TEXT_H
#define MARTLET_CLI_ENERGY_TEXT_H

#include "cli/command.h"
#include "energy/reading.h"

typedef struct {
    char text[256];
} energy_phrase;

/* Such as "1.204 kJ at 150.3 W, measured", or "unknown". */
energy_phrase energy_describe(const energy_reading *reading);

/* A table of the domains, and whether each is in the total. */
void energy_print_domains(const energy_reading *reading);

/* Notes on what is missing or doubtful, with the remedy. */
void energy_explain(const invocation *call, const energy_reading *reading);

/* If the program is a launcher, says that its other nodes are not seen, and what to put after it. */
void energy_note_launcher(const invocation *call, const char *better);

#endif
