/* All that martlet pic writes to its folder, and when. Calls are collective. */
#ifndef MARTLET_CLI_PIC_WRITER_H
#define MARTLET_CLI_PIC_WRITER_H

#include "base/output_file.h"
#include "cli/command.h"
#include "pic/output/run_folder.h"
#include "pic/simulation.h"

typedef struct {
    const invocation *call;
    pic_simulation *simulation;
    char folder[RUN_FOLDER_BYTES];
    int64_t restarted_at; /* -1 in a fresh run */
    double last_checkpoint;
    /* On the root alone. */
    int lock;
    output_file history, histograms[DECK_MOST_OF_A_KIND];
} pic_writer;

/* `out` may be NULL. It touches no file yet, and must be closed even on failure. */
martlet_status pic_writer_create(const invocation *call, const char *out, pic_simulation *simulation,
                                 pic_writer *writer);

/* Loads the simulation or restores it, and only then changes anything in the folder. */
martlet_status pic_writer_start(pic_writer *writer, bool restarts);
pic_output pic_writer_output(pic_writer *writer);

/* Not collective. A failure in `so_far` is passed on. */
martlet_status pic_writer_close(pic_writer *writer, martlet_status so_far);

/* pic_figures.c */
martlet_status pic_draw_step(pic_simulation *simulation, const char *folder);
martlet_status pic_draw_history(const pic_deck *deck, const char *folder);

#endif
