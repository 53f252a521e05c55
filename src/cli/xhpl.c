/* xhpl: martlet linpack, reading ./HPL.dat unless it is given another file. */
#include "cli/command.h"

static martlet_status run_with_file(const invocation *call, void *settings)
{
    invocation with_file = *call;
    if (!with_file.operand)
        with_file.operand = "HPL.dat";
    return linpack_command.run(&with_file, settings);
}

int main(int argc, const char **argv)
{
    command xhpl = linpack_command;
    xhpl.run = run_with_file;
    xhpl.examples = "  mpirun -np 4 xhpl\n";
    return command_main(&xhpl, "xhpl", argc, argv);
}
