/* history.csv: a row of energies and modes for each reported step. */
#ifndef MARTLET_PIC_HISTORY_H
#define MARTLET_PIC_HISTORY_H

#include "pic/simulation.h"

#include <limits.h>

typedef struct {
    const pic_deck *deck;
    FILE *file;
    char path[PATH_MAX];
    char earlier[PATH_MAX]; /* where an earlier run's history was moved; empty if there was none */
} pic_history;

/* Makes the folder if need be. The history must be closed even on failure. */
martlet_status history_open(const pic_deck *deck, const char *folder, pic_history *history);
martlet_status history_write(pic_history *history, const pic_row *row);
martlet_status history_close(pic_history *history);

#endif
