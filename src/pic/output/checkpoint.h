/* Checkpoints, as FOLDER/checkpoints/step_STEP.ckpt. Both calls are collective, and need the device driven. */
#ifndef MARTLET_PIC_OUTPUT_CHECKPOINT_H
#define MARTLET_PIC_OUTPUT_CHECKPOINT_H

#include "pic/simulation.h"

/* The file gets its name only when all of it is on the disk, and only then are the oldest removed. */
martlet_status checkpoint_write(pic_simulation *simulation, const char *folder);

/*
 * Fills a simulation that has not been loaded from the newest whole checkpoint. Each damaged one on the way is renamed
 * to end in .damaged, and the root tells `on_damage` of it.
 */
martlet_status checkpoint_restore(pic_simulation *simulation, const char *folder,
                                  void (*on_damage)(const void *context, const char *message), const void *context);

#endif
