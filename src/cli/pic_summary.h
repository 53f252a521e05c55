/* What martlet pic says before and after a run, in words and in the record. For the root alone. */
#ifndef MARTLET_CLI_PIC_SUMMARY_H
#define MARTLET_CLI_PIC_SUMMARY_H

#include "cli/command.h"
#include "energy/reading.h"
#include "pic/simulation.h"

/* `memory` is the predicted peak of the processes on the fullest node. */
void pic_print_plan(const invocation *call, const pic_plan *plan, const compute_node *node, memory_estimate memory);
void pic_print_start(const pic_simulation *simulation, bool is_restart);
void pic_print_result(const invocation *call, const pic_result *result, const energy_reading *energy,
                      const char *folder);

/* Prints them, and returns their names. */
json_t *pic_announce_devices(const invocation *call, const pic_deck *deck, const accelerator_set *accelerators);

json_t *pic_plan_json(const pic_plan *plan, const compute_node *node, memory_estimate memory);
json_t *pic_result_json(const pic_result *result, const energy_reading *energy, const pic_simulation *simulation,
                        double peak_bytes);

#endif
