/* A command's machine file. */
#ifndef MARTLET_CLI_MACHINE_INPUT_H
#define MARTLET_CLI_MACHINE_INPUT_H

#include "cli/script_input.h"
#include "node/machine.h"

/* Collective. `input` is the call's own `script`, unless a deck takes the --set options. */
martlet_status machine_input_read(script_input *input, const invocation *call, const char *path, machine_file *machine);

#endif
