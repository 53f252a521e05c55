#include "cli/machine_input.h"

#include "node/message.h"

martlet_status machine_input_read(script_input *input, const invocation *call, const char *path, machine_file *machine)
{
    MARTLET_TRY(script_input_read(input, call, path, MACHINE_LARGEST_FILE));
    return message_agree(call->world, machine_read(&input->source, machine));
}
