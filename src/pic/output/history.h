/* history.csv: a row of energies, modes, probes and fluxes for each reported step. */
#ifndef MARTLET_PIC_OUTPUT_HISTORY_H
#define MARTLET_PIC_OUTPUT_HISTORY_H

#include "base/output_file.h"
#include "pic/simulation.h"

martlet_status history_open(const pic_deck *deck, const char *folder, int64_t first_step, output_file *history);
martlet_status history_write(const pic_deck *deck, const pic_row *row, output_file *history);

#endif
